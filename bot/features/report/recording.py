"""Records what a report will need, in each turn's own commit. The same rows say who has had their one attempt."""

from contextlib import suppress

from msgspec.structs import replace

from bot.content.maps import STORY, MapChoice
from bot.engine import N_, AnyGame, Refused, _, shortened
from bot.features.library.manage import may_manage
from bot.features.report.tables import reports
from bot.host.request import Caller, Request
from bot.host.session import GameUnavailable, PendingTurn, load_session
from bot.storage.database import Write
from bot.storage.tables import saves
from bot.storage.tables.saves import DamagedSave, Save

_NOTICE = N_("This server’s managers can see your name, score, progress and answers in this game.")
_STORY_NOTICE = N_(
    "Members here can see that you have played this story. Its managers can see how far you got, your choices, and "
    "the commands that it did not understand."
)


def is_reported(game: AnyGame) -> bool:
    return game.implements("answers")


def notice_for(game: AnyGame, save: Save) -> str:
    """Return what a player is told at the start of a game that goes into a report, or "" if it goes into none."""
    if game.about.name == STORY:
        return "" if save.map_guild_id is None else _(_STORY_NOTICE)  # our own tale has no author here to report to
    return _(_NOTICE) if is_reported(game) else ""


async def require_attempt_left(request: Request, game: AnyGame, where: MapChoice) -> str:
    """Raise `Refused` if the caller has had their one attempt. Return what to tell them if they begin it now, or ""."""
    guild = request.caller.guild
    if guild is None or not await _is_held_to_one_attempt(request, game, where):
        return ""
    if await reports.has_played(request.db, guild, where.name, request.caller.id):
        raise Refused(_("{map} allows one attempt, and you have had yours. /saves has your games.", map=where.name))
    return _("You have one attempt at this. You can stop, and go on with it later.")


async def require_party_allowed(request: Request, game: AnyGame, where: MapChoice) -> None:
    """Raise `Refused` if a party would let the caller try out something that allows one attempt."""
    if await _is_held_to_one_attempt(request, game, where):
        raise Refused(_("{map} allows one attempt, so only a manager can open a party on it.", map=where.name))


async def _is_held_to_one_attempt(request: Request, game: AnyGame, where: MapChoice) -> bool:
    content = await request.services.contents.get(where.world_hash)
    return not may_manage(request) and isinstance(content, game.content_type) and game.has_one_attempt(content)


async def require_deletable(request: Request, save_id: int) -> None:
    """Raise `Refused` for a game that is somebody's one attempt, since deleting it would give them another."""
    with suppress(DamagedSave, GameUnavailable):
        save = await saves.find(request.db, save_id)
        if save and save.player_id == request.caller.id and await reports.is_reported(request.db, save_id):
            session = await load_session(request.services.contents, save)
            if session.game.has_one_attempt(session.content):
                raise Refused(_("That game is your one attempt, so it stays. /privacy delete removes all your data."))


def enrolment(caller: Caller, game: AnyGame, save: Save) -> tuple[Write, ...]:
    """Return the rows that put a new game into its server's report. Whoever commits them must show `notice_for`."""
    if caller.guild is None or caller.in_terminal or not notice_for(game, save):
        return ()
    player_id, name = (save.id, "") if save.is_shared else (caller.id, caller.name)
    return (reports.add_game(reports.ReportedGame(save.id, caller.guild, save.map_name, player_id, name)),)


async def record_turn(request: Request, turn: PendingTurn) -> PendingTurn:
    """Add a new solo game to its server's report, and add each answer that a turn gives."""
    game, save = turn.session.game, turn.session.save
    if save.revision == 0 and save.player_id and (writes := enrolment(request.caller, game, save)):
        return replace(turn.with_writes(*writes), happened=(*turn.happened, notice_for(game, save)))
    for answer in game.answers(turn.session.content, turn.events):
        if not answer.question and turn.action:
            answer = replace(answer, given=shortened(turn.action.words, 100))
        turn = turn.with_writes(reports.put_answer(save.id, save.turn, request.caller.id, answer))
    return turn
