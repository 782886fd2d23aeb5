"""Finds out how a database stands, without creating, migrating or locking it."""

from msgspec import Struct

from bot.storage import migrate
from bot.storage.backends.locations import Location
from bot.storage.backends.snapshots import Snapshot, open_snapshot
from bot.storage.backup import schema


class Health(Struct, frozen=True):
    engine: str
    size: int  # in bytes
    format: int  # the last migration that ran, or 0
    pending: list[int]  # the migrations that the next start will run
    damage: list[str]


async def examine(location: Location) -> Health:
    """Return a database's state, even while a bot runs. Raise `CannotOpen` if it is missing, unreadable or not ours."""
    async with open_snapshot(location) as db:
        applied = await migrate.applied(db)
        return Health(
            await db.engine(), await db.size(), max(applied, default=0), migrate.pending(applied), await damage(db)
        )


async def damage(db: Snapshot) -> list[str]:
    present, expected = await db.tables(), schema.tables(await migrate.applied(db))
    return await db.damage() + [f"table {table.name} is missing" for table in expected if table.name not in present]
