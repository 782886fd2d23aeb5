"""The daily backup, made once a day however many processes run and however often they restart."""

import asyncio
import logging
from datetime import UTC, datetime, timedelta
from glob import escape

from bot.storage.backends.connections import connected, explain_errors
from bot.storage.backends.locations import Location, backup_path, locate
from bot.storage.backup.files import back_up, clear_abandoned
from bot.storage.database import CannotOpen, Database
from bot.storage.tables import installation

log = logging.getLogger(__name__)

FIRST_CHECK_DELAY, CHECK_INTERVAL = 600, 3600
_CLAIM = timedelta(minutes=50)  # if a backup fails or its process dies, another try is due after this
_DUE = "next_backup"  # a key in `installation`


async def try_daily_backup(url: str, kept: int) -> None:
    try:
        await back_up_if_due(locate(url), kept, datetime.now(UTC))
    except CannotOpen as failure:
        log.error("The daily backup failed, and will be tried again in an hour. %s", failure)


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


def _daily_pattern(location: Location) -> str:
    return escape(backup_path(location, "daily-").stem) + "????-??-??.db"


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
