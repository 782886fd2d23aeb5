"""Provides chance as a hash of a seed and a count, so that a game replays anywhere and a restart cannot roll again."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import TypeVar

from msgspec import Struct

T = TypeVar("T")


class Dice(Struct, frozen=True):
    """Rolls random numbers without changing. Each roll returns its result and the dice for the next roll.

    Keep those in the game's state, as in `damage, dice = state.dice.between(1, 6)`.
    """

    seed: str
    draws: int = 0

    def below(self, sides: int) -> tuple[int, "Dice"]:
        """Return a whole number from 0 up to but not including `sides`, and the next dice."""
        digest = blake2b(f"{self.seed}:{self.draws}".encode(), digest_size=16).digest()
        return int.from_bytes(digest) % sides, Dice(self.seed, self.draws + 1)

    def between(self, low: int, high: int) -> tuple[int, "Dice"]:
        """Return a whole number from `low` to `high`, both included, and the next dice."""
        roll, dice = self.below(high - low + 1)
        return low + roll, dice

    def pick(self, options: Sequence[T]) -> tuple[T, "Dice"]:
        """Return one of the options, and the next dice."""
        index, dice = self.below(len(options))
        return options[index], dice

    def sample(self, options: Sequence[T], count: int) -> tuple[list[T], "Dice"]:
        """Return `count` different options, and the next dice."""
        left, chosen, dice = list(options), [], self
        for _ in range(count):
            index, dice = dice.below(len(left))
            chosen.append(left.pop(index))
        return chosen, dice
