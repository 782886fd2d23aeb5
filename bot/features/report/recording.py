"""Records what a report will need, in each turn's own commit."""

from msgspec.structs import replace

from bot.engine import N_, AnyGame, _
from bot.features.report.tables import reports
from bot.host.request import Caller, Request
from bot.host.session import PendingTurn
from bot.storage.database import Write
from bot.storage.tables.saves import Save

NOTICE = N_("This server’s map managers can see your name, score, progress and answers in this game.")


def is_reported(game: AnyGame) -> bool:
    return game.implements("answers")


def enrolment(caller: Caller, game: AnyGame, save: Save) -> tuple[Write, ...]:
    """Return the rows that put a new game into its server's report. Whoever commits them must show `NOTICE`."""
    if caller.guild is None or caller.in_terminal or not is_reported(game):
        return ()
    player_id, name = (save.id, "") if save.is_shared else (caller.id, caller.name)
    return (reports.add_game(reports.ReportedGame(save.id, caller.guild, save.map_name, player_id, name)),)


async def record_turn(request: Request, turn: PendingTurn) -> PendingTurn:
    """Add a new solo game to its server's report, and add each answer that a turn gives."""
    game, save = turn.session.game, turn.session.save
    if save.revision == 0 and save.player_id and (writes := enrolment(request.caller, game, save)):
        return replace(turn.with_writes(*writes), happened=(*turn.happened, _(NOTICE)))
    for answer in game.answers(turn.session.content, turn.events):
        turn = turn.with_writes(reports.put_answer(save.id, save.turn, request.caller.id, answer))
    return turn
