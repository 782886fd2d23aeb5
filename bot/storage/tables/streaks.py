"""Stores runs of daily hunts won. Each ranked win updates its player's row, so that no board need read the wins."""

from collections.abc import Iterable
from datetime import date, timedelta
from functools import reduce

import msgspec
from msgspec import Struct

from bot.storage.database import Connection, Write, columns_of, upsert
from bot.storage.tables import results

DAY, WEEK = timedelta(days=1), timedelta(days=7)
_WINS_PER_PAGE = 20_000


class Streak(Struct, frozen=True, array_like=True):
    """Holds one player's streak. One missed day in any seven is forgiven, and a day is not missed until it is over."""

    player_id: int
    length: int = 0
    longest: int = 0
    since: date = date.min
    last_won: date = date.min
    forgiven: date = date.min  # the last missed day
    stands_until: date = date.min

    def on(self, today: date) -> int:
        return self.length if today <= self.stands_until else 0

    def after_win(self, day: date) -> "Streak":
        """Return the streak after a win on `day`, which must be later than the last win."""
        length, since, forgiven = 1, day, date.min
        if self.on(day):
            length, since = self.length + 1, self.since
            forgiven = self.forgiven if day - self.last_won == DAY else day - DAY
        may_miss = day + DAY - forgiven >= WEEK
        stands_until = day + (2 if may_miss else 1) * DAY
        return Streak(self.player_id, length, max(length, self.longest), since, day, forgiven, stands_until)


_PUT = upsert("streaks", columns_of(Streak))


def from_wins(player_id: int, days: Iterable[str]) -> Streak:
    return reduce(Streak.after_win, map(date.fromisoformat, sorted(set(days))), Streak(player_id))


def put(streak: Streak) -> Write:
    return Write(_PUT, msgspec.to_builtins(streak))


async def find(db: Connection, player_id: int) -> Streak:
    rows = await db.query(f"SELECT {', '.join(Streak.__struct_fields__)} FROM streaks WHERE player_id = ?", player_id)
    return msgspec.convert(tuple(rows[0]), Streak) if rows else Streak(player_id)


async def fill(tx: Connection) -> None:
    """Work every streak out from the results."""
    streak, after = Streak(0), (0, "")
    while page := await tx.query(
        f"SELECT DISTINCT player_id, daily FROM results WHERE (player_id, daily) > (?, ?) AND {results.DAILY_WIN}"
        f" ORDER BY player_id, daily LIMIT {_WINS_PER_PAGE}",
        *after,
    ):
        changed = {}
        for player_id, day in page:
            streak = streak if streak.player_id == player_id else Streak(player_id)
            streak = changed[player_id] = streak.after_win(date.fromisoformat(day))
        await tx.query_batch(_PUT.sql, _PUT.columns, [put(each).row for each in changed.values()])
        after = page[-1][0], page[-1][1]
