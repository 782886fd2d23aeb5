"""Backups. Whatever the database, each is one SQLite file, which appears whole or not at all."""

import asyncio
import glob
import logging
import os
import secrets
import shutil
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bot.storage import installation
from bot.storage.connecting import connected, create_private, explained
from bot.storage.copying import Progress, copy, format_of, unwatched
from bot.storage.database import CannotOpen, Database
from bot.storage.locations import Location, backup_path, beside, locate
from bot.storage.snapshots import FileSnapshot, Snapshot, look_at, look_at_file
from bot.storage.sqlite import Sqlite

log = logging.getLogger(__name__)

SPARE_BYTES = 16 << 20  # a backup leaves at least this much of the disk for play
FIRST_CHECK_SECONDS, CHECK_SECONDS = 600, 3600
_CLAIM = timedelta(minutes=50)  # if a backup fails or its process dies, another try is due after this
_DUE = "next_backup"  # a key in `installation`


async def back_up(location: Location, path: Path, progress: Progress = unwatched) -> None:
    """Copy the database as it stands at one moment, in place of any file at `path`."""
    async with look_at(location) as source:
        await format_of(source)
        async with staged_copy(source, path, progress) as staged:
            with explained(path):
                await put_in_place(staged, path)


@asynccontextmanager
async def staged_copy(source: Snapshot, path: Path, progress: Progress = unwatched) -> AsyncIterator[Path]:
    """A checked copy beside `path`. It is deleted unless it is put in place."""
    staged = beside(path, f".{secrets.token_hex(4)}.partial")
    try:
        with explained(path):
            _clear_abandoned(path.parent, f"{glob.escape(path.name)}.*")
            create_private(staged)
            _require_room(path.parent, await source.size())
            await _fill(source, staged, progress)
        async with look_at_file(staged) as written:
            if damage := await written.damage():
                raise CannotOpen(f"The copy of {source.location} is damaged, so it was not kept: {damage[0]}.")
        yield staged
    finally:
        for ending in ("", "-journal"):
            with suppress(OSError):
                beside(staged, ending).unlink()


async def put_in_place(staged: Path, path: Path) -> None:
    await asyncio.to_thread(sync_to_disk, staged)
    staged.replace(path)
    await asyncio.to_thread(sync_to_disk, path.parent)


def sync_to_disk(path: Path) -> None:
    if path.is_dir() and os.name == "nt":  # where a folder cannot be opened
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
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


def _require_room(folder: Path, size: int) -> None:
    needed, free = size + SPARE_BYTES, shutil.disk_usage(folder).free
    if free < needed:
        raise CannotOpen(
            f"A copy needs {needed >> 20:,} MiB, and {folder} has {free >> 20:,} MiB free. Make room there."
        )


def _clear_abandoned(folder: Path, pattern: str) -> None:
    """Remove what a killed process left half written."""
    for left in folder.glob(f"{pattern}.partial*"):
        with suppress(OSError):
            if left.stat().st_mtime < time.time() - CHECK_SECONDS:
                left.unlink()


async def keep_daily_backups(url: str, kept: int) -> None:
    """Run until cancelled. With none to keep, return at once."""
    if not kept:
        return
    await asyncio.sleep(FIRST_CHECK_SECONDS)
    while True:
        try:
            await back_up_if_due(locate(url), kept, datetime.now(UTC))
        except CannotOpen as failure:
            log.error("The daily backup failed, and will be tried again in an hour. %s", failure)
        except Exception:
            log.exception("The daily backup failed, and will be tried again in an hour")
        await asyncio.sleep(CHECK_SECONDS)


async def back_up_if_due(location: Location, kept: int, now: datetime) -> None:
    """Make the day's backup, unless some process has. Only then are the oldest removed."""
    with explained(location):
        async with connected(location) as db:
            if not await _claim(db, now):
                return
            path, pattern = backup_path(location, f"daily-{now.date()}"), _daily_pattern(location)
            _clear_abandoned(path.parent, f"{pattern}.*")
            await back_up(location, path)
            log.info("Backed up the database to %s", path)
            async with db.transaction() as tx:
                await installation.put(tx, _DUE, str(now.date() + timedelta(days=1)))
        for old in sorted(set(path.parent.glob(pattern)) - {path}, reverse=True)[kept - 1 :]:
            await asyncio.to_thread(old.unlink, missing_ok=True)


def _daily_pattern(location: Location) -> str:
    return glob.escape(backup_path(location, "daily-").stem) + "????-??-??.db"


async def _claim(db: Database, now: datetime) -> bool:
    """A due time more than a day ahead was written by a wrong clock, and is not waited for."""
    async with db.transaction() as tx:
        return bool(
            await tx.query(
                "INSERT INTO installation (key, value) VALUES (?, ?) ON CONFLICT (key) DO UPDATE"
                " SET value = excluded.value WHERE installation.value NOT BETWEEN ? AND ? RETURNING key",
                _DUE, (now + _CLAIM).isoformat(), now.isoformat(), (now + timedelta(days=1)).isoformat(),
            )
        )  # fmt: skip
