"""Moves everything to an empty database, of the other kind or the same."""

from bot.storage import migrate
from bot.storage.backends.connections import connected, exclusive_lock, explain_errors
from bot.storage.backends.locations import Location, Server
from bot.storage.backends.snapshots import open_snapshot
from bot.storage.backup import schema
from bot.storage.backup.rows import Progress, copy, drop_tables, format_of, no_progress
from bot.storage.database import CannotOpen

_IGNORED_TABLE = "installation"  # a bot that was started only to try the connection has written here


async def transfer_all(source: Location, target: Location, progress: Progress = no_progress) -> dict[str, int]:
    """Copy all rows, and return how many each table has. The source is only read, and the target gets all or none."""
    if source == target:
        raise CannotOpen("The source and the target are the same database. Give two different URLs.")
    async with open_snapshot(source) as snapshot:  # before any lock or file is made for a mistyped URL
        await format_of(snapshot)
    async with exclusive_lock(source), exclusive_lock(target), open_snapshot(source) as snapshot:
        unused = await _format_if_unused(target)
        with explain_errors(target):
            async with connected(target) as db, db.transaction() as tx:
                await drop_tables(tx, unused)
                return await copy(snapshot, tx, progress)


async def _format_if_unused(target: Location) -> list[int]:
    if not (isinstance(target, Server) or target.exists()):
        return []
    async with open_snapshot(target) as snapshot:
        applied = await migrate.applied(snapshot)
        for table in schema.tables(applied):
            if table.name != _IGNORED_TABLE and await snapshot.query(f"SELECT 1 FROM {table.name} LIMIT 1"):
                raise CannotOpen(
                    f"{target} already holds data, in {table.name}, and was left untouched. Transfer to a new "
                    "database, or replace this one's data with `lamplighter backup` and `lamplighter restore`."
                )
        return applied
