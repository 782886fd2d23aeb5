"""Runs SQLite with three connections: one writes, one reads while a commit waits for the disk, and one reads much."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import cache, partial
from pathlib import Path

import aiosqlite
import msgspec

from bot.storage.backends.file_lock import FileLock
from bot.storage.database import Columns, CommitUnknown, Row, Transaction, Unavailable

# Many short waits for another program's lock, so that the thread is never blocked when the bot has to stop.
BUSY_TIMEOUT = 0.2
BUSY_RETRIES = 25
CHECKPOINT_TRIES = 5
LOCK_POLL_INTERVAL = 0.002

QUICK_VACUUM_BYTES = 32 << 20
VACUUM_SHARE = 0.1  # of the time, so that deleting over and over cannot stall everyone else
MAX_VACUUM_BACKLOG = 30.0  # seconds

# Without `fullfsync`, a sync on macOS stops at the drive's cache.
_PRAGMAS = ("fullfsync = ON", "journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON")
TABLE_NAMES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
FILE_SIZE = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
TEXT_FACTORY = partial(bytes.decode, errors="replace")  # one damaged row must not fail a query that others share


class _SqliteConnection:
    def __init__(self, raw: aiosqlite.Connection) -> None:
        self.raw = raw

    @classmethod
    async def open(cls, path: Path) -> "_SqliteConnection":
        raw = await aiosqlite.connect(path, isolation_level=None, timeout=BUSY_TIMEOUT)
        raw.text_factory = TEXT_FACTORY
        return cls(raw)

    async def query(self, sql: str, *values: object) -> Sequence[Row]:
        try:
            return list(await self.raw.execute_fetchall(sql, values))
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_ERROR:
                raise  # a mistake in our SQL, not a transient fault
            raise Unavailable(error.sqlite_errorname) from error

    async def query_batch(self, sql: str, columns: Columns, rows: Sequence[Row]) -> Sequence[Row]:
        return await self.query(_with_batch(sql, columns), msgspec.json.encode(rows).decode())

    async def lock(self, key: int) -> None:
        """Do nothing, since a SQLite transaction already holds the whole file."""

    async def lift_timeouts(self) -> None:
        """Do nothing, since SQLite puts no time limit on a statement."""

    async def run_script(self, sql: str) -> None:
        for statement in _statements(sql):  # `executescript` would commit first
            await self.query(statement)


class Sqlite:
    def __init__(self, writer: _SqliteConnection, reader: _SqliteConnection, long_reader: _SqliteConnection) -> None:
        self._writer, self._reader, self.long_reads = writer, reader, long_reader
        self._writing = asyncio.Lock()
        self._write_lock: FileLock | None = None
        self._rollback: asyncio.Task[None] | None = None
        self._vacuumed_at_change, self._cooldown_until = -1, 0.0

    @classmethod
    async def open(cls, path: Path) -> "Sqlite":
        """Connect, changing nothing in the file until `prepare`."""
        return cls(*[await _SqliteConnection.open(path) for _ in range(3)])

    async def prepare(self, write_lock: Path) -> None:
        """Put the file in WAL mode. From now on, writes and checkpoints hold the lock file `write_lock`."""
        self._write_lock = FileLock(write_lock)
        for pragma in _PRAGMAS:
            await self._write_with_retries(f"PRAGMA {pragma}")
        for reader in (self._reader, self.long_reads):
            await reader.query("PRAGMA query_only = ON")

    async def query(self, sql: str, *values: object) -> Sequence[Row]:
        return await self._reader.query(sql, *values)

    async def query_batch(self, sql: str, columns: Columns, rows: Sequence[Row]) -> Sequence[Row]:
        return await self._reader.query_batch(sql, columns, rows)

    async def tables(self) -> list[str]:
        rows = await self.query(TABLE_NAMES)
        return [name for (name,) in rows]

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        async with self._sole_writer():
            await self._write_with_retries("BEGIN IMMEDIATE")
            yield self._writer
            try:
                await self._writer.query("COMMIT")
            except asyncio.CancelledError:
                raise CommitUnknown from None

    async def vacuum(self) -> None:
        """Rebuild the file without its deleted rows, while all writers wait.

        `secure_delete` is not enough: a page that was rebalanced keeps stale copies of rows in its unused space.
        """
        async with self._sole_writer():
            raw, began = self._writer.raw, time.monotonic()
            if raw.total_changes != self._vacuumed_at_change:  # those who delete together share one rebuild
                try:
                    await self._write_with_retries("VACUUM")
                except asyncio.CancelledError:
                    await raw.interrupt()
                    raise
                finally:
                    self._cooldown_until = max(self._cooldown_until, began) + (time.monotonic() - began) / VACUUM_SHARE
                self._vacuumed_at_change = raw.total_changes
        await self.checkpoint()

    async def vacuum_is_quick(self) -> bool:
        """Return whether players would hardly notice `vacuum` now, because the file is small and seldom rebuilt."""
        [(size,)] = await self.query(FILE_SIZE)
        return bool(size <= QUICK_VACUUM_BYTES) and self._cooldown_until < time.monotonic() + MAX_VACUUM_BACKLOG

    async def checkpoint(self) -> None:
        """Move the write-ahead log, which holds old versions of pages, into the file and cut it to nothing."""
        for _ in range(CHECKPOINT_TRIES):
            async with self._sole_writer():
                [(blocked, *_)] = await self._writer.query("PRAGMA wal_checkpoint(TRUNCATE)")
            if not blocked:
                return
        raise Unavailable("another program is reading the file")

    async def close(self) -> None:
        if self._rollback:
            await self._rollback
        await self.long_reads.raw.interrupt()
        for connection in (self.long_reads, self._reader, self._writer):
            await connection.raw.close()
        if self._write_lock:
            self._write_lock.close()

    @asynccontextmanager
    async def _sole_writer(self) -> AsyncIterator[None]:
        """Keep every other task and Lamplighter process from writing or checkpointing, and roll back on an error.

        SQLite before 3.51.3 (or 3.50.7, or 3.44.6) can lose commits if one connection writes as another starts a
        checkpoint. Its own write lock does not prevent that: a COMMIT releases it, and then checkpoints.
        """
        await self._writing.acquire()
        try:
            await self._acquire_write_lock()
            yield
        except BaseException:
            # Not awaited: a caller who timed out on a stuck disk must not have to wait for it again.
            self._rollback = asyncio.create_task(self._roll_back())
            raise
        self._release_locks()

    async def _acquire_write_lock(self) -> None:
        deadline = time.monotonic() + BUSY_TIMEOUT * BUSY_RETRIES
        while self._write_lock and not self._write_lock.try_acquire():
            if time.monotonic() > deadline:
                raise Unavailable("SQLITE_BUSY")
            await asyncio.sleep(LOCK_POLL_INTERVAL)

    def _release_locks(self) -> None:
        self._writing.release()
        if self._write_lock:
            self._write_lock.release()

    async def _write_with_retries(self, sql: str) -> None:
        for retries_left in reversed(range(BUSY_RETRIES)):
            try:
                await self._writer.query(sql)
                return
            except Unavailable as fault:
                if not (retries_left and str(fault).startswith("SQLITE_BUSY")):
                    raise

    async def _roll_back(self) -> None:
        try:
            with suppress(sqlite3.Error):
                await self._writer.raw.rollback()
        finally:
            self._release_locks()


@cache
def _with_batch(sql: str, columns: Columns) -> str:
    picked = ", ".join(f"json_extract(value, '$[{index}]') AS {name}" for index, (name, _) in enumerate(columns))
    return f"WITH batch AS (SELECT {picked} FROM json_each(?)) {sql}"


def _statements(script: str) -> Iterator[str]:
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
