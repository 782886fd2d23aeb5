"""Clearing deleted rows out of the database's files. The debt is stored with the deletion, so no crash forgets it."""

import secrets

from bot.storage.backends.sqlite import Sqlite
from bot.storage.database import Connection, Database, columns


async def owe(tx: Connection, due_at: int) -> None:
    await tx.query("INSERT INTO erasures (token, due_at) VALUES (?, ?)", secrets.token_hex(8), due_at)


async def overdue(db: Connection, now: int) -> bool:
    return bool(await db.query("SELECT 1 FROM erasures WHERE due_at <= ? LIMIT 1", now))


async def settle(db: Database) -> None:
    """Erase all that is owed, however long it takes."""
    if owed := await db.query("SELECT token FROM erasures"):
        await db.erase_traces()
        async with db.transaction() as tx:
            sql = "DELETE FROM erasures WHERE token IN (SELECT token FROM batch)"
            await tx.query_batch(sql, columns(token=str), owed)


async def settle_if_quick(db: Database) -> bool:
    """Whether all is erased. If not, the cheap part is done, and the rest waits until it is due."""
    if isinstance(db, Sqlite) and not await db.rebuilds_quickly():
        await db.empty_log()
        return False
    await settle(db)
    return True
