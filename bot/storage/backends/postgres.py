"""PostgreSQL, which several processes can share."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import asyncpg

from bot.storage.backends import postgres_dialect as dialect
from bot.storage.backends.locations import Server
from bot.storage.backends.postgres_pool import Pool, Raw, describe
from bot.storage.database import Columns, Row, Transaction, Unavailable, Unsure

Answer = TypeVar("Answer")

READERS = WRITERS = 4  # apart, so that no read waits for a writer's connection
LOCK_SECONDS = 600.0  # another process may be migrating
MAINTENANCE_SECONDS = 86_400.0
PRESENCE_SECONDS = 2.0

# How the SQLSTATE starts for a lost connection, a read-only standby, a deadlock, a full disk, a lock not granted,
# a shutdown and a failing disk. Any other error is a mistake in our SQL.
_PASSING = ("08", "25006", "25P03", "40", "53", "55P03", "57", "58")
_TABLES = """
    SELECT relname FROM pg_class WHERE relkind = 'r' AND relnamespace = quote_ident(current_schema())::regnamespace
    AND NOT EXISTS (SELECT 1 FROM pg_depend WHERE objid = pg_class.oid AND deptype = 'e')
"""


class Session:
    """One connection, for one task at a time."""

    def __init__(self, raw: Raw) -> None:
        self._raw = raw
        self._seconds: float | None = None  # to wait for an answer, if not the usual

    async def query(self, sql: str, *values: object) -> Sequence[Row]:
        return await self._fetch(dialect.statement(sql), values)

    async def query_batch(self, sql: str, columns: Columns, rows: Sequence[Row]) -> Sequence[Row]:
        arrays = zip(*rows, strict=True) if rows else [()] * len(columns)
        return await self._fetch(dialect.with_batch(sql, columns), (*arrays, len(rows)))

    async def tables(self) -> list[str]:
        return [name for (name,) in await self.query(_TABLES)]

    async def lock(self, key: int) -> None:
        await self._ask(self._raw.execute, "SELECT pg_advisory_xact_lock($1)", (key,), LOCK_SECONDS)

    async def run_script(self, sql: str) -> None:
        await self.take_time()
        await self.command(dialect.script(sql))

    async def take_time(self) -> None:
        """Lift the limits that suit a turn, for the rest of this transaction."""
        self._seconds = MAINTENANCE_SECONDS
        await self.command("SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL enable_hashjoin = on")

    async def command(self, sql: str) -> str:
        return await self._ask(self._raw.execute, sql, (), self._seconds)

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
            self._raw.terminate()  # which rolls back, with no wait
            raise
        await self._commit()

    async def _commit(self) -> None:
        if self._raw.is_closed():
            raise Unavailable("the connection was lost")
        try:
            outcome = await self.command("COMMIT")
        except (Unavailable, asyncio.CancelledError):
            if self._raw.is_closed():  # with the COMMIT sent, and no answer heard
                raise Unsure from None
            raise
        if outcome != "COMMIT":
            raise Unavailable("the transaction had already failed")

    async def _fetch(self, sql: str, values: Sequence[object]) -> Sequence[Row]:
        return [tuple(record) for record in await self._ask(self._raw.fetch, sql, values, self._seconds)]

    async def _ask(
        self, send: Callable[..., Awaitable[Answer]], sql: str, values: Sequence[Any], seconds: float | None
    ) -> Answer:
        try:
            return await send(sql, *values, timeout=seconds)
        except asyncio.CancelledError:
            self._raw.terminate()
            raise
        except (OSError, asyncpg.InternalClientError, asyncpg.PostgresConnectionError) as error:
            self._raw.terminate()
            raise Unavailable(describe(error)) from None
        except (asyncpg.PostgresError, asyncpg.InterfaceError) as error:
            if getattr(error, "severity_en", None) in ("FATAL", "PANIC"):
                self._raw.terminate()
            if self._raw.is_closed() or getattr(error, "sqlstate", "").startswith(_PASSING):
                raise Unavailable(describe(error)) from None
            raise


class Postgres:
    def __init__(self, server: Server, *, as_bot: bool) -> None:
        self._readers, self._writers = Pool(server, READERS, as_bot=as_bot), Pool(server, WRITERS, as_bot=as_bot)
        self._presence = asyncio.create_task(self._stay_present()) if as_bot else None

    async def query(self, sql: str, *values: object) -> Sequence[Row]:
        return await self._read(lambda session: session.query(sql, *values))

    async def query_batch(self, sql: str, columns: Columns, rows: Sequence[Row]) -> Sequence[Row]:
        return await self._read(lambda session: session.query_batch(sql, columns, rows))

    async def tables(self) -> list[str]:
        return await self._read(Session.tables)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        raw = await self._writers.take()
        try:
            async with Session(raw).transaction() as tx:
                yield tx
        finally:
            self._writers.give_back(raw)

    async def erase_traces(self) -> None:
        """The server's autovacuum reclaims deleted rows, in its own time."""

    async def close(self) -> None:
        self._readers.close()
        self._writers.close()
        if self._presence:
            self._presence.cancel()
            await asyncio.wait([self._presence])

    async def _read(self, work: Callable[[Session], Awaitable[Answer]]) -> Answer:
        raw = await self._readers.take()
        try:
            return await work(Session(raw))
        finally:
            self._readers.give_back(raw)

    async def _stay_present(self) -> None:
        """A connection is how a restore knows that a bot runs, so even an idle bot comes back after an outage."""
        while True:
            await asyncio.sleep(PRESENCE_SECONDS)
            with suppress(Unavailable):
                self._readers.give_back(await self._readers.take())
