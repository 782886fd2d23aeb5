"""Lists every way in which one action can leave a hunter alive and still hunting, with its exact chance."""

from collections.abc import Iterator
from itertools import combinations

from msgspec import Struct

from bot.games.wumpus.coach.belief import Belief
from bot.games.wumpus.coach.probabilities import probabilities
from bot.games.wumpus.events import Hazard, Sensed, Snatched, Startled

_WARNINGS = tuple(kinds for count in range(len(Hazard) + 1) for kinds in combinations(Hazard, count))


class Branch(Struct, frozen=True):
    chance: float
    belief: Belief
    flying: bool = False  # seized by bats, and not yet dropped


def of_move(belief: Belief, cave: int) -> Iterator[Branch]:
    """Yield the outcomes of a move. The chance that is left over is that of being eaten or falling."""
    yield from _arrivals(belief, cave, 1)
    if at_home := probabilities(belief).of(Hazard.WUMPUS, cave):
        yield from _arrivals(belief.after([Startled(cave)]), cave, at_home)


def of_shot(belief: Belief, cave: int) -> Iterator[Branch]:
    """Yield the outcomes of a shot that misses. The chance that is left over is that of the hunt ending."""
    misses = 1 - probabilities(belief).of(Hazard.WUMPUS, cave)
    if misses and belief.arrows > 1:
        yield from _arrivals(belief.missed(cave), belief.here, misses)


def _arrivals(belief: Belief, cave: int, chance: float) -> Iterator[Branch]:
    odds = probabilities(belief)
    possible = {kind for kind, caves in odds.by_hazard.items() if caves.keys() & belief.cavern.tunnels[cave]}
    events: list[Sensed | Snatched] = [Sensed(cave, kinds) for kinds in _WARNINGS if possible.issuperset(kinds)]
    if cave in odds.bats:
        events.append(Snatched(cave, dropped_in=cave))  # where it ends is learned on arriving there
    for event in events:
        after = belief.after([event])
        if after.tracks and (deals := probabilities(after).total):
            yield Branch(chance * (deals / odds.total), after, isinstance(event, Snatched))
