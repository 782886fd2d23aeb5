"""Every way that one action can leave a hunter alive and still hunting, with its exact chance."""

from collections.abc import Iterator
from itertools import combinations

from msgspec import Struct

from bot.games.wumpus.chances import chances
from bot.games.wumpus.events import Hazard, Sensed, Snatched, Startled
from bot.games.wumpus.knowledge import Knowledge

_WARNINGS = tuple(kinds for count in range(len(Hazard) + 1) for kinds in combinations(Hazard, count))


class Outcome(Struct, frozen=True):
    chance: float
    known: Knowledge
    flying: bool = False  # seized by bats, and not yet dropped


def of_move(known: Knowledge, cave: int) -> Iterator[Outcome]:
    """What these leave of 1 is the chance of being eaten or falling."""
    yield from _arrivals(known, cave, 1)
    if at_home := chances(known).of(Hazard.WUMPUS, cave):
        yield from _arrivals(known.after([Startled(cave)]), cave, at_home)


def of_shot(known: Knowledge, cave: int) -> Iterator[Outcome]:
    """What these leave of 1 is the chance of a hit, of being eaten, or of missing with the last arrow."""
    misses = 1 - chances(known).of(Hazard.WUMPUS, cave)
    if misses and known.arrows > 1:
        yield from _arrivals(known.missed(cave), known.here, misses)


def _arrivals(known: Knowledge, cave: int, chance: float) -> Iterator[Outcome]:
    odds = chances(known)
    possible = {kind for kind, caves in odds.by_hazard.items() if caves.keys() & known.cavern.tunnels[cave]}
    events: list[Sensed | Snatched] = [Sensed(cave, kinds) for kinds in _WARNINGS if possible.issuperset(kinds)]
    if cave in odds.bats:
        events.append(Snatched(cave, dropped_in=cave))  # where it ends is learned on arriving there
    for event in events:
        after = known.after([event])
        if after.tracks and (deals := chances(after).total):
            yield Outcome(chance * (deals / odds.total), after, isinstance(event, Snatched))
