"""Records what a report will need, in each turn's own commit."""

from msgspec.structs import replace

from bot.content.maps import STORY
from bot.engine import N_, AnyGame, _
from bot.features.report.tables import reports
from bot.host.request import Caller, Request
from bot.host.session import PendingTurn
from bot.storage.database import Write
from bot.storage.tables.saves import Save

_NOTICE = N_("This server’s managers can see your name, score, progress and answers in this game.")
_STORY_NOTICE = N_(
    "Members here can see that you have played this story. Its managers can see how far you got, your choices, and "
    "the commands that it did not understand."
)


def is_reported(game: AnyGame) -> bool:
    return game.implements("answers") or game.about.name == STORY


def notice_for(game: AnyGame, save: Save) -> str:
    """Return what a player is told at the start of a game that goes into a report, or "" if it goes into none."""
    if game.about.name == STORY:
        return "" if save.map_guild_id is None else _(_STORY_NOTICE)  # our own tale has no author here to report to
    return _(_NOTICE) if is_reported(game) else ""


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
        turn = turn.with_writes(reports.put_answer(save.id, save.turn, request.caller.id, answer))
    return turn
