"""Looking back on a hunt: each step's grade, and the coach's last word."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine.chart import Grade, Leg, Sight
from bot.engine.game import Debrief, Review
from bot.engine.text import counted, listed, percent
from bot.engine.world import World
from bot.games.wumpus.cavern import Cavern, cavern_of
from bot.games.wumpus.coach import charts, fair
from bot.games.wumpus.coach.advice import Verdict, verdicts
from bot.games.wumpus.coach.plans import Aim, Plan
from bot.games.wumpus.events import Eaten, Fell, History, HuntEvent, Shot, Snatched, Startled
from bot.games.wumpus.rules import Fate, Hunt

_TALLIED = {Grade.SAFE: "safe step", Grade.GAMBLE: "forced gamble", Grade.NEEDLESS: "needless risk"}
_BETTER = {
    Aim.KILL: "shoot into {}, where the Wumpus had to be",
    Aim.SCOUT: "visit {}, which was proven safe",
    Aim.VENTURE: "try {}",
    Aim.GUESS: "chance a shot into {}",
    Aim.STIR: "stir the Wumpus from a safe distance, with a shot into {}",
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
        return Debrief(_remark(hunt, steps), par=hunt.par, grades=tuple(step.grade for step in steps))
    steps = list(verdicts(cavern_of(world), history, since=-1))  # judging is slow, and only the fatal step matters
    if _lost_to(hunt, steps, Grade.GAMBLE):
        return Debrief(f"{_remark(hunt, steps)} Fair caves never need a guess.", better_mode=fair.MODE)
    return Debrief(_remark(hunt, steps))


def _lost_to(hunt: Hunt, steps: Sequence[Verdict], grade: Grade) -> bool:
    return hunt.fate not in (None, Fate.WON) and bool(steps) and steps[-1].grade is grade


def _remark(hunt: Hunt, steps: Sequence[Verdict]) -> str:
    if _lost_to(hunt, steps, Grade.GAMBLE):
        return "That was bad luck, not a bad step: no safe one was left."
    if _lost_to(hunt, steps, Grade.NEEDLESS):
        return "There was a better step than that last one."
    if hunt.fate is not Fate.WON:
        return ""
    risks = sum(step.grade is not Grade.SAFE for step in steps)
    return f"Luck had a hand in it: {counted(risks, 'step')} unproven." if risks else "Every step was proven."


def _summary(hunt: Hunt, steps: Sequence[Verdict]) -> str:
    if not steps:
        return "No step was taken."
    grades = [step.grade for step in steps]
    tally = listed(counted(grades.count(grade), noun) for grade, noun in _TALLIED.items() if grade in grades)
    sentences = (
        f"{counted(len(steps), 'action')}: {tally}.",
        f"The coach takes {hunt.par}." if hunt.par else "",
        _remark(hunt, steps),
        "" if steps[0].before.belief.exact else "This cavern is too large to count exactly, so risks are estimates.",
    )
    return " ".join(filter(None, sentences))


def _describe(cavern: Cavern, step: Verdict) -> str:
    origin, target = cavern.name(step.before.belief.here), cavern.name(step.target)
    deed = f"Shot from {origin} into {target}" if step.shot else f"Moved from {origin} to {target}"
    risk = f" ({percent(step.risk)} to {'miss' if step.shot else 'meet a hazard'})" if step.risk else ""
    sentences = [f"{deed}: {step.grade}{risk}.", *(_outcome(cavern, event) for event in step.events)]
    if step.better:
        sentences.append(_advice(cavern, step.better))
    return " ".join(filter(None, sentences))


def _outcome(cavern: Cavern, event: HuntEvent) -> str:
    match event:
        case Shot(_, hit):
            return "A hit." if hit else "A miss."
        case Startled():
            return "The Wumpus fled."
        case Snatched(_, dropped_in):
            return f"Carried by bats to {cavern.name(dropped_in)}."
        case Eaten():
            return "Eaten."
        case Fell():
            return "Fell into a pit."
    return ""


def _advice(cavern: Cavern, plan: Plan) -> str:
    walk = f"go by {' → '.join(cavern.numbers[cave] for cave in plan.approach)} and " if plan.approach else ""
    return f"Better: {walk}{_BETTER[plan.aim].format(cavern.name(plan.target))}."
