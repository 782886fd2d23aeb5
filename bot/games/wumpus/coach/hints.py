"""Writes a hint: the next action, its risk, and a reason that teaches how to find it without help."""

from collections import defaultdict
from collections.abc import Iterable

from bot.engine import N_, Hint, World, _, listed, percent, pgettext, sentences
from bot.games.mechanics.oil import LEAST_BURN, MOST_BURN
from bot.games.wumpus.cavern import Cavern, cavern_of
from bot.games.wumpus.coach.advice import Situation, best_plan, first_action, situation
from bot.games.wumpus.coach.belief import Belief
from bot.games.wumpus.coach.observations import Observations, observe
from bot.games.wumpus.coach.plans import Aim, Plan, safe_plan, scent
from bot.games.wumpus.coach.probabilities import Probabilities, probabilities, step_risk
from bot.games.wumpus.coach.win_estimate import eaten_after_miss
from bot.games.wumpus.events import Hazard, History

_NAMES = {Hazard.WUMPUS: N_("the Wumpus"), Hazard.PIT: N_("a pit"), Hazard.BATS: N_("bats")}
_RISKS = {
    Hazard.WUMPUS: N_("{chance} for the Wumpus"),
    Hazard.PIT: N_("{chance} for a pit"),
    Hazard.BATS: N_("{chance} for bats"),
}


def hint(world: World, history: History) -> Hint:
    cavern = cavern_of(world)
    now = situation(cavern, history)
    plan = best_plan(now)
    cave, shot = plan.first_step
    meant_to_miss = shot and plan.aim is Aim.STIR
    risk = _risk_of_a_miss(now.belief, cave) if meant_to_miss else step_risk(now.belief, cave, shot)
    said = _reasons(now, observe(history), plan)
    if (meant_to_miss or not shot) and (dark := _lamp_fails(now.oil)):
        risk += (1 - risk) * dark
        said.append(_("The lamp may not last the step."))
    if not now.belief.exact:
        said.append(_("This cavern is too large to count exactly: chances are estimates, though 0% is still proof."))
    return Hint(sentences(*said), first_action(world, now.belief.here, plan), risk, not now.belief.exact)


def _risk_of_a_miss(belief: Belief, cave: int) -> float:
    """Return the chance that a deliberate miss ends the hunt, which is the only way that it can go wrong."""
    return eaten_after_miss(belief, probabilities(belief), belief.here, cave) if belief.arrows > 1 else 1


def _lamp_fails(oil: int) -> float:
    burns = range(LEAST_BURN, MOST_BURN + 1)
    return sum(burn >= oil for burn in burns) / len(burns)


def _reasons(now: Situation, seen: Observations, plan: Plan) -> list[str]:
    belief, odds = now.belief, probabilities(now.belief)
    if plan.aim is Aim.KILL:
        said = [_why_there(belief.cavern, seen, plan.target)]
    elif plan.aim is Aim.SCOUT:
        said = [_why_safe(belief, seen, plan.target), _why_visit(belief, odds, plan.target)]
    elif safe_plan(belief, odds):
        said = [_("The oil is too low to play safe."), _why_gamble(belief, odds, plan)]
    else:
        said = [_("No safe step can tell you more."), _why_gamble(belief, odds, plan)]
    route = " → ".join(belief.cavern.numbers[cave] for cave in (belief.here, *plan.approach))
    if plan.approach and plan.shoots:
        said.append(_("Walk {route} first, which is safe, and shoot from there.", route=route))
    elif plan.approach:
        said.append(_("Walk {route} first, which is safe.", route=route))
    return said


def _why_there(cavern: Cavern, seen: Observations, lair: int) -> str:
    stinking = [cave for cave, warnings in seen.warnings.items() if Hazard.WUMPUS in warnings]
    values = {"caves": _caves(cavern, stinking, "and"), "lair": cavern.numbers[lair]}
    if not stinking:
        return _("The Wumpus must be in cave {lair}: every other cave is ruled out.", **values)
    if others := set.intersection(*(set(cavern.tunnels[cave]) for cave in stinking)) - {lair}:
        return sentences(
            _("Cave {caves} stank.", **values) if len(stinking) == 1 else _("Caves {caves} stank.", **values),
            *(_why_not(cavern, seen, cave) for cave in sorted(others)),
            _("That leaves cave {lair}.", **values),
        )
    if len(stinking) == 1:
        return _("Cave {caves} stank, and it leads only to cave {lair}.", **values)
    if len(stinking) == 2:
        return _("Caves {caves} both stank, and only cave {lair} touches both.", **values)
    return _("Caves {caves} all stank, and only cave {lair} touches them all.", **values)


def _why_not(cavern: Cavern, seen: Observations, cave: int) -> str:
    numbers = cavern.numbers
    if cave in seen.fresh:
        return _("The Wumpus is not in cave {cave}, where you have stood.", cave=numbers[cave])
    if (witness := _witness(cavern, seen, cave, Hazard.WUMPUS)) is not None:
        return _(
            "The Wumpus is not in cave {cave}, or cave {other} would have stunk.",
            cave=numbers[cave],
            other=numbers[witness],
        )
    return _("The other clues rule out cave {cave}.", cave=numbers[cave])


def _why_safe(belief: Belief, seen: Observations, cave: int) -> str:
    cavern, numbers = belief.cavern, belief.cavern.numbers
    if cave in belief.surveyed:
        return _("Cave {cave} was safe before, and the Wumpus cannot have reached it since.", cave=numbers[cave])
    if cave in cavern.tunnels[cavern.entrance] and not seen.woken:
        return _("Cave {cave} is safe: nothing starts next to the entrance.", cave=numbers[cave])
    missing: defaultdict[int | None, list[Hazard]] = defaultdict(list)
    for hazard in Hazard:
        missing[_witness(cavern, seen, cave, hazard)].append(hazard)
    # Translators: these three stand in "Cave 8 leads to it and had no {signs}."
    signs = pgettext("had no", "stench"), pgettext("had no", "draft"), pgettext("had no", "racket")
    said = [_("Cave {cave} is safe.", cave=numbers[cave])]
    for witness, hazards in sorted(missing.items(), key=lambda item: item[0] is None):
        if witness is None:
            names = listed((_(_NAMES[hazard]) for hazard in hazards), "or")
            said.append(_("The other clues leave no room there for {hazards}.", hazards=names))
        else:
            absent = listed((sign for hazard, sign in zip(Hazard, signs, strict=True) if hazard in hazards), "or")
            said.append(_("Cave {cave} leads to it and had no {signs}.", cave=numbers[witness], signs=absent))
    return sentences(*said)


def _why_visit(belief: Belief, odds: Probabilities, cave: int) -> str:
    if 0 < scent(belief, odds, cave) < odds.total:
        suspects = _caves(belief.cavern, odds.wumpus.keys() & belief.cavern.tunnels[cave], "or")
        return _("Its air will tell whether the Wumpus is in cave {caves}.", caves=suspects)
    return _("Its warnings may prove more caves safe.")


def _why_gamble(belief: Belief, odds: Probabilities, plan: Plan) -> str:
    cave = belief.cavern.numbers[plan.target]
    if plan.aim is Aim.STIR:
        if belief.arrows == 1 or eaten_after_miss(belief, odds, plan.vantage(belief.here), plan.target):
            return _("Nothing is left but a shot into cave {cave}, which cannot hit.", cave=cave)
        stir = N_(
            "Miss on purpose into cave {cave}, to wake the Wumpus. It is too far off to reach you, and may move "
            "within range. This costs an arrow."
        )
        return _(stir, cave=cave)
    if plan.aim is Aim.GUESS:
        eaten = eaten_after_miss(belief, odds, plan.vantage(belief.here), plan.target)
        guess = N_("The best gamble is a shot into cave {cave}: {hit} to hit, and {eaten} to miss and be eaten.")
        return _(guess, cave=cave, hit=percent(odds.of(Hazard.WUMPUS, plan.target)), eaten=percent(eaten))
    if odds.of(Hazard.BATS, plan.target) == 1:
        ride = N_(
            "The best gamble is a ride with the bats of cave {cave}, who may drop you somewhere new, or in a pit."
        )
        return _(ride, cave=cave)
    risks = [_(_RISKS[hazard], chance=percent(chance)) for hazard in Hazard if (chance := odds.of(hazard, plan.target))]
    return sentences(
        _("The best gamble is cave {cave}: {risks}.", cave=cave, risks=listed(risks)),
        _("Walked in on, the Wumpus runs three times in four.") if plan.target in odds.wumpus else "",
    )


def _witness(cavern: Cavern, seen: Observations, cave: int, hazard: Hazard) -> int | None:
    """Return a cave that leads to this one and gave no warning of the hazard. Prefer the one with fewest warnings."""
    heeded = seen.fresh if hazard is Hazard.WUMPUS else seen.warnings
    silent = [other for other in cavern.approaches[cave] if other in heeded and hazard not in seen.warnings[other]]
    return min(silent, key=lambda other: len(seen.warnings[other]), default=None)


def _caves(cavern: Cavern, caves: Iterable[int], last: str) -> str:
    return listed(sorted((cavern.numbers[cave] for cave in caves), key=int), last)
