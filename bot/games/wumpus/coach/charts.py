"""Builds the hunter's map, with the hazards that were met, with what follows from them, or with everything."""

from cmath import rect
from collections import defaultdict
from collections.abc import Iterator
from math import pi, sin

from bot.engine import N_, Chart, Mark, Sight, World
from bot.games.wumpus.cavern import cavern_of, renumbered
from bot.games.wumpus.coach.advice import situation
from bot.games.wumpus.coach.belief import Belief
from bot.games.wumpus.coach.observations import Observations, observe
from bot.games.wumpus.coach.probabilities import probabilities
from bot.games.wumpus.events import Hazard, History
from bot.games.wumpus.rules import Hunt
from bot.games.wumpus.suspects import suspects

_WAVES = tuple(tuple(complex(x - 2.2 * sin(y * pi / 8), y) for y in range(-8, 9, 2)) for x in (-6.5, 0, 6.5))
_SPIRAL = tuple(rect(1 + turn * 0.45, turn * 0.55) for turn in range(21))
_ZIGZAG = (-11, -7, -4 - 8j, 8j, 4 - 8j, 7, 11)

STENCH = Mark(N_("stench"), "red", "disc", strokes=_WAVES, order=1)
DRAFT = Mark(N_("draft"), "blue", "disc", strokes=(_SPIRAL,), order=2)
RACKET = Mark(N_("racket"), "violet", "disc", strokes=(_ZIGZAG,), order=3)
WUMPUS = Mark(N_("Wumpus"), "red", "square", "W", order=4)
PIT = Mark(N_("pit"), "blue", "square", "P", order=5)
BATS = Mark(N_("bats"), "violet", "square", "B", order=6)
MAYBE_WUMPUS = Mark(N_("maybe the Wumpus"), "red", "outline", "W?", order=7)
MAYBE_PIT = Mark(N_("maybe a pit"), "blue", "outline", "P?", order=8)
MAYBE_BATS = Mark(N_("maybe bats"), "violet", "outline", "B?", order=9)
SUSPECT = Mark(N_("suspect"), "red", "outline", "?", order=10)

_WARNING = {Hazard.WUMPUS: STENCH, Hazard.PIT: DRAFT, Hazard.BATS: RACKET}
_CERTAIN = {Hazard.WUMPUS: WUMPUS, Hazard.PIT: PIT, Hazard.BATS: BATS}
_SUSPECTED = {Hazard.WUMPUS: MAYBE_WUMPUS, Hazard.PIT: MAYBE_PIT, Hazard.BATS: MAYBE_BATS}
_LIKELY = 0.25  # suspected even with no warning next door


def chart(world: World, hunt: Hunt, history: History, sight: Sight) -> Chart:
    seen = observe(history)
    found = [(cave, _CERTAIN[hazard]) for cave, hazard in seen.met.items()]
    if sight is Sight.COACHED:
        found += _inferred(situation(cavern_of(world), history).belief, seen)
    elif sight is Sight.REVEALED:
        found += [(cave, _CERTAIN[hazard]) for hazard, caves in hunt.lairs.items() for cave in caves]
    found += [(cave, _WARNING[hazard]) for cave, warnings in seen.warnings.items() for hazard in warnings]
    found += [(cave, SUSPECT) for cave in suspects(hunt)]
    marks: defaultdict[int, tuple[Mark, ...]] = defaultdict(tuple)
    for cave, mark in dict.fromkeys(found):
        marks[cave] += (mark,)
    visited = frozenset(hunt.visited)
    return Chart(world=renumbered(world), here=hunt.cave, visited=visited, whole=True, numbered=True, marks=dict(marks))


def _inferred(belief: Belief, seen: Observations) -> Iterator[tuple[int, Mark]]:
    """Yield the marks that the coach can deduce. A cave with no clues gets none, or the whole map would be marked."""
    odds, cavern = probabilities(belief), belief.cavern
    yield from ((cave, Mark.SAFE) for cave in cavern.caves if odds.safe(cave))
    for hazard, counts in odds.by_hazard.items():
        warned = {near for cave, met in seen.warnings.items() if hazard in met for near in cavern.tunnels[cave]}
        for cave, count in counts.items():
            if count == odds.total:
                yield cave, _CERTAIN[hazard]
            elif cave in warned or odds.of(hazard, cave) >= _LIKELY:
                yield cave, _SUSPECTED[hazard]
