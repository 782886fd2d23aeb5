"""Defines the daily hunt's leaderboards."""

from bot.engine import N_, Board, _, ngettext
from bot.features.leaderboard.rankings import Entry, Ranking, Scope, summed
from bot.features.leaderboard.tables import standings
from bot.storage.tables import totals


async def _wins_today(scope: Scope, since: int) -> list[Entry]:
    rows = await standings.daily_wins(scope.db, scope.guild_id, scope.today, since)
    return [Entry(player_id, name, tuple(how)) for player_id, name, *how in rows]


def _win_in_words(win: tuple[int, int, int]) -> str:
    lucky, actions, par = win
    figure = ngettext("{count} action, par {par}", "{count} actions, par {par}", actions, par=par)
    return _("{result}, lucky", result=figure) if lucky else figure


async def _streaks(scope: Scope, since: int) -> list[Entry]:
    return [Entry(*row) for row in await standings.streaks(scope.db, scope.guild_id, scope.today, since)]


def days_in_words(days: int) -> str:
    return ngettext("{count} day", "{count} days", days)


TODAY = Ranking(key="today", title=N_("Today’s hunt"), read=_wins_today, figure=_win_in_words)
RANKINGS = (
    TODAY,
    Ranking(key="streaks", title=N_("Streaks"), read=_streaks, figure=days_in_words),
    summed(Board(key="daily", title=N_("Daily hunts won")), standings.Summed(totals.DAILY)),
)
