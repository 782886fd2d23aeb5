"""Adds the player's best result and their place to a game's last card."""

from collections.abc import Sequence

from bot.engine import N_, About, Field, _, ngettext, number
from bot.features.leaderboard import featured, rankings
from bot.features.leaderboard.rankings import Scope
from bot.host.request import Request
from bot.host.session import GameSession
from bot.storage.tables import results
from bot.storage.tables.results import Best, Result


async def best_and_place(request: Request, session: GameSession) -> list[Field]:
    result = await results.find(request.db, session.save.id)
    if result is None or not (session.game.implements("score") and session.game.about.races):
        return []
    others = await results.bests(request.db.long_reads, request.caller.id, but_for=result.save_id)
    fields = [Field(_("Your best"), _best(session.game.about, result, others))]
    if request.caller.guild and not result.daily:
        fields.append(Field(_("Place"), await _place(request, session, result)))
    return fields


def best_of(about: About, bests: Sequence[Best]) -> int | None:
    if about.low_score_leads:
        return min((best.lowest_win for best in bests if best.lowest_win is not None), default=None)
    return max((best.highest for best in bests), default=None)


def score_in_words(about: About, score: int) -> str:
    return ngettext("{count} action", "{count} actions", score) if about.low_score_leads else number(score)


def _best(about: About, result: Result, bests: Sequence[Best]) -> str:
    """Return the player's best score in words, among their games on this map or else among their daily games."""
    alike = [it for it in bests if (it.game, it.mode, it.daily) == (result.game, result.mode, bool(result.daily))]
    old = best_of(about, [it for it in alike if it.daily or it.map_name == result.map_name])
    counts = not result.aided and (result.outcome == "won" or not about.low_score_leads)
    if counts and old is None:
        return score_in_words(about, result.score)
    if old is None:
        return _("None yet")
    if counts and (result.score < old if about.low_score_leads else result.score > old):
        return _("{score}, a new best", score=score_in_words(about, result.score))
    return score_in_words(about, old)


async def _place(request: Request, session: GameSession, result: Result) -> str:
    """Return the player's place in words: on the board that this game counts for, or else on its map this month."""
    game, chosen, scope = session.game, request.settings.featured, Scope.of(request).this_month
    board = featured.ranking(request)
    is_featured = chosen and (chosen.game, chosen.mode, chosen.map_name) == (result.game, result.mode, result.map_name)
    if chosen and board and is_featured and chosen.since <= result.ended_at < chosen.until:
        entries, text = await board.entries(scope), N_("{place} of {total}, on this week’s featured game")
    elif result.map_name == game.about.default_map and (boards := rankings.of_game(request.catalog, game)):
        entries, board, text = await boards[0].entries(scope), boards[0], N_("{place} of {total} this month: {board}")
    else:
        entries = await rankings.best_games(scope, game, result.map_name, scope.span)
        text = N_("{place} of {total} this month, on this one")
    place = rankings.place_of(entries, request.caller.id)
    if place is None:
        return _("Unranked") if result.aided else _("None yet this month")
    return _(text, place=number(place), total=number(len(entries)), board=_(board.title) if board else "")
