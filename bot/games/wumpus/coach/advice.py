"""Chooses the coach's plan, and judges a step that a hunter took."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from bot.engine import Action, Grade, World
from bot.games.mechanics.oil import FULL_LAMP
from bot.games.wumpus.cavern import Cavern, cavern_of
from bot.games.wumpus.coach.belief import Belief
from bot.games.wumpus.coach.gambles import best_gamble, worth
from bot.games.wumpus.coach.plans import Aim, Plan, gamble_on, safe_plan
from bot.games.wumpus.coach.probabilities import probabilities, step_risk
from bot.games.wumpus.events import History, HuntEvent, Shot, Walked

_AS_GOOD = 0.08  # a gamble this close in worth to the best is not held against the hunter


class Situation(Struct, frozen=True):
    """Holds all that a hunter can base a decision on."""

    belief: Belief
    oil: int = FULL_LAMP

    def after(self, events: Sequence[HuntEvent]) -> "Situation":
        step = _step_in(events)
        return Situation(self.belief.after(events), step.oil_left if step else self.oil)


class Verdict(Struct, frozen=True):
    """Holds the coach's judgement of one action. `better` is what it would have done in place of a needless risk."""

    before: Situation
    events: Sequence[HuntEvent]
    target: int
    shot: bool
    risk: float
    grade: Grade
    better: Plan | None = None


def situation(cavern: Cavern, history: History) -> Situation:
    now = Situation(Belief.at_entrance(cavern))
    for turn in history:
        now = now.after(turn.events)
    return now


def best_plan(now: Situation) -> Plan:
    """Return a safe plan if the oil allows one, and otherwise the best gamble."""
    odds = probabilities(now.belief)
    safe = safe_plan(now.belief, odds)
    if safe and safe.fits(now.oil):
        return safe
    last_resort = Plan(Aim.STIR, (), now.belief.cavern.tunnels[now.belief.here][0])
    return best_gamble(now.belief, odds, now.oil) or safe or last_resort


def first_action(world: World, here: int, plan: Plan) -> Action:
    cave, shot = plan.first_step
    if shot:
        return Action("shoot", cavern_of(world).numbers[cave])
    return Action("move", next(way.value for way, beyond in world.rooms[here].exits.items() if beyond == cave))


def verdicts(cavern: Cavern, history: History, since: int = 0) -> Iterator[Verdict]:
    """Judge each action from turn `since`, by what was known when it was taken and not by how it turned out."""
    now = situation(cavern, history[:since])
    for turn in history[since:]:
        if step := _step_in(turn.events):
            shot = isinstance(step, Shot)
            risk = step_risk(now.belief, step.cave, shot)
            grade, better = _grade_risk(now, step.cave, shot) if risk else (Grade.SAFE, None)
            yield Verdict(now, turn.events, step.cave, shot, risk, grade, better)
        now = now.after(turn.events)


def _grade_risk(now: Situation, cave: int, shot: bool) -> tuple[Grade, Plan | None]:
    best, odds = best_plan(now), probabilities(now.belief)
    if not best.proven:
        taken = gamble_on(odds, cave, shot)
        if worth(now.belief, odds, taken, now.oil) >= worth(now.belief, odds, best, now.oil) - _AS_GOOD:
            return Grade.GAMBLE, None
    return Grade.NEEDLESS, best


def _step_in(events: Sequence[HuntEvent]) -> Walked | Shot | None:
    return next((event for event in events if isinstance(event, Walked | Shot)), None)
