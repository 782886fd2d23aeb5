"""The daily hunt's leaderboards."""

from datetime import date

from bot.engine import N_, _, ngettext
from bot.features.leaderboard.boards import Entry, Ranking
from bot.storage.database import Connection
from bot.storage.tables import results, streaks


async def _wins_on(db: Connection, guild: int, day: date) -> list[Entry]:
    return [Entry(player_id, name, tuple(how)) for player_id, name, *how in await results.daily_wins(db, guild, day)]


def _win_in_words(win: tuple[int, int, int]) -> str:
    lucky, actions, par = win
    figure = ngettext("{count} action, par {par}", "{count} actions, par {par}", actions, par=par)
    return _("{result}, lucky", result=figure) if lucky else figure


async def _streaks(db: Connection, guild: int, today: date) -> list[Entry]:
    return [Entry(*row) for row in await streaks.standing(db, guild, today)]


TODAY = Ranking(N_("Today’s hunt"), _wins_on, _win_in_words)
RANKINGS = {
    "today": TODAY,
    "streaks": Ranking(N_("Streaks"), _streaks, lambda days: ngettext("{count} day", "{count} days", days)),
}
