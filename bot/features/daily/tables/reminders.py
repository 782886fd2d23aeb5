"""Stores who has asked to be reminded of the daily hunt."""

from collections.abc import Sequence

from msgspec import Struct, structs

from bot.storage.database import Connection, Write, columns_of, upsert

_PER_READ = 200


class Reminder(Struct, frozen=True):
    player_id: int
    due_at: int
    ignored: int = 0  # how many in a row were sent with no hunt after them
    retry_at: int = 0  # when to try again, after Discord put it off


_SELECT = f"SELECT {', '.join(Reminder.__struct_fields__)} FROM reminders"
_PUT = upsert("reminders", columns_of(Reminder))


def put(reminder: Reminder) -> Write:
    return Write(_PUT, structs.astuple(reminder))


async def is_on(db: Connection, player_id: int) -> bool:
    return bool(await db.query(f"{_SELECT} WHERE player_id = ?", player_id))


async def due(db: Connection, now: int) -> Sequence[Reminder]:
    rows = await db.query(f"{_SELECT} WHERE due_at <= ? AND retry_at <= ? ORDER BY due_at LIMIT {_PER_READ}", now, now)
    return [Reminder(*row) for row in rows]


async def claim(tx: Connection, old: Reminder, new: Reminder) -> bool:
    """Replace a reminder's row if it is still `old`. This is true for only one of several callers."""
    sql = "UPDATE reminders SET due_at = ?, ignored = ?, retry_at = ? WHERE player_id = ? AND due_at = ? RETURNING 1"
    return bool(await tx.query(sql, new.due_at, new.ignored, new.retry_at, old.player_id, old.due_at))


async def delete(tx: Connection, player_id: int) -> None:
    await tx.query("DELETE FROM reminders WHERE player_id = ?", player_id)
