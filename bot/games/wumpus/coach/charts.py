"""The hunter's map: what was met, what follows from it, or everything."""

from collections import defaultdict
from collections.abc import Iterator

from bot.engine.chart import Chart, Mark, Sight
from bot.engine.world import World
from bot.games.wumpus.cavern import cavern_of, renumbered
from bot.games.wumpus.coach.advice import situation
from bot.games.wumpus.coach.belief import Belief
from bot.games.wumpus.coach.observations import Observations, observe
from bot.games.wumpus.coach.probabilities import probabilities
from bot.games.wumpus.events import Hazard, History
from bot.games.wumpus.rules import Hunt

_WARNING = {Hazard.WUMPUS: Mark.STENCH, Hazard.PIT: Mark.DRAFT, Hazard.BATS: Mark.RACKET}
_CERTAIN = {Hazard.WUMPUS: Mark.WUMPUS, Hazard.PIT: Mark.PIT, Hazard.BATS: Mark.BATS}
_SUSPECTED = {Hazard.WUMPUS: Mark.MAYBE_WUMPUS, Hazard.PIT: Mark.MAYBE_PIT, Hazard.BATS: Mark.MAYBE_BATS}
_LIKELY = 0.25  # suspected even with no warning next door


def chart(world: World, hunt: Hunt, history: History, sight: Sight) -> Chart:
    seen = observe(history)
    found = [(cave, _CERTAIN[hazard]) for cave, hazard in seen.met.items()]
    if sight is Sight.COACHED:
        found += _inferred(situation(cavern_of(world), history).belief, seen)
    elif sight is Sight.REVEALED:
        found += [(cave, _CERTAIN[hazard]) for hazard, caves in hunt.lairs.items() for cave in caves]
    found += [(cave, _WARNING[hazard]) for cave, warnings in seen.warnings.items() for hazard in warnings]
    marks: defaultdict[int, tuple[Mark, ...]] = defaultdict(tuple)
    for cave, mark in dict.fromkeys(found):
        marks[cave] += (mark,)
    visited = frozenset(hunt.visited)
    return Chart(world=renumbered(world), here=hunt.cave, visited=visited, whole=True, numbered=True, marks=dict(marks))


def _inferred(belief: Belief, seen: Observations) -> Iterator[tuple[int, Mark]]:
    """Caves about which nothing is known stay blank, or the whole map would be under suspicion."""
    odds, cavern = probabilities(belief), belief.cavern
    yield from ((cave, Mark.SAFE) for cave in cavern.caves if odds.safe(cave))
    for hazard, counts in odds.by_hazard.items():
        warned = {near for cave, met in seen.warnings.items() if hazard in met for near in cavern.tunnels[cave]}
        for cave, count in counts.items():
            if count == odds.total:
                yield cave, _CERTAIN[hazard]
            elif cave in warned or odds.of(hazard, cave) >= _LIKELY:
                yield cave, _SUSPECTED[hazard]
