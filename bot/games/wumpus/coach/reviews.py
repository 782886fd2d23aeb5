"""Reviews a hunt that has ended, with a grade for each step and a closing remark."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine import N_, Debrief, Grade, Leg, Review, Sight, World, _, listed, ngettext, percent, sentences
from bot.games.wumpus.cavern import Cavern, cavern_of
from bot.games.wumpus.coach import charts
from bot.games.wumpus.coach.advice import Verdict, verdicts
from bot.games.wumpus.coach.plans import Aim, Plan
from bot.games.wumpus.events import Eaten, Fell, History, HuntEvent, Shot, Snatched, Startled
from bot.games.wumpus.rules import FAIR, Fate, Hunt

_BETTER = {
    Aim.KILL: N_("shoot into cave {cave}, where the Wumpus had to be"),
    Aim.SCOUT: N_("visit cave {cave}, which was proven safe"),
    Aim.VENTURE: N_("try cave {cave}"),
    Aim.GUESS: N_("chance a shot into cave {cave}"),
    Aim.STIR: N_("stir the Wumpus from a safe distance, with a shot into cave {cave}"),
}


def review(world: World, hunt: Hunt, history: History) -> Review:
    cavern = cavern_of(world)
    judged = list(enumerate(verdicts(cavern, history), 1))
    route = tuple(Leg(number, step.before.belief.here, step.target, step.grade, step.shot) for number, step in judged)
    return Review(
        _summary(hunt, [step for _, step in judged]),
        tuple(f"{number}. {_describe(cavern, step)}" for number, step in judged),
        replace(charts.chart(world, hunt, history, Sight.REVEALED), route=route),
    )


def debrief(world: World, hunt: Hunt, history: History) -> Debrief:
    if hunt.par is None and hunt.fate in (None, Fate.WON):
        return Debrief()
    if hunt.par is not None:
        steps = list(verdicts(cavern_of(world), history))
        return Debrief(_remark_key(hunt, steps), par=hunt.par, grades=tuple(step.grade for step in steps))
    steps = list(verdicts(cavern_of(world), history, since=-1))  # judging is slow, and only the fatal step matters
    key = _remark_key(hunt, steps)
    return Debrief(key, better_mode=FAIR if key == "unlucky" else "")


def remark(key: str, grades: Sequence[Grade], offers_fair: bool = False) -> str:
    match key:
        case "unlucky":
            unlucky = _("That was bad luck, not a bad step: no safe one was left.")
            return sentences(unlucky, _("Fair caves never need a guess.") if offers_fair else "")
        case "mistake":
            return _("There was a better step than that last one.")
        case "won" if risks := sum(grade is not Grade.SAFE for grade in grades):
            return ngettext(
                "Luck had a hand in it: {count} step unproven.", "Luck had a hand in it: {count} steps unproven.", risks
            )
        case "won":
            return _("Every step was proven.")
    return ""


def _remark_key(hunt: Hunt, steps: Sequence[Verdict]) -> str:
    if hunt.fate is Fate.WON:
        return "won"
    return {Grade.GAMBLE: "unlucky", Grade.NEEDLESS: "mistake"}.get(steps[-1].grade, "") if hunt.fate and steps else ""


def _summary(hunt: Hunt, steps: Sequence[Verdict]) -> str:
    if not steps:
        return _("No step was taken.")
    grades = [step.grade for step in steps]
    safe, gambles, needless = (grades.count(grade) for grade in Grade)
    counts = (
        safe and ngettext("{count} safe step", "{count} safe steps", safe),
        gambles and ngettext("{count} forced gamble", "{count} forced gambles", gambles),
        needless and ngettext("{count} needless risk", "{count} needless risks", needless),
    )
    exact = steps[0].before.belief.exact
    return sentences(
        ngettext(
            "{count} action: {kinds}.", "{count} actions: {kinds}.", len(steps), kinds=listed(filter(None, counts))
        ),
        _("The coach takes {par}.", par=hunt.par) if hunt.par else "",
        remark(_remark_key(hunt, steps), grades),
        "" if exact else _("This cavern is too large to count exactly, so risks are estimates."),
    )


def _describe(cavern: Cavern, step: Verdict) -> str:
    origin, target, grade = cavern.numbers[step.before.belief.here], cavern.numbers[step.target], step.grade.label
    if step.shot:
        if step.risk == 1:
            grade = _("{grade} (it could not hit, only wake the Wumpus)", grade=grade)
        elif step.risk:
            grade = _("{grade} ({risk} to miss)", grade=grade, risk=percent(step.risk))
        action = _("Shot from cave {origin} into cave {target}: {grade}.", origin=origin, target=target, grade=grade)
    else:
        grade = _("{grade} ({risk} to meet a hazard)", grade=grade, risk=percent(step.risk)) if step.risk else grade
        action = _("Moved from cave {origin} to cave {target}: {grade}.", origin=origin, target=target, grade=grade)
    outcomes = (_outcome(cavern, event) for event in step.events)
    return sentences(action, *outcomes, _advice(cavern, step.better) if step.better else "")


def _outcome(cavern: Cavern, event: HuntEvent) -> str:
    match event:
        case Shot(hit=hit):
            return _("A hit.") if hit else _("A miss.")
        case Startled():
            return _("The Wumpus fled.")
        case Snatched(dropped_in=dropped_in):
            return _("Carried by bats to cave {cave}.", cave=cavern.numbers[dropped_in])
        case Eaten():
            return _("Eaten.")
        case Fell():
            return _("Fell into a pit.")
    return ""


def _advice(cavern: Cavern, plan: Plan) -> str:
    step = _(_BETTER[plan.aim], cave=cavern.numbers[plan.target])
    if route := " → ".join(cavern.numbers[cave] for cave in plan.approach):
        return _("Better: go by {route} and {step}.", route=route, step=step)
    return _("Better: {step}.", step=step)
