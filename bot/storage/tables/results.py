"""Stores how each solo game ended."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct, structs

from bot.storage.database import Connection, Write, columns_of, upsert
from bot.storage.tables.sanctions import NOT_STRUCK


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
    map_name: str = ""  # empty if it is another server's, or not known
    aided: int = 0

    @property
    def is_daily_win(self) -> bool:
        """Return whether this is a ranked win of a daily hunt, which is what streaks and seasons count."""
        return bool(self.daily and self.ranked) and (self.game, self.outcome) == (HUNT, "won")


_FINISHED = "outcome IN ('won', 'lost')"
HUNT, SIEGE = "wumpus", "pvz"  # the games that have a daily
DAILY_WIN = f"daily IS NOT NULL AND results.game = '{HUNT}' AND ranked = 1 AND outcome = 'won'"  # of a hunt
DAILY_SIEGE = f"daily IS NOT NULL AND results.game = '{SIEGE}' AND ranked = 1 AND {_FINISHED}"
_PUT = upsert("results", columns_of(Result))


def put(result: Result) -> Write:
    return Write(_PUT, structs.astuple(result))


async def find(db: Connection, save_id: int) -> Result | None:
    return next(iter(await _where(db, "save_id = ?", save_id)), None)


async def unaided(db: Connection, player_id: int) -> Sequence[Result]:
    """Return a player's results without a hint, a cheat or a chosen seed, the earliest first."""
    return await _where(db, "player_id = ? AND aided = 0 ORDER BY save_id", player_id)


async def on_boards(db: Connection, guild_id: int, player_id: int, most: int) -> Sequence[Result]:
    """Return a player's latest results that may be on a board of this server."""
    counts = f"(guild_id = ? AND aided = 0 AND daily IS NULL OR {DAILY_WIN} OR {DAILY_SIEGE})"
    sql = f"player_id = ? AND {counts} AND {NOT_STRUCK} ORDER BY save_id DESC LIMIT ?"
    return await _where(db, sql, player_id, guild_id, guild_id, most)


async def has_any(db: Connection, player_id: int, game: str, mode: str, *, finished: bool) -> bool:
    sql = f"SELECT 1 FROM results WHERE player_id = ? AND game = ? AND mode = ? AND {_FINISHED if finished else 'true'}"
    return bool(await db.query(f"{sql} LIMIT 1", player_id, game, mode))


class Best(Struct, frozen=True):
    """Sums up a player's unaided games of one kind on one map."""

    game: str
    mode: str
    map_name: str
    daily: int
    won: int
    highest: int
    lowest_win: int | None


async def bests(db: Connection, player_id: int, but_for: int = 0) -> Sequence[Best]:
    """Return the sums of a player's unaided games, leaving out the save `but_for`."""
    rows = await db.query(
        "SELECT game, mode, map_name, CASE WHEN daily IS NULL THEN 0 ELSE 1 END,"
        " count(*) FILTER (WHERE outcome = 'won'), max(score), min(score) FILTER (WHERE outcome = 'won')"
        " FROM results WHERE player_id = ? AND aided = 0 AND save_id <> ? GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4",
        player_id, but_for,
    )  # fmt: skip
    return [Best(*row) for row in rows]


async def maps_finished(db: Connection, player_id: int, game: str) -> set[str]:
    sql = (
        "SELECT DISTINCT map_name FROM results WHERE player_id = ? AND game = ? AND outcome IN ('won', 'lost', 'ended')"
    )
    return {name for (name,) in await db.query(sql, player_id, game)}


async def days_won(db: Connection, player_id: int) -> list[str]:
    return [
        day for (day,) in await db.query(f"SELECT daily FROM results WHERE player_id = ? AND {DAILY_WIN}", player_id)
    ]


async def daily_place(db: Connection, win: Result) -> tuple[int, int]:
    """Return the place of a ranked daily win among those of all the bot's players, and how many there are."""
    [(ahead, count)] = await db.query(
        "SELECT count(*) FILTER (WHERE (lucky, actions) < (?, ?)), count(*) FROM results"
        f" WHERE daily = ? AND {DAILY_WIN}",
        win.lucky, win.actions, win.daily,
    )  # fmt: skip
    return ahead + 1, count


async def _where(db: Connection, condition: str, *values: object) -> list[Result]:
    rows = await db.query(f"SELECT {', '.join(Result.__struct_fields__)} FROM results WHERE {condition}", *values)
    return msgspec.convert([tuple(row) for row in rows], list[Result])
