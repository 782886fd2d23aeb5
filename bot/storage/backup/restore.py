"""Puts a backup in a database's place, keeps what was there, and deletes again what people have deleted since."""

import sqlite3
from contextlib import closing, nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path

from bot.storage import migrate
from bot.storage.backends.connections import connected, exclusive_lock, explain_errors
from bot.storage.backends.locations import Location, Server, backup_path, with_ending
from bot.storage.backends.snapshots import Snapshot, open_snapshot
from bot.storage.backup import carried_deletions, health
from bot.storage.backup.carried_deletions import Carried, Forget, History, read_history
from bot.storage.backup.files import back_up, copy_file, rename_durably, staged_copy
from bot.storage.backup.rows import Progress, copy, drop_tables, format_of, no_progress
from bot.storage.database import CannotOpen


async def restore_backup(
    file: Path, target: Location, forget: Forget, progress: Progress = no_progress
) -> tuple[str | None, Carried]:
    """Restore a backup. Return where the replaced data was put, if there was any, and the deletions carried over."""
    if file.resolve() == target:
        raise CannotOpen(f"{file} is the database itself. Give a file that `lamplighter backup` made.")
    async with open_snapshot(file) as backup:
        await format_of(backup)
        if damage := await health.damage(backup):
            raise CannotOpen(f"{file} is damaged, so nothing was restored: {damage[0]}. Try an older backup.")
        label = f"replaced-{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}"
        async with exclusive_lock(target):
            with explain_errors(target):
                carried = carried_deletions.compare(await _history_of(target), await read_history(backup))
                if isinstance(target, Server):
                    return await _replace_tables(backup, target, label, carried, forget, progress), carried
                return await _replace_file(backup, target, label, carried, forget), carried


async def _history_of(target: Location) -> History | None:
    """Return the records of deletions in the database that is to be replaced, or None if it has none to read."""
    # A file may be missing or damaged. A server's fault may pass, and is no reason to go on without its deletions.
    with suppress(CannotOpen) if isinstance(target, Path) else nullcontext():
        async with open_snapshot(target) as old:
            return await read_history(old)
    return None


async def _replace_file(backup: Snapshot, path: Path, label: str, carried: Carried, forget: Forget) -> str | None:
    """Replace a SQLite file, and keep the old one byte for byte, because it may be too damaged or too new to read."""
    applied = await format_of(backup)
    kept = backup_path(path, label) if path.exists() or with_ending(path, "-wal").exists() else None
    async with staged_copy(backup, path) as staged:
        if carried.changes_backup:
            async with connected(staged) as db:
                async with db.transaction() as tx:
                    await carried_deletions.apply(tx, carried, applied, forget)
                await db.vacuum()
        if path.exists():
            _checkpoint(path)
        for ending in ("-wal", "-journal", ""):  # the file last, since it is not whole without its log
            if kept and with_ending(path, ending).exists():
                await copy_file(with_ending(path, ending), with_ending(kept, ending))
        for ending in ("-wal", "-shm", "-journal"):  # or SQLite would replay the old file's log over the new
            with_ending(path, ending).unlink(missing_ok=True)
        await rename_durably(staged, path)
    return str(kept) if kept else None


def _checkpoint(path: Path) -> None:
    """Move a killed bot's last turns from the log into the file. This fails while anyone else has the file open."""
    with closing(sqlite3.connect(path, timeout=1)) as old:
        try:
            old.execute("PRAGMA journal_mode = DELETE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise


async def _replace_tables(
    backup: Snapshot, server: Server, label: str, carried: Carried, forget: Forget, progress: Progress
) -> str | None:
    async with open_snapshot(server) as old:
        tables = await old.tables()
        try:
            applied = await migrate.applied(old)
            readable = not await health.damage(old)
        except migrate.NewerSchema:
            readable = False
    kept = None
    if tables and readable:
        kept = backup_path(server, label)
        await back_up(server, kept, progress)
    async with connected(server) as db, db.transaction() as tx:
        if readable:
            await drop_tables(tx, applied)
        else:  # what cannot be copied can still be moved aside
            aside = label.replace("-", "_")
            moves = [f'ALTER TABLE "{table}" SET SCHEMA {aside};' for table in tables]
            await tx.run_script("\n".join([f"CREATE SCHEMA {aside};", *moves]))
        await copy(backup, tx, progress)
        if carried.changes_backup:
            await carried_deletions.apply(tx, carried, await format_of(backup), forget)
    return (str(kept) if kept else None) if readable else f"the schema {aside}"
