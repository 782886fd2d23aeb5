"""How games ended."""

from collections.abc import Sequence
from datetime import date

import msgspec
from msgspec import Struct, structs

from bot.storage.database import Connection, Row, Write, columns_of, upsert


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


DAILY_WIN = "daily IS NOT NULL AND ranked = 1 AND outcome = 'won'"
_PUT = upsert("results", columns_of(Result))


def put(result: Result) -> Write:
    return Write(_PUT, structs.astuple(result))


async def find(db: Connection, save_id: int) -> Result | None:
    rows = await db.query(f"SELECT {', '.join(Result.__struct_fields__)} FROM results WHERE save_id = ?", save_id)
    return msgspec.convert(tuple(rows[0]), Result) if rows else None


async def days_won(db: Connection, player_id: int) -> list[str]:
    return [
        day for (day,) in await db.query(f"SELECT daily FROM results WHERE player_id = ? AND {DAILY_WIN}", player_id)
    ]


async def daily_wins(db: Connection, guild_id: int, day: date) -> Sequence[Row]:
    """Player, name, luck, actions and par. Best first: clean before lucky, then by actions, then the earliest.

    A hunt is on the board of each server where its player has used /daily.
    """
    return await db.query(
        "SELECT hunters.player_id, name, lucky, actions, par FROM hunters CROSS JOIN results"
        f" WHERE hunters.guild_id = ? AND results.player_id = hunters.player_id AND daily = ? AND {DAILY_WIN}"
        " ORDER BY lucky, actions, ended_at, save_id",
        guild_id, day.isoformat(),
    )  # fmt: skip
