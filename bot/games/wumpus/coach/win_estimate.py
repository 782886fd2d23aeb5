"""Estimates the chance of winning from a situation. The estimate ranks gambles, and is never shown as a risk.

It prices the cheapest gamble in reach, then discounts that for each way the hunter might yet be spared it. The
constants are round estimates, not a fit: `python -m benchmarks.coach_odds` shows what changing one wins or loses.
"""

from collections.abc import Collection

from bot.games.wumpus.coach.belief import Belief
from bot.games.wumpus.coach.plans import safe_routes, scent
from bot.games.wumpus.coach.probabilities import Probabilities
from bot.games.wumpus.events import Hazard
from bot.games.wumpus.rules import STAYS_ONE_IN

STAYS = 1 / STAYS_ONE_IN

# Chances of losing. Those for want of arrows are for the last one, and halve with each arrow to spare.
_FLIGHT_DANGER = 0.17  # by being carried off, beyond what walking on would have cost
_AFTER_LANDING = 0.1
_LATER_GAMBLES = 0.02
_CRAMPED = 0.05  # more of those with one safe cave to stand in, half as much with two, and so on
_LANDING_SHORT, _HUNTING_SHORT, _MISSING_SHORT = 0.05, 0.1, 0.2  # for want of arrows

# How much of a gamble's cost is saved by...
_BY_STIRRING = 0.1  # spare arrows, which may bring the Wumpus within range first
_BY_A_MISS = 0.2  # having survived a miss, which leaves the Wumpus close by
_BY_SCOUTING = 0.6  # each safe cave not yet visited
_BY_TRACKING = 0.8  # a Wumpus within range, if a safe cave's air would narrow it down


def danger(odds: Probabilities, cave: int) -> float:
    """Estimate how likely it is that walking into a cave loses the game."""
    weighted = odds.pit.get(cave, 0) + STAYS * odds.wumpus.get(cave, 0) + _FLIGHT_DANGER * odds.bats.get(cave, 0)
    return weighted / odds.total


def eaten_after_miss(belief: Belief, odds: Probabilities, vantage: int, target: int) -> float:
    """Return the chance that a shot from `vantage` misses and brings the Wumpus in."""
    tunnels = belief.cavern.tunnels
    return (1 - STAYS) * sum(
        odds.of(Hazard.WUMPUS, cave) / len(tunnels[cave])
        for cave in belief.cavern.approaches[vantage]
        if cave != target
    )


def flight_worth(belief: Belief) -> float:
    """Estimate the chance of winning after being carried off by bats.

    Of the caves where a flight can end, two are pits and one holds the Wumpus. The two with bats start a new flight.
    """
    lands_safely = 1 - (2 + STAYS) / (len(belief.cavern.landings) - 2)
    return lands_safely * (1 - _AFTER_LANDING) - _LANDING_SHORT * _shortage(belief)


def win_estimate(belief: Belief, odds: Probabilities) -> float:
    region = safe_routes(belief, odds)
    in_range = sorted({beyond for cave in region for beyond in belief.cavern.tunnels[cave]})
    reachable = sum(odds.wumpus.get(cave, 0) for cave in in_range) / odds.total
    if reachable == 1 and len(odds.wumpus) == 1:
        return 1
    later = _LATER_GAMBLES + _CRAMPED / len(region) + _HUNTING_SHORT * _shortage(belief) * (1 - reachable)
    step = min((danger(odds, cave) for cave in in_range if not odds.safe(cave)), default=1)
    venture = (step + (1 - step) * later) * (1 - _BY_STIRRING * (1 - 2 * _shortage(belief)))
    cost = min(venture, _cheapest_guess(belief, odds, region, venture))
    cost *= (1 - _BY_SCOUTING) ** sum(cave not in belief.surveyed for cave in region)
    if any(0 < scent(belief, odds, cave) < odds.total for cave in region):
        cost *= 1 - _BY_TRACKING * reachable
    return 1 - cost


def _cheapest_guess(belief: Belief, odds: Probabilities, region: Collection[int], venture: float) -> float:
    """Return the least chance of losing by shooting first, with a step that costs `venture` to fall back on."""
    after_miss = min(1, venture * (1 - _BY_A_MISS) + _MISSING_SHORT * _shortage(belief)) if belief.arrows > 1 else 1
    costs = [1.0]
    for vantage in region:
        for target in odds.wumpus.keys() & belief.cavern.tunnels[vantage]:
            eaten = eaten_after_miss(belief, odds, vantage, target)
            costs.append(eaten + (1 - odds.of(Hazard.WUMPUS, target) - eaten) * after_miss)
    return min(costs)


def _shortage(belief: Belief) -> float:
    return 0.5 ** (belief.arrows - 1)
