"""Writes a backup. Whatever the database, that is one SQLite file, which appears whole or not at all."""

import asyncio
import glob
import os
import secrets
import shutil
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from bot.storage.backends.connections import create_private, explain_errors
from bot.storage.backends.locations import WRITE_LOCK, Location, with_ending
from bot.storage.backends.snapshots import FileSnapshot, Snapshot, open_file_snapshot, open_snapshot
from bot.storage.backends.sqlite import Sqlite
from bot.storage.backup.rows import Progress, copy, format_of, no_progress
from bot.storage.database import CannotOpen

if sys.platform == "darwin":
    import fcntl

SPARE_BYTES = 16 << 20  # a backup leaves at least this much of the disk for play
ABANDONED_SECONDS = 3600


async def back_up(location: Location, path: Path, progress: Progress = no_progress) -> None:
    """Copy the database as it stands at one moment, in place of any file at `path`."""
    async with open_snapshot(location) as source:
        await format_of(source)
        async with staged_copy(source, path, progress) as staged:
            with explain_errors(path):
                await rename_durably(staged, path)


@asynccontextmanager
async def staged_copy(source: Snapshot, path: Path, progress: Progress = no_progress) -> AsyncIterator[Path]:
    """Make a checked copy beside `path` and yield its name. It is deleted afterwards unless it has been moved."""
    staged = _staging_name(path)
    try:
        with explain_errors(path):
            clear_abandoned(path.parent, f"{glob.escape(path.name)}.*")
            create_private(staged)
            _require_disk_space(path.parent, await source.size())
            await _fill(source, staged, progress)
        async with open_file_snapshot(staged) as written:
            if damage := await written.damage():
                raise CannotOpen(f"The copy of {source.location} is damaged, so it was not kept: {damage[0]}.")
        yield staged
    finally:
        for ending in ("", "-journal", "-wal", "-shm", WRITE_LOCK):
            with suppress(OSError):
                with_ending(staged, ending).unlink()


async def copy_file(source: Path, path: Path) -> None:
    """Copy a file byte for byte, and give the copy its final name only once it is whole."""
    clear_abandoned(path.parent, "*")
    create_private(staged := _staging_name(path))
    try:
        shutil.copyfile(source, staged)
        await rename_durably(staged, path)
    finally:
        staged.unlink(missing_ok=True)


def _staging_name(path: Path) -> Path:
    return with_ending(path, f".{secrets.token_hex(4)}.partial")


async def rename_durably(staged: Path, path: Path) -> None:
    await asyncio.to_thread(sync_to_disk, staged)
    staged.replace(path)
    await asyncio.to_thread(sync_to_disk, path.parent)


def sync_to_disk(path: Path) -> None:
    if path.is_dir() and os.name == "nt":  # where a folder cannot be opened
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":  # where that stops at the drive's cache
            with suppress(OSError):  # as on a network share
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


async def _fill(source: Snapshot, staged: Path, progress: Progress) -> None:
    if isinstance(source, FileSnapshot):
        await source.save_as(staged)
        return
    file = await Sqlite.open(staged)  # never prepared, so that it has no log and stays one file
    try:
        async with file.transaction() as tx:
            await copy(source, tx, progress)
    finally:
        await file.close()


def _require_disk_space(folder: Path, size: int) -> None:
    needed, free = size + SPARE_BYTES, shutil.disk_usage(folder).free
    if free < needed:
        raise CannotOpen(
            f"A copy needs {needed >> 20:,} MiB, and {folder} has {free >> 20:,} MiB free. Make room there."
        )


def clear_abandoned(folder: Path, pattern: str) -> None:
    """Remove what a killed process left half written."""
    for left in folder.glob(f"{pattern}.partial*"):
        with suppress(OSError):
            if left.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                left.unlink()
