"""Turns Things on and off, and answers its menus. A game works out what is in reach only when someone asks."""

import logging

from msgspec.structs import replace

from bot.engine import Action, Aside, Refused, _
from bot.features.tools.call import ToolCall
from bot.host.card import Outcome
from bot.host.request import Request, Services
from bot.host.session import GameSession
from bot.host.suggestions import Suggestion, among
from bot.host.turn import require_playing
from bot.storage.tables import players
from bot.workers.jobs import Busy, JobFailed, Limits

log = logging.getLogger(__name__)

ON, OFF = Action("things"), Action("things", "off")
_LIMITS = Limits(seconds=5, wait=5, optional=True, caches=True)


async def use_things(call: ToolCall) -> Outcome:
    """Turn Things on or off for all of a player's games, or show one of its menus."""
    request, session, action = call.request, call.session, Action(ON.verb, call.words)
    require_things(session)
    if action in (ON, OFF):
        await request.services.commit(players.put(request.caller.id, "things_on", int(action == ON)))
        return Outcome(session=session, things_on=action == ON)
    with request.deadline.paused():
        seen = await surveyed(request.services, request.caller.owner, session)
    aside = session.game.interpret(seen.content, seen.state, action)
    assert isinstance(aside, Aside)
    return Outcome.of_aside(session, aside)


def require_things(session: GameSession) -> None:
    require_playing(session)
    if not session.game.has_things(session.content):
        raise Refused(_("This game has no menu of things."))


async def with_things(request: Request, outcome: Outcome) -> Outcome:
    """Return an outcome whose scene has the things in reach, if the player has Things on."""
    is_on = bool(request.player.things_on) if outcome.things_on is None else outcome.things_on
    if not is_on or outcome.rows or not outcome.session.game.has_things(outcome.session.content):
        return outcome
    request.deadline.lift()  # the turn is on disk, so nothing may now say that it was not played
    return replace(outcome, session=await surveyed(request.services, request.caller.owner, outcome.session), scene=None)


async def suggest_lines(request: Request, session: GameSession | None, typed: str) -> list[Suggestion]:
    """Return whole commands for autocomplete. Each keystroke shares one survey, since the workers cache results."""
    if session is None or not session.playing:
        return []
    session = await surveyed(request.services, request.caller.owner, session)
    return among(session.game.suggest(session.content, session.state, typed), typed)


async def surveyed(services: Services, owner: int, session: GameSession) -> GameSession:
    """Return a session with the things in reach worked out, or as it is if that cannot be done in time."""
    game = session.game
    if not (session.playing and game.has_things(session.content)):
        return session
    try:
        state = await services.workers.run(owner, game.survey, session.content, session.state, limits=_LIMITS)
    except (Busy, JobFailed) as failure:
        log.warning("A card goes without its things: %r", failure)
        return session
    return replace(session, state=state)
