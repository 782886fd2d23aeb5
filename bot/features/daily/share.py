"""Tells a hunt as a row of squares for the channel. It names no cave, direction or hazard, so it spoils nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum
from typing import Any

from bot.engine import N_, Action, Button, Grade, Refused, Tone, Turn, _, ngettext, sentences
from bot.games.wumpus.events import Sensed, Shot
from bot.host.request import Request
from bot.host.screen import Delivery, Screen
from bot.host.session import GameSession
from bot.storage.tables import results, streaks
from bot.storage.tables.saves import Status


class Step(Enum):
    """Names a kind of step in a hunt. Its value is its symbol and what that means."""

    QUIET = "🟩", N_("a quiet cave")
    WARNED = "🟦", N_("a warning")
    BACK = "⬜", N_("a step back")
    GAMBLE = "🟨", N_("a forced gamble")
    NEEDLESS = "🟥", N_("a needless risk")
    SHOT = "🏹", N_("a sure shot")


async def screen(request: Request, session: GameSession) -> Screen:
    save, debrief, won = session.save, session.debrief, session.save.status is Status.WON
    steps = []
    with suppress(Refused):  # its turns are no longer kept
        steps = list(_steps(await session.history(request.db), debrief.grades))
    if won:
        parts = [_("Won in {actions}, par {par}", actions=save.turn, par=debrief.par)]
    elif save.status is Status.QUIT:
        parts = [ngettext("{count} action", "{count} actions", save.turn), _("under way")]
    else:
        parts = [ngettext("Ended after {count} action", "Ended after {count} actions", save.turn)]
    if session.is_lucky:
        parts.append(_("lucky"))
    result = await results.find(request.db, save.id)
    if save.aided or (result and not result.ranked):
        parts.append(_("unranked"))
    if days := (await streaks.find(request.db, request.caller.id)).on(request.today):
        parts.append(_("streak {days}", days=days))
    last = {Status.WON: "🏆", Status.QUIT: "⏸️"}.get(save.status, "🕯️")
    symbols = "" if request.player.plain else "".join(step.value[0] for step in steps) + last
    return Screen(
        title=_("{name}: daily hunt, {date}", name=request.caller.name, date=save.daily),
        text="\n".join(filter(None, (symbols, " · ".join(parts), _story(Counter(steps))))),
        footer="  ".join(f"{it.value[0]} {_(it.value[1])}" for it in Step if it in steps and symbols),
        tone=Tone.GOOD if won else Tone.PLAIN,
        rows=((Button(_("Play"), Action("daily.play"), tone=Tone.GOOD),),),
        delivery=Delivery.PUBLIC,
        language=request.shared_language,
    )


def _steps(history: Sequence[Turn[Any]], grades: Sequence[Grade]) -> Iterator[Step]:
    seen = set[int]()
    for number, turn in enumerate(history[1:]):
        grade = grades[number] if number < len(grades) else Grade.SAFE  # a hunt that was quit has none
        sensed = next((event for event in turn.events if isinstance(event, Sensed)), None)
        if grade is not Grade.SAFE:
            yield Step.GAMBLE if grade is Grade.GAMBLE else Step.NEEDLESS
        elif any(isinstance(event, Shot) for event in turn.events):
            yield Step.SHOT
        elif sensed is None or sensed.cave in seen:
            yield Step.BACK
        else:
            yield Step.WARNED if sensed.warnings else Step.QUIET
        if sensed:
            seen.add(sensed.cave)


def _story(count: Counter[Step]) -> str:
    warned, back, risks = count[Step.WARNED], count[Step.BACK], count[Step.GAMBLE] + count[Step.NEEDLESS]
    return sentences(
        ngettext("Danger was close in {count} cave.", "Danger was close in {count} caves.", warned) if warned else "",
        ngettext("{count} step was retraced.", "{count} steps were retraced.", back) if back else "",
        ngettext("{count} step was left to luck.", "{count} steps were left to luck.", risks) if risks else "",
        _("Nothing was left to luck.") if count and not risks else "",
    )
