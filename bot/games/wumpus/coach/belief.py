"""Tracks all that follows from what a hunter has seen, and nothing else."""

from collections import Counter
from collections.abc import Collection, Iterable
from math import gcd, lcm

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import Direction
from bot.games.wumpus.cavern import Cavern
from bot.games.wumpus.events import Eaten, Fell, Hazard, HuntEvent, Sensed, Shot, Snatched, Startled
from bot.games.wumpus.rules import FULL_QUIVER, STAYS_ONE_IN

MAX_EXACT_CAVES = 50
_SHARES = lcm(*range(1, len(Direction) + 1))  # splits evenly among any number of tunnels


class Clues(Struct, frozen=True):
    """Holds what is known of the two pits, or of the two colonies of bats."""

    clear: frozenset[int] = frozenset()
    groups: frozenset[frozenset[int]] = frozenset()  # each holds at least one

    def told(self, caves: Iterable[int], present: bool) -> "Clues":
        if present:
            return Clues(self.clear, self.groups | {frozenset(caves)})
        return Clues(self.clear.union(caves), self.groups)


# Where the Wumpus may have started, where it would then be now, and a whole-number weight for that.
# The start matters because it is a cave with no pit and no bats.
Track = tuple[int, int, int]


class Belief(Struct, frozen=True):
    """Holds what a hunter can know. It is hashable, so that the same situation is worked out only once."""

    cavern: Cavern
    here: int
    tracks: tuple[Track, ...]
    pits: Clues = Clues()
    bats: Clues = Clues()
    surveyed: frozenset[int] = frozenset()  # caves whose warnings have been met
    arrows: int = FULL_QUIVER

    @staticmethod
    def at_entrance(cavern: Cavern) -> "Belief":
        return Belief(cavern, cavern.entrance, tuple((cave, cave, 1) for cave in cavern.lairs))

    @property
    def exact(self) -> bool:
        return len(self.cavern.caves) <= MAX_EXACT_CAVES

    def after(self, events: Iterable[HuntEvent]) -> "Belief":
        belief = self
        for event in events:
            belief = belief._learn(event)
        return belief

    def _learn(self, event: HuntEvent) -> "Belief":
        match event:
            case Sensed(cave, warnings):
                return self.unharmed_in(cave)._warned(warnings)
            case Shot(cave, hit=False):
                return self.missed(cave)
            case Shot(cave) | Eaten(cave):
                return self.wumpus_in((cave,), True)
            case Startled(cave):
                return self.wumpus_in((cave,), True)._woken()
            case Snatched(cave):
                return self._met(cave, pit=False, bats=True)
            case Fell(cave):
                return self._met(cave, pit=True, bats=False)
        return self

    def unharmed_in(self, cave: int) -> "Belief":
        return self._met(cave, pit=False, bats=False)

    def missed(self, cave: int) -> "Belief":
        return replace(self.wumpus_in((cave,), False)._woken(), arrows=self.arrows - 1)

    def wumpus_in(self, caves: Collection[int], present: bool) -> "Belief":
        return replace(self, tracks=tuple(track for track in self.tracks if (track[1] in caves) == present))

    def _met(self, cave: int, pit: bool, bats: bool) -> "Belief":
        belief = self.wumpus_in((cave,), False)
        return replace(belief, here=cave, pits=self.pits.told((cave,), pit), bats=self.bats.told((cave,), bats))

    def _warned(self, warnings: Collection[Hazard]) -> "Belief":
        nearby = self.cavern.tunnels[self.here]
        return replace(
            self.wumpus_in(nearby, Hazard.WUMPUS in warnings),
            pits=self.pits.told(nearby, Hazard.PIT in warnings),
            bats=self.bats.told(nearby, Hazard.BATS in warnings),
            surveyed=self.surveyed | {self.here},
        )

    def _woken(self) -> "Belief":
        spread: Counter[tuple[int, int]] = Counter()
        exact = self.exact
        for start, cave, weight in self.tracks:
            start = start if exact else self.cavern.entrance  # an estimate has no use for it, so tracks can merge
            tunnels = self.cavern.tunnels[cave]
            spread[start, cave] += weight * _SHARES
            for beyond in tunnels:
                spread[start, beyond] += weight * _SHARES * (STAYS_ONE_IN - 1) // len(tunnels)
        common = gcd(*spread.values())
        return replace(self, tracks=tuple((*ends, weight // common) for ends, weight in spread.items()))
