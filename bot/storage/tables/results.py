"""How games ended, and the records and rankings that follow."""

from collections.abc import Sequence

from msgspec import Struct, structs

from bot.storage.database import Connection, Write, columns_of, upsert


class Result(Struct, frozen=True, kw_only=True, array_like=True):
    save_id: int
    player_id: int
    player_name: str
    guild_id: int | None
    game: str
    mode: str
    outcome: str
    score: int
    actions: int
    ranked: int
    daily: str | None
    par: int | None
    lucky: int
    ended_at: int


class Totals(Struct, frozen=True):
    """One player's results in one mode of one game."""

    game: str
    mode: str
    played: int
    won: int
    highest: int
    lowest_win: int | None


class DailyWin(Struct, frozen=True):
    """A ranked win of a daily hunt."""

    player_id: int
    name: str
    lucky: int
    actions: int
    par: int


# A hunt is on the board of each server where its player has used /daily.
_DAILY_WINS = (
    "FROM hunters JOIN results ON results.player_id = hunters.player_id"
    " WHERE hunters.guild_id = ? AND daily IS NOT NULL AND ranked = 1 AND outcome = 'won'"
)
_PUT = upsert("results", columns_of(Result))


def put(result: Result) -> Write:
    return Write(_PUT, structs.astuple(result))


async def totals_by_game(db: Connection, player_id: int) -> list[Totals]:
    rows = await db.query(
        "SELECT game, mode, count(*), count(*) FILTER (WHERE outcome = 'won'), max(score),"
        " min(score) FILTER (WHERE outcome = 'won')"
        " FROM results WHERE player_id = ? GROUP BY game, mode",
        player_id,
    )
    return [Totals(*row) for row in rows]


async def days_won(db: Connection, player_id: int) -> list[str]:
    sql = "SELECT daily FROM results WHERE player_id = ? AND daily IS NOT NULL AND ranked = 1 AND outcome = 'won'"
    return [day for (day,) in await db.query(sql, player_id)]


async def daily_wins(db: Connection, guild_id: int, day: str) -> list[DailyWin]:
    """Best first: clean before lucky, then by actions, then by who finished first."""
    rows = await db.query(
        f"SELECT hunters.player_id, name, lucky, actions, par {_DAILY_WINS} AND daily = ?"
        " ORDER BY lucky, actions, ended_at, save_id",
        guild_id, day,
    )  # fmt: skip
    return [DailyWin(*row) for row in rows]


async def days_won_in(db: Connection, guild_id: int, active_since: str) -> Sequence[tuple[int, str, str]]:
    """Player, name and day of each hunt won by those who have won one since this day."""
    rows = await db.query(
        f"SELECT hunters.player_id, name, daily {_DAILY_WINS} AND EXISTS (SELECT 1 FROM results AS recent"
        " WHERE recent.player_id = hunters.player_id AND recent.daily >= ?)",
        guild_id, active_since,
    )  # fmt: skip
    return [(player_id, name, day) for player_id, name, day in rows]


async def totals(
    db: Connection, guild_id: int, game: str, modes: Sequence[str], *, of_wins: bool
) -> Sequence[tuple[int, str, int]]:
    """Player, latest name, and their ranked wins or else their summed scores. The highest come first."""
    total = "count(*) FILTER (WHERE outcome = 'won')" if of_wins else "CAST(sum(score) AS BIGINT)"
    rows = await db.query(
        "SELECT totals.player_id, player_name, total FROM ("
        f"  SELECT player_id, {total} AS total, max(save_id) AS latest FROM results"
        f"  WHERE guild_id = ? AND game = ? AND ranked = 1 AND mode IN ({', '.join('?' * len(modes))})"
        "   GROUP BY player_id"
        ") AS totals JOIN results ON results.save_id = latest WHERE total > 0 ORDER BY total DESC, latest",
        guild_id, game, *modes,
    )  # fmt: skip
    return [(player_id, name, figure) for player_id, name, figure in rows]
