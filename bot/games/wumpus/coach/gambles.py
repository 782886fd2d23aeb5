"""Chooses among risks, when nothing is left to prove.

Each gamble has a worth: about the chance of going on to win. The most promising at a glance are played one action
ahead, through every way that they could turn out.
"""

from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from bot.games.mechanics.oil import LEAST_BURN, MOST_BURN
from bot.games.wumpus.coach.belief import Belief
from bot.games.wumpus.coach.outcomes import Branch, of_move, of_shot
from bot.games.wumpus.coach.plans import Aim, Plan, safe_routes, scent
from bot.games.wumpus.coach.probabilities import Probabilities, probabilities
from bot.games.wumpus.coach.win_estimate import danger, eaten_after_miss, flight_worth, win_estimate
from bot.games.wumpus.events import Hazard

_SHORTLIST = 5  # of each aim
_STEP_COST = 0.002
_ARROW_COST = 0.003
_HALF_LIFE = 2.5  # each time the oil will last this many actions more, the chance of running out is halved
_STIR_ACTIONS = 3  # the walking that it takes to find out where a stirred Wumpus went
_AFTER_A_MOVE, _AFTER_A_MISS = 0.9, 0.65  # the worth of surviving, at a glance


def best_gamble(belief: Belief, odds: Probabilities, oil: int) -> Plan | None:
    plans = [plan for plan in _gambles(belief, odds) if plan.fits(oil)]
    if belief.exact:
        # Blind to distance, so that the list stays the same while the hunter walks to the gamble.
        plans.sort(key=lambda plan: (-_rough_worth(belief, odds, plan), plan.target, plan.vantage(belief.here)))
        plans = [plan for aim in Aim for plan in [plan for plan in plans if plan.aim is aim][:_SHORTLIST]]
    return max(plans, key=lambda plan: worth(belief, odds, plan, oil), default=None)


def worth(belief: Belief, odds: Probabilities, plan: Plan, oil: int) -> float:
    if belief.exact:
        value = _look_ahead(replace(belief, here=plan.vantage(belief.here)), plan.target, plan.shoots)
    else:
        value = _rough_worth(belief, odds, plan)
    at_once = odds.of(Hazard.WUMPUS, plan.target) if plan.shoots else 0
    actions_left = oil / ((LEAST_BURN + MOST_BURN) / 2) - plan.actions - _STIR_ACTIONS * (plan.aim is Aim.STIR)
    oil_lasts: float = max(0.01, 1 - 0.5 ** (actions_left / _HALF_LIFE))
    return (at_once + (value - at_once) * oil_lasts) * (1 - _STEP_COST * plan.actions)


def _gambles(belief: Belief, odds: Probabilities) -> Iterator[Plan]:
    ventures = set()
    for cave, route in safe_routes(belief, odds).items():
        nearby = belief.cavern.tunnels[cave]
        for beyond in dict.fromkeys(nearby):
            if not odds.safe(beyond) and beyond not in ventures:
                ventures.add(beyond)
                yield Plan(Aim.VENTURE, route, beyond)
            if beyond in odds.wumpus:
                yield Plan(Aim.GUESS, route, beyond)
        if belief.arrows > 1 and odds.wumpus.keys().isdisjoint((*nearby, *belief.cavern.approaches[cave])):
            yield Plan(Aim.STIR, route, nearby[0])


def _rough_worth(belief: Belief, odds: Probabilities, plan: Plan) -> float:
    """Estimate a gamble's worth from its own dangers alone, without looking ahead."""
    vantage = plan.vantage(belief.here)
    if plan.aim is Aim.VENTURE:
        return (1 - danger(odds, plan.target)) * _AFTER_A_MOVE
    if plan.aim is Aim.STIR:  # only to rank it among stirs: the nearer the Wumpus, the better
        return _STEP_COST * sum(scent(belief, odds, cave) for cave in belief.cavern.tunnels[vantage]) / odds.total
    hit = odds.of(Hazard.WUMPUS, plan.target)
    return hit + (1 - hit - eaten_after_miss(belief, odds, vantage, plan.target)) * _AFTER_A_MISS * (belief.arrows > 1)


@lru_cache(maxsize=1024)
def _look_ahead(belief: Belief, target: int, shot: bool) -> float:
    if not shot:
        return sum(outcome.chance * _outcome_worth(outcome) for outcome in of_move(belief, target))
    misses = sum(outcome.chance * (_outcome_worth(outcome) - _ARROW_COST) for outcome in of_shot(belief, target))
    return probabilities(belief).of(Hazard.WUMPUS, target) + misses


def _outcome_worth(outcome: Branch) -> float:
    return (
        flight_worth(outcome.belief) if outcome.flying else win_estimate(outcome.belief, probabilities(outcome.belief))
    )
