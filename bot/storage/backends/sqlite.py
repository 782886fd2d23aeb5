"""SQLite: one connection that writes, and one that reads while a commit waits for the disk."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import cache
from pathlib import Path

import aiosqlite
import msgspec

from bot.storage.database import Columns, Row, Transaction, Unavailable, Unsure

# Another program's lock is waited out in short naps, so that the thread is never stuck when the bot has to stop.
NAP_SECONDS = 0.2
NAPS = 25
CHECKPOINT_TRIES = 5

QUICK_REBUILD_BYTES = 32 << 20
REBUILDING_SHARE = 0.1  # of the time, so that deleting over and over cannot stall everyone else
MOST_REST_OWED = 30.0  # seconds

TABLE_NAMES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
FILE_SIZE = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"


class _Connection:
    def __init__(self, raw: aiosqlite.Connection) -> None:
        self.raw = raw

    @classmethod
    async def open(cls, path: Path) -> "_Connection":
        raw = await aiosqlite.connect(path, isolation_level=None, timeout=NAP_SECONDS)
        raw.text_factory = forgiving_text
        return cls(raw)

    async def query(self, sql: str, *values: object) -> Sequence[Row]:
        try:
            return list(await self.raw.execute_fetchall(sql, values))
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_ERROR:
                raise  # a mistake in our SQL, not a fault that will pass
            raise Unavailable(error.sqlite_errorname) from error

    async def query_batch(self, sql: str, columns: Columns, rows: Sequence[Row]) -> Sequence[Row]:
        return await self.query(_with_batch(sql, columns), msgspec.json.encode(rows).decode())

    async def lock(self, key: int) -> None:
        """A SQLite transaction already holds the whole file."""

    async def run_script(self, sql: str) -> None:
        for statement in _statements(sql):  # `executescript` would commit first
            await self.query(statement)


class Sqlite:
    def __init__(self, writer: _Connection, reader: _Connection) -> None:
        self._writer, self._reader = writer, reader
        self._writing = asyncio.Lock()
        self._rollback: asyncio.Task[None] | None = None
        self._rebuilt_at_change, self._rested_at = -1, 0.0

    @classmethod
    async def open(cls, path: Path) -> "Sqlite":
        """Connect, changing nothing in the file until `prepare`."""
        return cls(await _Connection.open(path), await _Connection.open(path))

    async def prepare(self) -> None:
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
            await self._write_patiently(f"PRAGMA {pragma}")
        await self._reader.query("PRAGMA query_only = ON")

    async def query(self, sql: str, *values: object) -> Sequence[Row]:
        return await self._reader.query(sql, *values)

    async def query_batch(self, sql: str, columns: Columns, rows: Sequence[Row]) -> Sequence[Row]:
        return await self._reader.query_batch(sql, columns, rows)

    async def tables(self) -> list[str]:
        rows = await self.query(TABLE_NAMES)
        return [name for (name,) in rows]

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        await self._writing.acquire()
        try:
            await self._write_patiently("BEGIN IMMEDIATE")
            yield self._writer
            try:
                await self._writer.query("COMMIT")
            except asyncio.CancelledError:
                raise Unsure from None
        except BaseException:
            # Not awaited: a caller who gave up on a stuck disk must not have to wait for it again.
            self._rollback = asyncio.create_task(self._roll_back())
            raise
        self._writing.release()

    async def erase_traces(self) -> None:
        """Rebuild the file, while all writers wait.

        `secure_delete` is not enough: a page that was rebalanced keeps stale copies of rows in its unused space.
        """
        async with self._writing:
            raw, began = self._writer.raw, time.monotonic()
            if raw.total_changes != self._rebuilt_at_change:  # those who delete together share one rebuild
                try:
                    await self._write_patiently("VACUUM")
                except asyncio.CancelledError:
                    await raw.interrupt()
                    raise
                finally:
                    self._rested_at = max(self._rested_at, began) + (time.monotonic() - began) / REBUILDING_SHARE
                self._rebuilt_at_change = raw.total_changes
        await self.empty_log()

    async def rebuilds_quickly(self) -> bool:
        """Whether players would hardly notice `erase_traces` now: the file is small, and seldom rebuilt."""
        [(size,)] = await self.query(FILE_SIZE)
        return bool(size <= QUICK_REBUILD_BYTES) and self._rested_at < time.monotonic() + MOST_REST_OWED

    async def empty_log(self) -> None:
        """Move the write-ahead log, which holds old versions of pages, into the file and cut it to nothing."""
        for _ in range(CHECKPOINT_TRIES):
            async with self._writing:
                [(blocked, *_)] = await self._writer.query("PRAGMA wal_checkpoint(TRUNCATE)")
            if not blocked:
                return
        raise Unavailable("another program is reading the file")

    async def close(self) -> None:
        if self._rollback:
            await self._rollback
        await self._reader.raw.close()
        await self._writer.raw.close()

    async def _write_patiently(self, sql: str) -> None:
        for naps_left in reversed(range(NAPS)):
            try:
                await self._writer.query(sql)
                return
            except Unavailable as fault:
                if not (naps_left and str(fault).startswith("SQLITE_BUSY")):
                    raise

    async def _roll_back(self) -> None:
        try:
            with suppress(sqlite3.Error):
                await self._writer.raw.rollback()
        finally:
            self._writing.release()


def forgiving_text(raw: bytes) -> str:
    """One damaged row must not fail a query that others share."""
    return raw.decode(errors="replace")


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
