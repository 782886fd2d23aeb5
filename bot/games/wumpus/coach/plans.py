"""Finds plans that risk nothing. Fair deals depend on them, so they use whole numbers and break every tie by cave."""

from collections import deque
from collections.abc import Mapping
from enum import Enum, auto

from msgspec import Struct

from bot.games.mechanics.oil import FULL_LAMP, LEAST_BURN, MOST_BURN
from bot.games.wumpus.coach.belief import Belief, Clues
from bot.games.wumpus.coach.probabilities import Probabilities

CavePath = tuple[int, ...]

# What a visit may teach, in points: up to half of `_SCENT` for halving the Wumpus's hiding places.
_SCENT = 1000
_OTHER_CLUE = 10


class Aim(Enum):
    KILL = auto()  # shoot where the Wumpus must be
    SCOUT = auto()  # visit a safe cave for its warnings
    VENTURE = auto()  # enter a cave that may not be safe
    GUESS = auto()  # shoot where the Wumpus may be
    STIR = auto()  # miss on purpose, to make it move


class Plan(Struct, frozen=True):
    """Describes a walk through the proven caves of `approach`, followed by a step or a shot into `target`."""

    aim: Aim
    approach: CavePath
    target: int

    @property
    def shoots(self) -> bool:
        return self.aim not in (Aim.SCOUT, Aim.VENTURE)

    @property
    def proven(self) -> bool:
        return self.aim in (Aim.KILL, Aim.SCOUT)

    @property
    def actions(self) -> int:
        return len(self.approach) + 1

    @property
    def first_step(self) -> tuple[int, bool]:
        """Return the cave that the next action goes into, and whether it is a shot."""
        return (self.approach[0], False) if self.approach else (self.target, self.shoots)

    def vantage(self, here: int) -> int:
        """Return the cave from which the last action is taken."""
        return self.approach[-1] if self.approach else here

    def fits(self, oil: int) -> bool:
        """Return whether the oil allows the plan.

        Scouting must surely leave light for a shot. Any other plan is worth a try if the oil might last.
        """
        if self.aim is Aim.SCOUT:
            return self.actions * MOST_BURN < oil
        return (self.actions - self.shoots) * LEAST_BURN < oil


def gamble_on(odds: Probabilities, target: int, shot: bool) -> Plan:
    if not shot:
        return Plan(Aim.VENTURE, (), target)
    return Plan(Aim.GUESS if target in odds.wumpus else Aim.STIR, (), target)


def safe_routes(belief: Belief, odds: Probabilities) -> dict[int, CavePath]:
    """Return the shortest walk through proven caves to each cave that has one, the nearest first."""
    routes: dict[int, CavePath] = {belief.here: ()}
    frontier = deque([belief.here])
    while frontier:
        cave = frontier.popleft()
        for beyond in belief.cavern.tunnels[cave]:
            if beyond not in routes and odds.safe(beyond) and len(routes[cave]) < FULL_LAMP // LEAST_BURN:
                routes[beyond] = (*routes[cave], beyond)
                frontier.append(beyond)
    return routes


def safe_plan(belief: Belief, odds: Probabilities) -> Plan | None:
    """Return a sure kill, or else the visit that teaches most for each step. Return None if only gambles are left."""
    routes = safe_routes(belief, odds)
    if len(odds.wumpus) == 1:
        (lair,) = odds.wumpus
        for cave, route in routes.items():
            if lair in belief.cavern.tunnels[cave]:
                return Plan(Aim.KILL, route, lair)
    best, best_information, best_steps = None, 0, 1
    for cave, route in routes.items():
        information = _information(belief, odds, cave) if route else 0
        if information * best_steps > best_information * len(route):
            best, best_information, best_steps = Plan(Aim.SCOUT, route[:-1], cave), information, len(route)
    return best


def scent(belief: Belief, odds: Probabilities, cave: int) -> int:
    """Return how much of `odds.total` has the Wumpus next to this cave."""
    return sum(odds.wumpus.get(beyond, 0) for beyond in set(belief.cavern.tunnels[cave]))


def _information(belief: Belief, odds: Probabilities, cave: int) -> int:
    near = scent(belief, odds, cave)
    split = min(near, odds.total - near)
    points = 1 + _SCENT * split // odds.total if split else 0
    if cave not in belief.surveyed:
        nearby = frozenset(belief.cavern.tunnels[cave])
        doubts = _doubts(nearby, belief.pits, odds.pit, odds.total) + _doubts(
            nearby, belief.bats, odds.bats, odds.total
        )
        points += _OTHER_CLUE * doubts
    return points


def _doubts(nearby: frozenset[int], clues: Clues, counts: Mapping[int, int], total: int) -> int:
    """Count the nearby caves that the lack of a warning would clear. That is none if the warning is sure to come."""
    suspects = [counts[cave] for cave in nearby if cave in counts]
    if total in suspects or any(all(cave in nearby for cave in group if cave in counts) for group in clues.groups):
        return 0
    return len(suspects)
