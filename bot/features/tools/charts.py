"""Shows and hides a game's map."""

from typing import Any

from bot.engine import Chart, Refused, Sight, Turn, _
from bot.features.tools.call import ToolCall, Variant
from bot.host.card import Outcome
from bot.host.request import Request
from bot.host.screen import NO_PICTURE
from bot.host.session import GameSession
from bot.storage.tables import players
from bot.workers.jobs import Busy, JobFailed, Limits

_LIMITS = Limits(wait=30)


async def show_map(call: ToolCall) -> Outcome:
    """Put the map on the card, and keep it there where the kind of play allows. `map all` draws all that is known."""
    request, session = call.request, call.session
    history = await session.history(request.db)
    chart = await make_chart(request, session, history, _sight(session, call.variant))
    keeps_map = call.variant.keeps_map and not request.caller.in_terminal
    if keeps_map:
        await request.services.commit(players.put(request.caller.id, "map_open", 1))
    return Outcome(
        session=session,
        chart=chart,
        notice="" if chart else _(NO_PICTURE),
        rows=session.game.map_rows(session.content, session.state) if session.playing else (),
        map_open=keeps_map or None,
        is_whole_map=call.words == "all",
    )


async def hide_map(call: ToolCall) -> Outcome:
    await call.request.services.commit(players.put(call.request.caller.id, "map_open", 0))
    return Outcome(session=call.session, map_open=False)


def is_map_open(request: Request, outcome: Outcome) -> bool:
    """Return whether the player keeps the map open, now that the command has been carried out."""
    return bool(request.player.map_open) if outcome.map_open is None else outcome.map_open


async def open_map(request: Request, outcome: Outcome, variant: Variant) -> Chart | None:
    """Return the map for the next card, if the player keeps it open and it can be made in time."""
    session = outcome.session
    if (
        outcome.chart
        or outcome.is_cheat
        or not (is_map_open(request, outcome) and session.game.has_map(session.content))
    ):
        return None
    history = None
    async with request.best_effort():
        history = await session.history(request.db)
    try:
        return None if history is None else await make_chart(request, session, history, _sight(session, variant))
    except Refused:  # the game has no map to show yet
        return None


async def make_chart(request: Request, session: GameSession, history: list[Turn[Any]], sight: Sight) -> Chart | None:
    """Return the game's map, or None if no worker made it in time, which must not fail the command."""
    try:
        return await request.run(session.game.chart, session.content, session.state, history, sight, limits=_LIMITS)
    except (Busy, JobFailed):
        return None


def _sight(session: GameSession, variant: Variant) -> Sight:
    is_coached = variant.coaches_map and session.playing and session.save.hinted_turn is not None
    return Sight.COACHED if is_coached else Sight.KNOWN
