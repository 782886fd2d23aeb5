"""Opens the database that a `DATABASE_URL` names, and makes it ready for use."""

import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path

from bot.storage import migrate
from bot.storage.backends.connections import connected, create_private, exclusive_lock, explain_errors
from bot.storage.backends.locations import Location, backup_path, locate
from bot.storage.backends.snapshots import open_snapshot
from bot.storage.backup.files import back_up
from bot.storage.database import CannotOpen, Database

log = logging.getLogger(__name__)


@asynccontextmanager
async def open_database(url: str, *, exclusive: bool = True) -> AsyncIterator[Database]:
    """Open, create or migrate.

    While an `exclusive` one is open, there can be no restore or transfer, and no other on the same SQLite file.
    """
    location = locate(url)
    async with AsyncExitStack() as stack:
        with explain_errors(location):
            if isinstance(location, Path):
                if exclusive:
                    await stack.enter_async_context(exclusive_lock(location))
                create_private(location)
            async with open_snapshot(location) as found:  # only reading, so that one which is refused is untouched
                engine, outdated = await found.engine(), migrate.pending(await migrate.applied(found))
            db = await stack.enter_async_context(connected(location, as_bot=exclusive))
            await db.query("SELECT 1")  # a server knows of this bot from its first connection
            if outdated:
                async with connected(location, as_bot=False) as once:  # whose caches go when it closes
                    await migrate.migrate(once, partial(_back_up_before_upgrade, location))
            await db.tables()  # SQLite shows a file as in use only once it has been read, and a restore relies on that
        log.info("Using %s, on %s", location, engine)
        yield db


async def _back_up_before_upgrade(location: Location, old_format: int) -> None:
    path = backup_path(location, f"format-{old_format}")
    log.info("Upgrading the database, after backing it up to %s", path)
    try:
        await back_up(location, path)
    except CannotOpen as failure:
        raise CannotOpen(f"The database was not upgraded, because it could not be backed up first. {failure}") from None
