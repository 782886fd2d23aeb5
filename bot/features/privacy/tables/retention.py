"""Deletes rows that are no longer needed. A statement that could meet many rows takes one batch at a time."""

from collections.abc import Sequence

from bot.features.party.tables import parties
from bot.storage.database import Connection, Transaction

ROWS_PER_BATCH = 500
SAVES_PER_BATCH = 1000

# Saves are walked by id, because an index on when they were played would be paid for by every turn.
# CROSS JOIN makes SQLite look at the saves first.
_OLD_TURNS = (
    "SELECT save_id, number FROM saves CROSS JOIN turns WHERE save_id = saves.id AND saves.id > ? AND saves.id <= ?"
    " AND status IN ('won', 'lost', 'ended', 'closed') AND played_at < ?"
    " AND party_id IS NULL"  # a party's turns go with the party
)
_UNUSED = (
    "bundled = 0 AND NOT EXISTS (SELECT 1 FROM saves WHERE world_hash = hash)"
    " AND NOT EXISTS (SELECT 1 FROM map_versions WHERE world_hash = hash)"
)
# A result stays in its player's own record, and only leaves the server's boards.
_GUILD_BATCHES = (
    "UPDATE results SET guild_id = NULL WHERE save_id IN"
    f" (SELECT save_id FROM results WHERE guild_id = ? LIMIT {ROWS_PER_BATCH}) RETURNING 1",
    "DELETE FROM reported_games WHERE save_id IN"
    f" (SELECT save_id FROM reported_games WHERE guild_id = ? LIMIT {ROWS_PER_BATCH}) RETURNING 1",
    "DELETE FROM hunters WHERE (guild_id, player_id) IN"
    f" (SELECT guild_id, player_id FROM hunters WHERE guild_id = ? LIMIT {ROWS_PER_BATCH}) RETURNING 1",
    "DELETE FROM totals WHERE (guild_id, game, period, player_id, mode) IN (SELECT guild_id, game, period, player_id,"
    f" mode FROM totals WHERE guild_id = ? LIMIT {ROWS_PER_BATCH}) RETURNING 1",
)


async def end_of_batch(db: Connection, after: int) -> int | None:
    """Return the last id of the next batch of saves, or None if there are no more."""
    sql = f"SELECT max(id) FROM (SELECT id FROM saves WHERE id > ? ORDER BY id LIMIT {SAVES_PER_BATCH}) AS batch"
    [(last,)] = await db.query(sql, after)
    return None if last is None else int(last)


async def has_old_turns(db: Connection, after: int, last: int, ended_before: int) -> bool:
    return bool(await db.query(f"{_OLD_TURNS} LIMIT 1", after, last, ended_before))


async def prune_turns(tx: Connection, after: int, last: int, ended_before: int) -> None:
    sql = f"DELETE FROM turns WHERE (save_id, number) IN ({_OLD_TURNS} LIMIT {ROWS_PER_BATCH})"
    await tx.query(sql, after, last, ended_before)


async def unused_worlds(db: Connection) -> Sequence[str]:
    return [world_hash for (world_hash,) in await db.query(f"SELECT hash FROM worlds WHERE {_UNUSED}")]


async def drop_if_unused(tx: Connection, world_hash: str) -> None:
    await tx.query(f"DELETE FROM worlds WHERE hash = ? AND {_UNUSED}", world_hash)


async def forget_guild(tx: Transaction, guild_id: int, since: int) -> bool:
    """Remove a batch of a server's rows, and return whether more may be left. Its own row goes last.

    Nothing is removed if the bot has been in the server, or its commands used there, after `since`.
    """
    await tx.lock(guild_id)
    last_seen = "CASE WHEN joined = 1 THEN left_at ELSE used_at END"
    if not await tx.query(f"SELECT 1 FROM guilds WHERE id = ? AND {last_seen} <= ?", guild_id, since):
        return False
    for sql in _GUILD_BATCHES:
        if await tx.query(sql, guild_id):
            return True
    await parties.forget_guild(tx, guild_id)
    for table in ("maps", "daily_posts", "sanctions"):
        await tx.query(f"DELETE FROM {table} WHERE guild_id = ?", guild_id)
    await tx.query("DELETE FROM guilds WHERE id = ?", guild_id)
    return False
