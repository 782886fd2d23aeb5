"""Defines `lamplighter backup`, `restore` and `transfer`."""

import asyncio
import sys
from pathlib import Path

import click

from bot.cli.common import PATH, Failure
from bot.engine import counted
from bot.features.privacy.tables import privacy
from bot.ops.config import load_settings
from bot.storage.backends.connections import explain_errors
from bot.storage.backends.locations import Location, locate, with_ending
from bot.storage.backup.files import back_up
from bot.storage.backup.restore import restore_backup
from bot.storage.backup.transfer import transfer_all


@click.command()
@click.argument("file", type=PATH)
def backup(file: Path) -> None:
    """Copy the database, while people play."""
    location = locate(load_settings().database_url)
    with explain_errors(file):
        _require_unused(file, location)
    asyncio.run(back_up(location, file, _show_progress))
    print(f"Backed up {location} to {file} ({file.stat().st_size / 1024:,.0f} KiB).")


@click.command()
@click.argument("file", type=PATH)
def restore(file: Path) -> None:
    """Put a backup in the database's place."""
    location = locate(load_settings().database_url)
    kept, carried = asyncio.run(restore_backup(file, location, privacy.forget, _show_progress))
    print(f"Restored {location} from {file}.")
    if kept:
        print(f"What it replaced is kept in {kept}.")
    if carried.records:
        print(f"Carried over {counted(len(carried.records), 'deletion')} that people made after the backup.")
    if carried.gap:
        print(f"Data that people deleted after the backup may be back: {carried.gap}.")
    elif not carried.records:
        print("The replaced database has no record of a deletion after the backup, so none was carried over.")


@click.command()
@click.argument("from_url")
@click.argument("to_url")
def transfer(from_url: str, to_url: str) -> None:
    """Move everything between SQLite and PostgreSQL."""
    source, target = locate(from_url), locate(to_url)
    counts = asyncio.run(transfer_all(source, target, _show_progress))
    for table, rows in counts.items():
        print(f"{rows:>12,}  {table}")
    print(f"Copied {sum(counts.values()):,} rows to {target}, and verified every one. {source} is unchanged.")
    print("Set DATABASE_URL to the new database, and start the bot.")


def _show_progress(stage: str, done: int, total: int) -> None:
    """Print one line for each stage of a copy, which in a terminal counts up."""
    if done == total or sys.stderr.isatty():
        print(
            f"{stage}: {done:,} of {total:,} rows ({done / total:.0%})",
            end="\n" if done == total else "\r",
            file=sys.stderr,
        )


def _require_unused(file: Path, location: Location) -> None:
    if file.is_dir():
        raise Failure(f"{file} is a folder. Name a new file, such as {file / 'backup.db'}.")
    if file.exists() or file.is_symlink():
        raise Failure(f"{file} already exists, and was left alone. Choose another name, or delete it first.")
    endings = ("-wal", "-shm", "-journal")
    if isinstance(location, Path) and file.resolve() in [with_ending(location, ending) for ending in endings]:
        raise Failure(f"The database itself uses the name {file}. Choose another.")
