"""From a `DATABASE_URL` to a database that is ready for use."""

import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext
from pathlib import Path

from filelock import FileLock, Timeout

from bot.storage.database import CannotOpen, Database, Unavailable
from bot.storage.locations import Server, locate
from bot.storage.migrate import migrate, pending
from bot.storage.sqlite import Sqlite


@asynccontextmanager
async def open_database(url: str, *, exclusive: bool = True) -> AsyncIterator[Database]:
    """Open, create or migrate. While an `exclusive` one is open, no other can be on the same SQLite file."""
    path = locate(url)
    if isinstance(path, Server):
        from bot.storage.postgres import Postgres

        shared = Postgres(path, as_bot=exclusive)
        try:
            if await pending(shared):
                await migrate(shared)
            yield shared
        finally:
            await shared.close()
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with _sole_owner(path) if exclusive else nullcontext():
        db = await Sqlite.open(path)
        try:
            try:
                outdated = await pending(db)
                await db.prepare()
                if outdated:
                    await migrate(db)
            except (sqlite3.Error, Unavailable) as error:
                raise CannotOpen(f"{path} cannot be used: {error}.") from error
            yield db
        finally:
            await db.close()


@contextmanager
def _sole_owner(path: Path) -> Iterator[None]:
    lock = FileLock(f"{path}.lock")  # held by the system, so it dies with the process
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise CannotOpen(f"Another Lamplighter is already running on {path}. Stop that one first.") from None
    try:
        yield
    finally:
        lock.release()
