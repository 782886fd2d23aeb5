"""Where each server wants the daily post, and which day it last had."""

from collections.abc import Sequence

from msgspec import Struct

from bot.storage.database import Connection


class DailyPost(Struct, frozen=True):
    channel_id: int | None = None
    posted_on: str = ""
    retry_at: int | None = None
    fault: str | None = None


# Takes the day twice, and then the time. A day before the one claimed is never due, so a clock may be set back.
_DUE = "channel_id IS NOT NULL AND fault IS NULL AND (posted_on < ? OR (posted_on = ? AND retry_at <= ?))"


async def find(db: Connection, guild_id: int) -> DailyPost:
    sql = f"SELECT {', '.join(DailyPost.__struct_fields__)} FROM daily_posts WHERE guild_id = ?"
    rows = await db.query(sql, guild_id)
    return DailyPost(*rows[0]) if rows else DailyPost()


async def choose(tx: Connection, guild_id: int, channel_id: int | None, fault: str | None, tomorrow: str) -> None:
    """Start afresh in this channel. A day claimed by a clock that was far ahead is forgotten."""
    await tx.query(
        "INSERT INTO daily_posts (guild_id, channel_id, fault) VALUES (?, ?, ?) ON CONFLICT (guild_id) DO UPDATE"
        " SET channel_id = excluded.channel_id, fault = excluded.fault, tries = 0,"
        " posted_on = CASE WHEN daily_posts.posted_on > ? THEN '' ELSE daily_posts.posted_on END",
        guild_id, channel_id, fault, tomorrow,
    )  # fmt: skip


async def due(db: Connection, day: str, now: int) -> Sequence[int]:
    rows = await db.query(f"SELECT guild_id FROM daily_posts WHERE {_DUE} ORDER BY guild_id", day, day, now)
    return [guild_id for (guild_id,) in rows]


async def claim(tx: Connection, guild_id: int, day: str, now: int) -> tuple[int, int] | None:
    """The channel and which try this is, for the one caller who gets to post."""
    rows = await tx.query(
        "UPDATE daily_posts SET tries = CASE WHEN posted_on = ? THEN tries + 1 ELSE 1 END, posted_on = ?,"
        f" retry_at = NULL WHERE guild_id = ? AND {_DUE} RETURNING channel_id, tries",
        day, day, guild_id, day, day, now,
    )  # fmt: skip
    return (rows[0][0], rows[0][1]) if rows else None


async def release(tx: Connection, guild_id: int, channel_id: int, retry_at: int, fault: str | None) -> None:
    """Give back a claim whose post failed. A fault does not pause a channel that was chosen since."""
    await tx.query(
        "UPDATE daily_posts SET retry_at = ?, fault = CASE WHEN channel_id = ? THEN ? ELSE fault END"
        " WHERE guild_id = ?",
        retry_at, channel_id, fault, guild_id,
    )  # fmt: skip
