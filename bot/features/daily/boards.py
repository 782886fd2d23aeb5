"""The daily hunt's leaderboards."""

from collections import defaultdict
from datetime import date

from bot.engine import N_, _, ngettext
from bot.features.daily.streaks import DAY, streak
from bot.features.leaderboard.boards import Entry, Ranking
from bot.storage.database import Connection
from bot.storage.tables import results


async def wins_on(db: Connection, guild: int, day: date) -> list[Entry]:
    entries = []
    for win in await results.daily_wins(db, guild, day.isoformat()):
        figure = ngettext("{count} action, par {par}", "{count} actions, par {par}", win.actions, par=win.par)
        figure = _("{result}, lucky", result=figure) if win.lucky else figure
        entries.append(Entry(win.player_id, win.name, (win.lucky, win.actions), figure))
    return entries


async def _streaks(db: Connection, guild: int, today: date) -> list[Entry]:
    days = defaultdict(list)
    for player_id, name, day in await results.days_won_in(db, guild, (today - 2 * DAY).isoformat()):
        days[player_id, name].append(day)
    lengths = sorted(((streak(won, today), who) for who, won in days.items()), key=lambda each: -each[0])
    return [Entry(*who, length, ngettext("{count} day", "{count} days", length)) for length, who in lengths if length]


RANKINGS = {"today": Ranking(N_("Today’s hunt"), wins_on), "streaks": Ranking(N_("Streaks"), _streaks)}
