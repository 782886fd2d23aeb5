"""Who has entered the daily hunt."""

from bot.storage.database import Connection


async def claim(tx: Connection, day: str, mark: str) -> bool:
    """False if this attempt was already taken."""
    sql = "INSERT INTO daily_attempts (day, mark) VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING day"
    return bool(await tx.query(sql, day, mark))


async def taken(db: Connection, day: str, mark: str) -> bool:
    return bool(await db.query("SELECT 1 FROM daily_attempts WHERE day = ? AND mark = ?", day, mark))


async def forget_before(tx: Connection, day: str) -> None:
    await tx.query("DELETE FROM daily_attempts WHERE day < ?", day)


async def enrol(tx: Connection, guild_id: int, player_id: int, name: str) -> None:
    """Put the player's daily results on this server's boards."""
    await tx.query(
        "INSERT INTO hunters (guild_id, player_id, name) VALUES (?, ?, ?)"
        " ON CONFLICT (guild_id, player_id) DO UPDATE SET name = excluded.name WHERE hunters.name <> excluded.name",
        guild_id, player_id, name,
    )  # fmt: skip
