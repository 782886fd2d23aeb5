"""Stores who has entered the daily games."""

from bot.storage.database import Connection, Write, columns, insert, upsert

_CLAIM = insert("daily_attempts", columns(day=str, mark=str))
_ENROL = upsert("hunters", columns(guild_id=int, player_id=int, name=str), keys=2)


def claim(day: str, mark: str) -> Write:
    """Return the write that uses up an attempt. Of two at once only one commits, as a player has one save a day."""
    return Write(_CLAIM, (day, mark))


async def taken(db: Connection, day: str, mark: str) -> bool:
    return bool(await db.query("SELECT 1 FROM daily_attempts WHERE day = ? AND mark = ?", day, mark))


async def forget_before(tx: Connection, day: str) -> None:
    await tx.query("DELETE FROM daily_attempts WHERE day < ?", day)


def enrol(guild_id: int, player_id: int, name: str) -> Write:
    """Put the player's daily results on this server's boards."""
    return Write(_ENROL, (guild_id, player_id, name))
