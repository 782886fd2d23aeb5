"""A hint: the next action, its risk, and a reason that teaches how to find it unaided."""

from collections import defaultdict
from collections.abc import Iterable

from bot.engine.game import Hint
from bot.engine.text import listed, percent
from bot.engine.world import World
from bot.games.mechanics.oil import LEAST_BURN, MOST_BURN
from bot.games.wumpus.cavern import Cavern, cavern_of
from bot.games.wumpus.coach.advice import Situation, best_plan, first_action, situation
from bot.games.wumpus.coach.belief import Belief
from bot.games.wumpus.coach.observations import Observations, observe
from bot.games.wumpus.coach.plans import Aim, Plan, safe_plan, scent
from bot.games.wumpus.coach.probabilities import Probabilities, probabilities, step_risk
from bot.games.wumpus.coach.win_estimate import eaten_after_miss
from bot.games.wumpus.events import Hazard, History
from bot.games.wumpus.narration import NAMES, SIGNS


def hint(world: World, history: History) -> Hint:
    cavern = cavern_of(world)
    now = situation(cavern, history)
    plan = best_plan(now)
    cave, shot = plan.first_step
    risk = step_risk(now.belief, cave, shot)
    sentences = _reasons(now, observe(history), plan)
    if not shot and (dark := _lamp_fails(now.oil)):
        risk += (1 - risk) * dark
        sentences.append("The lamp may not last the step.")
    if not now.belief.exact:
        sentences.append("This cavern is too large to count exactly: chances are estimates, though 0% is still proof.")
    return Hint(" ".join(sentences), first_action(world, now.belief.here, plan), risk, not now.belief.exact)


def _lamp_fails(oil: int) -> float:
    burns = range(LEAST_BURN, MOST_BURN + 1)
    return sum(burn >= oil for burn in burns) / len(burns)


def _reasons(now: Situation, seen: Observations, plan: Plan) -> list[str]:
    belief, odds = now.belief, probabilities(now.belief)
    if plan.aim is Aim.KILL:
        sentences = [_why_there(belief.cavern, seen, plan.target)]
    elif plan.aim is Aim.SCOUT:
        sentences = [_why_safe(belief, seen, plan.target), _why_visit(belief, odds, plan.target)]
    else:
        stuck = "The oil is too low to play safe." if safe_plan(belief, odds) else "No safe step can tell you more."
        sentences = [stuck, _why_gamble(belief, odds, plan)]
    if plan.approach:
        route = " → ".join(belief.cavern.numbers[cave] for cave in (belief.here, *plan.approach))
        sentences.append(f"Walk {route} first, which is safe{', and shoot from there' if plan.shoots else ''}.")
    return sentences


def _why_there(cavern: Cavern, seen: Observations, lair: int) -> str:
    stinking = [cave for cave, warnings in seen.warnings.items() if Hazard.WUMPUS in warnings]
    if not stinking:
        return f"The Wumpus must be in {cavern.name(lair)}: every other cave is ruled out."
    others = set.intersection(*(set(cavern.tunnels[cave]) for cave in stinking)) - {lair}
    where, target = _caves(cavern, stinking).capitalize(), cavern.name(lair)
    if len(stinking) > 1 and not others:
        each, them = ("both", "both") if len(stinking) == 2 else ("all", "them all")
        return f"{where} {each} stank, and only {target} touches {them}."
    if not others:
        return f"{where} stank, and it leads only to {target}."
    reasons = listed(_why_not(cavern, seen, cave) for cave in sorted(others))
    return f"{where} stank, but the Wumpus is {reasons}. That leaves {target}."


def _why_not(cavern: Cavern, seen: Observations, cave: int) -> str:
    if cave in seen.fresh:
        why = "you have stood there"
    elif (witness := _witness(cavern, seen, cave, Hazard.WUMPUS)) is not None:
        why = f"{cavern.name(witness)} would have stunk"
    else:
        why = "the other clues rule it out"
    return f"not in {cavern.name(cave)} ({why})"


def _why_safe(belief: Belief, seen: Observations, cave: int) -> str:
    cavern, place = belief.cavern, belief.cavern.name(cave).capitalize()
    if cave in belief.surveyed:
        return f"{place} was safe before, and the Wumpus cannot have reached it since."
    if cave in cavern.tunnels[cavern.entrance] and not seen.woken:
        return f"{place} is safe: nothing starts next to the entrance."
    missing: defaultdict[int | None, list[Hazard]] = defaultdict(list)
    for hazard in Hazard:
        missing[_witness(cavern, seen, cave, hazard)].append(hazard)
    proofs = [
        f"{cavern.name(witness)} leads to it and had no {listed((SIGNS[hazard] for hazard in hazards), 'or')}"
        for witness, hazards in missing.items()
        if witness is not None
    ]
    if None in missing:
        proofs.append(f"the other clues leave no room there for {listed((NAMES[h] for h in missing[None]), 'or')}")
    return f"{place} is safe: {', and '.join(proofs)}."


def _why_visit(belief: Belief, odds: Probabilities, cave: int) -> str:
    if 0 < scent(belief, odds, cave) < odds.total:
        suspects = [beyond for beyond in set(belief.cavern.tunnels[cave]) if beyond in odds.wumpus]
        return f"Its air will tell whether the Wumpus is in {_caves(belief.cavern, suspects, 'or')}."
    return "Its warnings may prove more caves safe."


def _why_gamble(belief: Belief, odds: Probabilities, plan: Plan) -> str:
    place = belief.cavern.name(plan.target)
    if plan.aim is Aim.STIR:
        return f"Miss on purpose into {place}: the Wumpus is too far off to reach you, and may move within range."
    if plan.aim is Aim.GUESS:
        eaten = eaten_after_miss(belief, odds, plan.vantage(belief.here), plan.target)
        hit = percent(odds.of(Hazard.WUMPUS, plan.target))
        return f"The best gamble is a shot into {place}: {hit} to hit, and {percent(eaten)} to miss and be eaten."
    if odds.of(Hazard.BATS, plan.target) == 1:
        return f"The best gamble is a ride with the bats of {place}, who may drop you somewhere new, or in a pit."
    dangers = [
        f"{percent(chance)} for {NAMES[hazard]}" for hazard in Hazard if (chance := odds.of(hazard, plan.target))
    ]
    mercy = " Walked in on, the Wumpus runs three times in four." if plan.target in odds.wumpus else ""
    return f"The best gamble is {place}: {listed(dangers)}.{mercy}"


def _witness(cavern: Cavern, seen: Observations, cave: int, hazard: Hazard) -> int | None:
    """A cave that leads to this one and gave no warning of the hazard: the quietest, if there are several."""
    heeded = seen.fresh if hazard is Hazard.WUMPUS else seen.warnings
    silent = [other for other in cavern.approaches[cave] if other in heeded and hazard not in seen.warnings[other]]
    return min(silent, key=lambda other: len(seen.warnings[other]), default=None)


def _caves(cavern: Cavern, caves: Iterable[int], last: str = "and") -> str:
    numbers = sorted((cavern.numbers[cave] for cave in caves), key=int)
    return f"{'caves' if len(numbers) > 1 and last == 'and' else 'cave'} {listed(numbers, last)}"
