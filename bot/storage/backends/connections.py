"""Connects to a database without migrating it, locks other processes out, and explains why either fails."""

import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager, suppress
from importlib.util import find_spec
from os import W_OK, access
from pathlib import Path

from bot.storage.backends.file_lock import FileLock
from bot.storage.backends.locations import WRITE_LOCK, Location, Server, with_ending
from bot.storage.backends.sqlite import Sqlite
from bot.storage.database import CannotOpen, CommitUnknown, Database, Unavailable, WrongKindOfServer

OLDEST_SQLITE = (3, 35)  # which brought RETURNING

_RESTORE = "Check the path, or use a sound backup with `lamplighter restore FILE`."
_FILE_ADVICE = {
    "SQLITE_NOTADB": f"It is not a SQLite database. {_RESTORE}",
    "SQLITE_CORRUPT": f"It is damaged or cut short. {_RESTORE}",
    "SQLITE_BUSY": "Another program has it locked. Close that one, and try again.",
    "SQLITE_FULL": "The disk is full. Make room, and try again.",
    "SQLITE_IOERR": "The disk is full or failing.",
    "SQLITE_CANTOPEN": "Check that this user may read and write the file and its folder.",
    "SQLITE_READONLY": "Check that this user may write the file and its folder.",
}
_NOT_PERMITTED = "42501"


@contextmanager
def explain_errors(location: Location) -> Iterator[None]:
    """Turn a fault of the database or its disk into a message for the operator."""
    try:
        yield
    except CommitUnknown:
        raise CannotOpen(f"{location} was lost during a commit, which took effect whole or not at all.") from None
    except Exception as error:
        if not (isinstance(error, OSError | sqlite3.Error | Unavailable) or hasattr(error, "sqlstate")):
            raise
        raise CannotOpen(f"{location} cannot be used. {_cause(location, error)}") from error


def _cause(location: Location, error: Exception) -> str:
    said = str(error).partition("\n")[0]
    if isinstance(location, Server):
        if getattr(error, "sqlstate", None) == _NOT_PERMITTED:
            return f"The server says: {said}. Make this user the owner of the database."
        if isinstance(error, WrongKindOfServer):
            return said
        if isinstance(error, Unavailable):
            return f"Check that the server is running, and the URL's host, user, password and database: {said}."
    if isinstance(error, OSError):
        return f"{error.strerror}: {error.filename or location}. Check the folder's permissions and free space."
    code = getattr(error, "sqlite_errorname", said)
    return next((advice for name, advice in _FILE_ADVICE.items() if code.startswith(name)), f"It says: {said}.")


def require_driver(location: Location) -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:  # backups are SQLite files, whatever the database
        raise CannotOpen(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Lamplighter needs 3.35 or later. "
            "Install a newer Python, or use the Docker image."
        )
    if isinstance(location, Server) and not find_spec("asyncpg"):
        raise CannotOpen("PostgreSQL needs asyncpg. In Lamplighter's folder, run: pip install '.[postgres]'")
    if isinstance(location, Path) and location.is_dir():
        raise CannotOpen(f"{location} is a folder. Name a file, such as {location / 'lamplighter.db'}.")


def create_private(path: Path) -> None:
    """Make the file, if it is missing, for its owner alone. SQLite gives its logs the same permissions."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)  # never opens one that exists: closing it would drop SQLite's locks
    if not access(path, W_OK):
        raise CannotOpen(f"{path} cannot be written by this user. Check its owner and permissions.")


@asynccontextmanager
async def connected(location: Location, *, as_bot: bool = False) -> AsyncIterator[Database]:
    """Connect to a database of any format. On a server, nobody can get `exclusive_lock` while a bot is connected."""
    db: Database
    if isinstance(location, Server):
        from bot.storage.backends.postgres import Postgres

        db = await Postgres.open(location, as_bot=as_bot)
    else:
        with explain_errors(location):
            create_private(location)
            db = await Sqlite.open(location)
    try:
        if isinstance(db, Sqlite) and isinstance(location, Path):
            with explain_errors(location):
                create_private(write_lock := with_ending(location, WRITE_LOCK))
                await db.prepare(write_lock)
        yield db
    finally:
        await db.close()


@asynccontextmanager
async def exclusive_lock(location: Location) -> AsyncIterator[None]:
    """Refuse if a bot runs on the database, and keep any from starting. The lock dies with the process."""
    async with AsyncExitStack() as held:
        with explain_errors(location):
            require_driver(location)
            if isinstance(location, Server):
                from bot.storage.backends.postgres_pool import advisory_lock

                granted = await held.enter_async_context(advisory_lock(location))
            else:
                create_private(lock_path := with_ending(location, ".lock"))
                granted = held.enter_context(closing(FileLock(lock_path))).try_acquire()
        if not granted:
            raise CannotOpen(f"Another Lamplighter is already running on {location}. Stop that one first.")
        yield
