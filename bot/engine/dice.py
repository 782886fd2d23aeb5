"""Chance as a hash of a seed and a count, so that a game replays on any machine and a restart cannot roll again."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import TypeVar

from msgspec import Struct

T = TypeVar("T")


class Dice(Struct, frozen=True):
    """Each roll returns its result and the dice to roll next."""

    seed: str
    draws: int = 0

    def below(self, sides: int) -> tuple[int, "Dice"]:
        digest = blake2b(f"{self.seed}:{self.draws}".encode(), digest_size=16).digest()
        return int.from_bytes(digest) % sides, Dice(self.seed, self.draws + 1)

    def between(self, low: int, high: int) -> tuple[int, "Dice"]:
        """A whole number from `low` to `high`, both included."""
        roll, dice = self.below(high - low + 1)
        return low + roll, dice

    def pick(self, options: Sequence[T]) -> tuple[T, "Dice"]:
        index, dice = self.below(len(options))
        return options[index], dice

    def sample(self, options: Sequence[T], count: int) -> tuple[list[T], "Dice"]:
        """`count` of the options, none of them twice."""
        left, chosen, dice = list(options), [], self
        for _ in range(count):
            index, dice = dice.below(len(left))
            chosen.append(left.pop(index))
        return chosen, dice
