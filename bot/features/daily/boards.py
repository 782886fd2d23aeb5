"""Defines the leaderboards of the daily hunt and the daily siege."""

from collections import defaultdict
from heapq import nlargest

from msgspec.structs import replace

from bot.engine import N_, Board, _, ngettext
from bot.features.leaderboard.rankings import Entry, Ranking, Scope, summed
from bot.features.leaderboard.tables import standings
from bot.storage.tables import totals
from bot.storage.tables.results import HUNT, SIEGE

SEASON_HUNTS = 12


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


def hunt_points(lucky: int, actions: int, par: int) -> int:
    """Return what a win counts toward a season: 10 at par, 1 more or less for each action, and half if it was lucky."""
    points = min(max(10 + par - actions, 4), 15)
    return points // 2 if lucky else points


async def _season(scope: Scope, since: int) -> list[Entry]:
    """Return each player's points from their best hunts of a month, so that playing well beats playing every day."""
    points = defaultdict(list)
    for player_id, name, lucky, actions, par in await standings.month_of_wins(
        scope.db, scope.guild_id, scope.period, since
    ):
        points[player_id, name].append(hunt_points(lucky, actions, par or actions))
    entries = (Entry(*player, sum(nlargest(SEASON_HUNTS, each))) for player, each in points.items())
    return sorted(entries, key=lambda entry: -entry.value)


async def _sieges_today(scope: Scope, since: int) -> list[Entry]:
    rows = await standings.daily_sieges(scope.db, scope.guild_id, scope.today, since)
    return [
        Entry(player_id, name, (True, actions) if outcome == "won" else (False, score))
        for player_id, name, outcome, score, actions in rows
    ]


def siege_in_words(result: tuple[bool, int]) -> str:
    """Return a siege's result in words, given whether it was won, and then its actions or else its zombies."""
    won, count = result
    if won:
        return ngettext("won in {count} action", "won in {count} actions", count)
    return ngettext("{count} zombie", "{count} zombies", count)


TODAY = Ranking(key="today", title=N_("Today’s hunt"), read=_wins_today, figure=_win_in_words, needs=("daily", HUNT))
TODAYS_SIEGE = Ranking(
    key="siege", title=N_("Today’s siege"), read=_sieges_today, figure=siege_in_words, needs=("daily", SIEGE)
)
STREAKS = Ranking(key="streaks", title=N_("Streaks"), read=_streaks, figure=days_in_words, needs=TODAY.needs)
SEASON = Ranking(
    key="daily",
    title=N_("Daily hunt"),
    read=_season,
    figure=lambda points: ngettext("{count} point", "{count} points", points),
    summed=standings.Summed(totals.DAILY),
    rule=N_("your 12 best wins: 10 points at par, 1 more or less for each action, and half for a lucky one"),
)
RANKINGS = (
    TODAY,
    STREAKS,
    replace(
        summed(Board(key="daily", title=N_("Daily hunts won")), standings.Summed(totals.DAILY)),
        season=SEASON,
        needs=TODAY.needs,
    ),
    TODAYS_SIEGE,
)
