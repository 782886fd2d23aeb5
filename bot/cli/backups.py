"""`lamplighter backup` and `lamplighter restore`."""

import argparse
import asyncio
from pathlib import Path

from bot.cli import Failure
from bot.cli.progress import progress_bars
from bot.settings import load_settings
from bot.storage.backends.connections import explain_errors
from bot.storage.backends.locations import Location, locate, with_ending
from bot.storage.backup.files import back_up
from bot.storage.backup.restore import restore_backup


def backup(args: argparse.Namespace) -> int:
    location = locate(load_settings().database_url)
    with explain_errors(args.file):
        _require_unused(args.file, location)
    with progress_bars() as progress:
        asyncio.run(back_up(location, args.file, progress))
    print(f"Backed up {location} to {args.file} ({args.file.stat().st_size / 1024:,.0f} KiB).")
    return 0


def restore(args: argparse.Namespace) -> int:
    location = locate(load_settings().database_url)
    with progress_bars() as progress:
        kept = asyncio.run(restore_backup(args.file, location, progress))
    print(f"Restored {location} from {args.file}.")
    if kept:
        print(f"What it replaced is kept in {kept}.")
    return 0


def _require_unused(file: Path, location: Location) -> None:
    if file.is_dir():
        raise Failure(f"{file} is a folder. Name a new file, such as {file / 'backup.db'}.")
    if file.exists() or file.is_symlink():
        raise Failure(f"{file} already exists, and was left alone. Choose another name, or delete it first.")
    if isinstance(location, Path) and file.resolve() in [
        with_ending(location, end) for end in ("-wal", "-shm", "-journal")
    ]:
        raise Failure(f"The database itself uses the name {file}. Choose another.")
