"""Removes deleted rows from the database's files, with VACUUM."""

import secrets

from bot.storage.backends.sqlite import Sqlite
from bot.storage.database import Connection, Database, columns


async def schedule(tx: Connection, due_at: int) -> None:
    """Record that a VACUUM is due. Call it in the deletion's own transaction, so that it survives a crash."""
    await tx.query("INSERT INTO erasures (token, due_at) VALUES (?, ?)", secrets.token_hex(8), due_at)


async def overdue(db: Connection, now: int) -> bool:
    return bool(await db.query("SELECT 1 FROM erasures WHERE due_at <= ? LIMIT 1", now))


async def run_pending(db: Database) -> None:
    """Run the scheduled VACUUM, however long it takes."""
    if pending := await db.query("SELECT token FROM erasures"):
        await db.vacuum()
        async with db.transaction() as tx:
            sql = "DELETE FROM erasures WHERE token IN (SELECT token FROM batch)"
            await tx.query_batch(sql, columns(token=str), pending)


async def run_pending_if_quick(db: Database) -> bool:
    """Erase deleted rows now if that is quick, and return whether it was. Otherwise do only the cheap part."""
    if isinstance(db, Sqlite) and not await db.vacuum_is_quick():
        await db.checkpoint()
        return False
    await run_pending(db)
    return True
