"""Runs queries and transactions on PostgreSQL, which several processes can share."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import asyncpg
from asyncpg.pool import PoolConnectionProxy

from bot.storage.backends import postgres_dialect as dialect
from bot.storage.backends.locations import Server
from bot.storage.backends.postgres_pool import Pool, Raw, create_pool, describe
from bot.storage.backends.postgres_url import read_url
from bot.storage.database import Columns, CommitUnknown, Deadlock, Row, Transaction, Unavailable

log = logging.getLogger(__name__)

T = TypeVar("T")

READERS, LONG_READERS, WRITERS = 4, 2, 4  # apart, so that none waits for another kind's connection
LOCK_TIMEOUT = 600.0  # another process may be migrating
MAINTENANCE_TIMEOUT = 86_400.0
RECONNECT_INTERVAL = 2.0

# How the SQLSTATE starts for a lost connection, a read-only standby, a deadlock, a full disk, a lock not granted,
# a shutdown and a failing disk. Any other error is a mistake in our SQL.
_TRANSIENT = ("08", "25006", "25P03", "40", "53", "55P03", "57", "58")
# `transaction_timeout` came with PostgreSQL 17, and an older server would refuse a plain SET of it.
_LIFT_TIMEOUTS = """
    SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0;
    SELECT set_config('transaction_timeout', '0', true) WHERE current_setting('transaction_timeout', true) IS NOT NULL;
    SET LOCAL enable_hashjoin = on
"""
_TABLES = """
    SELECT relname FROM pg_class WHERE relkind = 'r' AND relnamespace = quote_ident(current_schema())::regnamespace
    AND NOT EXISTS (SELECT 1 FROM pg_depend WHERE objid = pg_class.oid AND deptype = 'e')
"""


class Session:
    """Runs queries on one connection, for one task at a time."""

    def __init__(self, raw: "Raw | PoolConnectionProxy[asyncpg.Record]") -> None:
        self._raw = raw
        self._timeout: float | None = None  # to wait for an answer, if not the usual

    @property
    def closed(self) -> bool:
        try:
            return self._raw.is_closed()
        except asyncpg.InterfaceError:  # a pool takes a closed connection back, and then refuses every call on it
            return True

    async def query(self, sql: str, *values: object) -> Sequence[Row]:
        return await self._fetch(dialect.statement(sql), values)

    async def query_batch(self, sql: str, columns: Columns, rows: Sequence[Row]) -> Sequence[Row]:
        arrays = zip(*rows, strict=True) if rows else [()] * len(columns)
        return await self._fetch(dialect.with_batch(sql, columns), (*arrays, len(rows)))

    async def tables(self) -> list[str]:
        return [name for (name,) in await self.query(_TABLES)]

    async def lock(self, key: int) -> None:
        await self._send(self._raw.execute, "SELECT pg_advisory_xact_lock($1)", (key,), LOCK_TIMEOUT)

    async def run_script(self, sql: str) -> None:
        await self.lift_timeouts()
        await self.command(dialect.script(sql))

    async def lift_timeouts(self) -> None:
        """Lift the timeouts that suit a turn, both ours and the server's, for the rest of this transaction."""
        self._timeout = MAINTENANCE_TIMEOUT
        await self.command(_LIFT_TIMEOUTS)

    async def command(self, sql: str) -> str:
        return await self._send(self._raw.execute, sql, (), self._timeout)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        await self.command("BEGIN")
        try:
            yield self
        except Exception:
            with suppress(Unavailable):
                await self.command("ROLLBACK")
            raise
        except BaseException:
            self._terminate()  # which rolls back, with no wait
            raise
        await self._commit()

    def _terminate(self) -> None:
        if not self.closed:
            self._raw.terminate()

    async def _commit(self) -> None:
        if self.closed:
            raise Unavailable("the connection was lost")
        try:
            outcome = await self.command("COMMIT")
        except (Unavailable, asyncio.CancelledError):
            if self.closed:  # with the COMMIT sent, and no answer heard
                raise CommitUnknown from None
            raise
        if outcome != "COMMIT":
            raise Unavailable("the transaction had already failed")

    async def _fetch(self, sql: str, values: Sequence[object]) -> Sequence[Row]:
        return [tuple(record) for record in await self._send(self._raw.fetch, sql, values, self._timeout)]

    async def _send(
        self, send: Callable[..., Awaitable[T]], sql: str, values: Sequence[Any], timeout: float | None
    ) -> T:
        try:
            return await send(sql, *values, timeout=timeout)
        except asyncio.CancelledError:
            self._terminate()
            raise
        except (OSError, asyncpg.InternalClientError, asyncpg.PostgresConnectionError) as error:
            self._terminate()
            raise Unavailable(describe(error)) from None
        except (asyncpg.PostgresError, asyncpg.InterfaceError) as error:
            if getattr(error, "severity_en", None) in ("FATAL", "PANIC"):
                self._terminate()
            if isinstance(error, asyncpg.DeadlockDetectedError | asyncpg.SerializationError):
                raise Deadlock(describe(error)) from None
            if self.closed or getattr(error, "sqlstate", "").startswith(_TRANSIENT):
                raise Unavailable(describe(error)) from None
            raise


class _Readers:
    def __init__(self, readers: Pool) -> None:
        self._readers = readers

    async def query(self, sql: str, *values: object) -> Sequence[Row]:
        async with _session(self._readers) as session:
            return await session.query(sql, *values)

    async def query_batch(self, sql: str, columns: Columns, rows: Sequence[Row]) -> Sequence[Row]:
        async with _session(self._readers) as session:
            return await session.query_batch(sql, columns, rows)


class Postgres(_Readers):
    def __init__(self, readers: Pool, long_readers: Pool, writers: Pool, *, as_bot: bool) -> None:
        super().__init__(readers)
        self.long_reads, self._writers, self._pools = _Readers(long_readers), writers, (readers, long_readers, writers)
        self._reconnecting = asyncio.create_task(self._stay_connected()) if as_bot else None

    @classmethod
    async def open(cls, server: Server, *, as_bot: bool) -> "Postgres":
        if as_bot and read_url(server.url).wants_channel_binding:
            log.warning(
                "The driver has no channel binding, so the database's identity is not checked. To check it, add "
                "sslrootcert=system to DATABASE_URL."
            )
        pools = [await create_pool(server, size, as_bot=as_bot) for size in (READERS, LONG_READERS, WRITERS)]
        return cls(*pools, as_bot=as_bot)

    async def tables(self) -> list[str]:
        async with _session(self._readers) as session:
            return await session.tables()

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        async with _session(self._writers) as session, session.transaction() as tx:
            yield tx

    async def vacuum(self) -> None:
        """Do nothing, since the server's autovacuum reclaims deleted rows in its own time."""

    async def close(self) -> None:
        if self._reconnecting:
            self._reconnecting.cancel()
            await asyncio.wait([self._reconnecting])
        for pool in self._pools:
            pool.terminate()

    async def _stay_connected(self) -> None:
        """Reconnect after an outage even when idle, because a restore knows by a connection that a bot is running."""
        while True:
            await asyncio.sleep(RECONNECT_INTERVAL)
            with suppress(Unavailable):
                await self.query("SELECT 1")


@asynccontextmanager
async def _session(pool: Pool) -> AsyncIterator[Session]:
    if pool.is_closing():
        raise Unavailable("the database was closed")
    async with pool.acquire() as raw:
        session = Session(raw)
        try:
            yield session
        finally:
            if session.closed:
                await pool.expire_connections()  # what ended this one may have ended the idle ones, unnoticed
