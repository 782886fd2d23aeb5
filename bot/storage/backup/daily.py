"""Makes one backup a day, however many processes run and however often they restart, and removes expired ones."""

import asyncio
import logging
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from glob import escape
from pathlib import Path

from bot.storage.backends.connections import connected, explain_errors
from bot.storage.backends.locations import Location, Server, backup_path, locate
from bot.storage.backup.files import back_up, clear_abandoned
from bot.storage.database import CannotOpen, Database, Transaction
from bot.storage.tables import deletions, installation

log = logging.getLogger(__name__)

FIRST_CHECK_DELAY, CHECK_INTERVAL = 600, 3600
DAYS_KEPT_WITHOUT_DAILY = 7  # for the backups of restores and upgrades, when BACKUPS_KEPT is 0
DELETIONS_KEPT = timedelta(days=30)  # at least, for the sake of backups that the operator keeps elsewhere
_CLAIM = timedelta(minutes=50)  # if a backup fails or its process dies, another try is due after this
_LONGEST_COPY = 86_400  # seconds: a backup shows the moment when it began, and its file the moment when it ended
_EXPIRING = ("replaced-????-??-??-??????-??????.db*", "format-?.db", "format-??.db")  # so not one that was renamed
_DUE = "next_backup"  # a key in `installation`


async def maintain_backups(url: str, kept: int) -> None:
    """Make the daily backup if one is due, and unless that fails, remove what has expired. Log any failure."""
    location, now = locate(url), datetime.now(UTC)
    try:
        if kept:
            await back_up_if_due(location, kept, now)
    except CannotOpen as failure:
        log.error("The daily backup failed, and will be tried again in an hour. %s", failure)
        return
    try:
        await remove_expired(location, kept, now)
    except CannotOpen as failure:
        log.error("Expired backups were not removed, and will be tried again in an hour. %s", failure)


async def back_up_if_due(location: Location, kept: int, now: datetime) -> None:
    """Make the day's backup, unless some process has. Only then are the oldest removed."""
    with explain_errors(location):
        async with connected(location) as db:
            if not await _claim(db, now):
                return
            path, pattern = backup_path(location, f"daily-{now.date()}"), _daily_pattern(location)
            clear_abandoned(path.parent, f"{pattern}.*")
            await back_up(location, path)
            log.info("Backed up the database to %s", path)
            async with db.transaction() as tx:
                await installation.put(tx, _DUE, str(now.date() + timedelta(days=1)))
        for old in sorted(set(path.parent.glob(pattern)) - {path}, reverse=True)[kept - 1 :]:
            await asyncio.to_thread(old.unlink, missing_ok=True)


async def remove_expired(location: Location, kept: int, now: datetime) -> None:
    """Remove the old backups of restores and upgrades, and the records of deletions that no backup needs."""
    expiry = now - timedelta(days=kept or DAYS_KEPT_WITHOUT_DAILY)
    with explain_errors(location):
        for path, made_at in _backups(location, *_EXPIRING).items():
            if made_at < expiry.timestamp():
                await asyncio.to_thread(path.unlink, missing_ok=True)
                log.info("Removed the expired backup %s", path)
        remaining = _backups(location, "replaced-*.db", "format-*.db", "daily-*.db").values()
        needed_since = min([(now - DELETIONS_KEPT).timestamp(), *(made_at - _LONGEST_COPY for made_at in remaining)])
        async with connected(location) as db, db.transaction() as tx:
            await deletions.expire(tx, needed_since)
            if isinstance(location, Server):
                await _drop_replaced_schemas(tx, expiry)


def _backups(location: Location, *patterns: str) -> dict[Path, float]:
    """Return when each backup was written whose name, after the database's, matches one of the patterns."""
    prefix = backup_path(location, "").with_suffix("")
    written = {}
    for pattern in patterns:
        for path in prefix.parent.glob(escape(prefix.name) + pattern):
            with suppress(FileNotFoundError):  # another process has just removed it
                written[path] = path.stat().st_mtime
    return written


async def _drop_replaced_schemas(tx: Transaction, before: datetime) -> None:
    """Drop the PostgreSQL tables that a restore moved aside before this time."""
    sql = "SELECT nspname FROM pg_namespace WHERE nspname ~ '^replaced(_[0-9]+){5}$' AND nspname < ?"
    for (name,) in await tx.query(sql, f"replaced_{before:%Y_%m_%d_%H%M%S}"):
        await tx.run_script(f"DROP SCHEMA IF EXISTS {name} CASCADE;")


def _daily_pattern(location: Location) -> str:
    return escape(backup_path(location, "daily-").stem) + "????-??-??.db"


async def _claim(db: Database, now: datetime) -> bool:
    """Take today's backup for this process, if it is due. A due time over a day ahead came from a wrong clock."""
    async with db.transaction() as tx:
        return bool(
            await tx.query(
                "INSERT INTO installation (key, value) VALUES (?, ?) ON CONFLICT (key) DO UPDATE"
                " SET value = excluded.value WHERE installation.value NOT BETWEEN ? AND ? RETURNING key",
                _DUE, (now + _CLAIM).isoformat(), now.isoformat(), (now + timedelta(days=1)).isoformat(),
            )
        )  # fmt: skip
