"""Moving everything to an empty database, of the other kind or the same."""

from bot.storage import migrate
from bot.storage.backends.connecting import connected, explained, sole_use
from bot.storage.backends.locations import Location, Server
from bot.storage.backends.snapshots import look_at
from bot.storage.copies import schema
from bot.storage.copies.copying import Progress, copy, drop_tables, format_of, unwatched
from bot.storage.database import CannotOpen

_NOBODYS = "installation"  # a bot that was started only to try the connection has written here


async def transfer(source: Location, target: Location, progress: Progress = unwatched) -> dict[str, int]:
    """The source is only read, and the target gets all or nothing. Returns the count of rows in each table."""
    if source == target:
        raise CannotOpen("The source and the target are the same database. Give two different URLs.")
    async with look_at(source) as snapshot:  # before any lock or file is made for a mistyped URL
        await format_of(snapshot)
    async with sole_use(source), sole_use(target), look_at(source) as snapshot:
        unused = await _format_if_unused(target)
        with explained(target):
            async with connected(target) as db, db.transaction() as tx:
                await drop_tables(tx, unused)
                return await copy(snapshot, tx, progress)


async def _format_if_unused(target: Location) -> list[int]:
    if not (isinstance(target, Server) or target.exists()):
        return []
    async with look_at(target) as snapshot:
        applied = await migrate.applied(snapshot)
        for table in schema.tables(applied):
            if table.name != _NOBODYS and await snapshot.query(f"SELECT 1 FROM {table.name} LIMIT 1"):
                raise CannotOpen(
                    f"{target} already holds data, in {table.name}, and was left untouched. Transfer to a new "
                    "database, or replace this one's data with `lamplighter backup` and `lamplighter restore`."
                )
        return applied
