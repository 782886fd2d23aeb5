"""Tells a daily siege as a row of squares for the channel, one for each fight. It names no zombie, room or perk."""

from collections.abc import Iterable, Iterator

from bot.engine import N_, Action, Button, Tone, _
from bot.features.daily.boards import siege_in_words
from bot.games.pvz.siege.narration import tell_how_near
from bot.games.pvz.siege.state import Hurt
from bot.games.pvz.state import Defeated
from bot.host.request import Request
from bot.host.screen import Delivery, Screen
from bot.host.session import GameSession, events_of
from bot.storage.tables.saves import Status

# By the most HP that the fight cost.
_FIGHTS = {0: ("🟩", N_("unhurt")), 6: ("🟨", N_("bruised")), 1000: ("🟥", N_("badly hurt"))}


async def screen(request: Request, session: GameSession) -> Screen:
    save, won = session.save, session.save.status is Status.WON
    rows = await session.last_turns(request.db, save.turn + 1)
    fights = list(_fights(event for row in rows for event in events_of(session.game, row)))
    last = {Status.WON: "🏆", Status.QUIT: "⏸️"}.get(save.status, "🥀")
    symbols = "" if request.player.plain else "".join(symbol for symbol, _meaning in fights) + last
    result = siege_in_words((won, save.turn if won else session.game.score(session.content, session.state)))
    parts = result, _("under way") if save.status is Status.QUIT else "", _("unranked") if save.aided else ""
    ending = session.game.ending(session.content, session.state)
    near = tell_how_near(session.content, session.state) if ending and not won else ""
    return Screen(
        title=_("{name}: daily siege, {date}", name=request.caller.name, date=save.daily),
        text="\n".join(filter(None, (symbols, " · ".join(filter(None, parts)), near))),
        footer="  ".join(f"{symbol} {_(meaning)}" for symbol, meaning in _FIGHTS.values() if symbol in symbols),
        tone=Tone.GOOD if won else Tone.PLAIN,
        rows=((Button(_("Play"), Action("daily.siege"), tone=Tone.GOOD),),),
        delivery=Delivery.PUBLIC,
        language=request.shared_language,
    )


def _fights(events: Iterable[object]) -> Iterator[tuple[str, str]]:
    harm = 0
    for event in events:
        if isinstance(event, Hurt):
            harm += event.blow.damage
        elif isinstance(event, Defeated):
            yield next(fight for most, fight in _FIGHTS.items() if harm <= most)
            harm = 0
