"""Stores where each server wants the daily post, and which day's it last had."""

from collections.abc import Sequence

from msgspec import Struct

from bot.storage.database import Connection, Statement, Write, columns
from bot.storage.tables.guilds import GuildSettings, decode_settings


class DailyPost(Struct, frozen=True):
    channel_id: int | None = None
    posted_on: str = ""
    retry_at: int | None = None
    fault: str | None = None
    message_id: int | None = None  # of the post of `posted_on`, while it can be edited

    def is_due(self, day: str, now: int) -> bool:
        return self.posted_on < day or (self.posted_on == day and self.retry_at is not None and self.retry_at <= now)


_NAMES = ", ".join(DailyPost.__struct_fields__)
# Takes the day twice, and then the time. A day before the one claimed is never due, so a clock may be set back.
_DUE = "channel_id IS NOT NULL AND fault IS NULL AND (posted_on < ? OR (posted_on = ? AND retry_at <= ?))"
_STALE = "UPDATE daily_posts SET stale = 1 WHERE stale = 0 AND guild_id IN "
_HUNTED = Statement(
    f"{_STALE} (SELECT guild_id FROM batch CROSS JOIN hunters WHERE player_id = batch.id)", columns(id=int)
)
_MODERATED = Statement(f"{_STALE} (SELECT id FROM batch)", columns(id=int))


async def find(db: Connection, guild_id: int) -> DailyPost:
    rows = await db.query(f"SELECT {_NAMES} FROM daily_posts WHERE guild_id = ?", guild_id)
    return DailyPost(*rows[0]) if rows else DailyPost()


async def choose(tx: Connection, guild_id: int, channel_id: int | None, fault: str | None, tomorrow: str) -> None:
    """Start afresh in this channel. A day claimed by a clock that was far ahead is forgotten."""
    await tx.query(
        "INSERT INTO daily_posts (guild_id, channel_id, fault) VALUES (?, ?, ?) ON CONFLICT (guild_id) DO UPDATE"
        " SET channel_id = excluded.channel_id, fault = excluded.fault, tries = 0,"
        " message_id = CASE WHEN daily_posts.channel_id = excluded.channel_id THEN daily_posts.message_id END,"
        " posted_on = CASE WHEN daily_posts.posted_on > ? THEN '' ELSE daily_posts.posted_on END",
        guild_id, channel_id, fault, tomorrow,
    )  # fmt: skip


async def maybe_due(db: Connection, latest_day: str, now: int) -> Sequence[tuple[int, GuildSettings, DailyPost]]:
    """Return the posts that may be due, given that no server's date is later than `latest_day`."""
    rows = await db.query(
        f"SELECT guild_id, settings, {_NAMES} FROM daily_posts LEFT JOIN guilds ON id = guild_id WHERE {_DUE}"
        " ORDER BY guild_id",
        latest_day, latest_day, now,
    )  # fmt: skip
    return [(row[0], decode_settings(row[1]), DailyPost(*row[2:])) for row in rows]


async def claim(tx: Connection, guild_id: int, day: str, now: int, until: int) -> tuple[int, int] | None:
    """Return the channel and the number of this try, to the one caller who gets to post.

    The post is due again at `until`, unless it is marked as sent.
    """
    rows = await tx.query(
        "UPDATE daily_posts SET tries = CASE WHEN posted_on = ? THEN tries + 1 ELSE 1 END, posted_on = ?,"
        f" retry_at = ?, message_id = NULL WHERE guild_id = ? AND {_DUE} RETURNING channel_id, tries",
        day, day, until, guild_id, day, day, now,
    )  # fmt: skip
    return (rows[0][0], rows[0][1]) if rows else None


async def mark_sent(tx: Connection, guild_id: int) -> None:
    await tx.query("UPDATE daily_posts SET retry_at = NULL WHERE guild_id = ?", guild_id)


async def release(tx: Connection, guild_id: int, channel_id: int, retry_at: int, fault: str | None) -> None:
    """Give back a claim whose post failed. A fault does not pause a channel that was chosen since."""
    await tx.query(
        "UPDATE daily_posts SET retry_at = ?, fault = CASE WHEN channel_id = ? THEN ? ELSE fault END"
        " WHERE guild_id = ?",
        retry_at, channel_id, fault, guild_id,
    )  # fmt: skip


async def set_message(tx: Connection, guild_id: int, post: DailyPost) -> None:
    """Store the id of a post's message, unless the channel or the day has changed meanwhile."""
    sql = "UPDATE daily_posts SET message_id = ? WHERE guild_id = ? AND channel_id = ? AND posted_on = ?"
    await tx.query(sql, post.message_id, guild_id, post.channel_id, post.posted_on)


def stale_for_hunter(player_id: int) -> Write:
    """Return the write that has the post drawn again in each server where this player hunts."""
    return Write(_HUNTED, (player_id,))


def stale_in(guild_id: int) -> Write:
    return Write(_MODERATED, (guild_id,))


async def stale(db: Connection) -> Sequence[int]:
    rows = await db.query("SELECT guild_id FROM daily_posts WHERE stale = 1 AND message_id IS NOT NULL ORDER BY 1")
    return [guild_id for (guild_id,) in rows]


async def claim_edit(tx: Connection, guild_id: int) -> DailyPost:
    rows = await tx.query(
        f"UPDATE daily_posts SET stale = 0 WHERE guild_id = ? AND stale = 1 RETURNING {_NAMES}", guild_id
    )
    return DailyPost(*rows[0]) if rows else DailyPost()
