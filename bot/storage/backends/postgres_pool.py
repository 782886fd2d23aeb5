"""Opens connections to PostgreSQL, one at a time or in a pool."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import TYPE_CHECKING

import asyncpg

from bot.storage.backends.locations import Server
from bot.storage.backends.postgres_url import Target, read_url
from bot.storage.database import Unavailable, WrongKindOfServer

if TYPE_CHECKING:
    Raw = asyncpg.Connection[asyncpg.Record]
    Pool = asyncpg.Pool[asyncpg.Record]
else:
    Raw, Pool = asyncpg.Connection, asyncpg.Pool

QUERY_TIMEOUT = 10.0  # so that a connection which died in silence is not waited on for ever
IN_USE = (0x4C414D50, 1)  # a lock that every bot's connections share, and a restore needs to itself

# A statement's plan is kept for minutes, and may have been made while its tables were empty. With these it is still
# made of index lookups, unless the statistics show a table of a row or two. Autovacuum renews those as it grows.
_PLANNING = """
    SET plan_cache_mode = force_generic_plan; SET jit = off;
    SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
"""
# A process that hangs, or whose machine is lost, must not keep its locks.
_KEEPALIVE = """
    SET idle_in_transaction_session_timeout = '60s';
    SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;
"""
_FAULTS = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)


async def connect(server: Server, *, as_bot: bool) -> Raw:
    raw = None
    try:
        target = read_url(server.url)
        async with asyncio.timeout(target.timeout):
            raw = await _connect(target, statement_cache_size=256)
            # A pooler gives the client a made-up process id. This statement is not prepared, which is safe in any mode.
            if await raw.execute(f"SELECT WHERE pg_backend_pid() = {raw.get_server_pid():d}") == "SELECT 0":
                await _refuse_transaction_pooling(target)
            await _set_up(raw, as_bot)
            if target.schema:  # set here, because a pooler refuses it among the options of a connection
                await raw.execute("SELECT set_config('search_path', quote_ident($1), false)", target.schema)
    except BaseException as error:
        if raw:
            raw.terminate()
        if isinstance(error, _FAULTS):
            raise Unavailable(describe(error)) from None
        if isinstance(error, ValueError | OverflowError):  # whose message quotes the URL
            raise Unavailable("its URL has a port or an option that is not valid") from None
        raise
    return raw


async def _connect(target: Target, statement_cache_size: int) -> Raw:
    raw: Raw = await asyncpg.connect(
        **target.arguments,
        command_timeout=QUERY_TIMEOUT,
        statement_cache_size=statement_cache_size,
        server_settings={"application_name": "lamplighter"},
    )
    return raw


async def _refuse_transaction_pooling(target: Target) -> None:
    """Refuse a pooler in transaction mode, which would lose the locks and settings of our sessions.

    To detect one, a client asks which backend serves it, before and while a second client holds a transaction open.
    """
    async with AsyncExitStack() as stack:
        clients = []
        for _ in range(2):
            clients.append(await _connect(target, statement_cache_size=0))
            stack.push_async_callback(clients[-1].close, timeout=target.timeout)
        async with clients[0].transaction():
            first = await clients[0].fetchval("SELECT pg_backend_pid()")
        async with clients[1].transaction():
            if await clients[1].fetchval("SELECT pg_backend_pid()") != first:
                async with clients[0].transaction():
                    if await clients[0].fetchval("SELECT pg_backend_pid()") == first:
                        return
    raise WrongKindOfServer(
        "The URL leads to a pooler in transaction mode, and Lamplighter needs whole sessions. Use the host's direct "
        "URL, or its pooler in session mode."
    )


async def _set_up(raw: Raw, as_bot: bool) -> None:
    await raw.execute(f"{_PLANNING} {_KEEPALIVE} SET default_transaction_isolation = 'read committed'")
    with suppress(asyncpg.InvalidParameterValueError, asyncpg.UndefinedObjectError):  # not every server has it
        await raw.execute("SET client_connection_check_interval = '1s'")  # end a query that we have given up on
    if (encoding := raw.get_settings().server_encoding) not in ("UTF8", "SQL_ASCII"):
        raise Unavailable(f"the database is in {encoding}, and must be created with ENCODING 'UTF8'")
    if as_bot and not await raw.fetchval("SELECT pg_try_advisory_lock_shared($1, $2)", *IN_USE):
        raise Unavailable("a restore or a transfer is under way")


@asynccontextmanager
async def advisory_lock(server: Server) -> AsyncIterator[bool]:
    """Take the lock that keeps bots out, and yield whether it was granted, which it is not while one is connected.

    It asks several times and does not queue, because queueing would turn away the running bot's new connections.
    """
    raw = await connect(server, as_bot=False)
    try:
        with suppress(asyncpg.UndefinedObjectError):  # before PostgreSQL 14
            await raw.execute("SET idle_session_timeout = 0")  # this connection is idle while it holds the lock
        for _ in range(5):  # the connections of a bot that has just stopped take a moment to go
            if granted := await raw.fetchval("SELECT pg_try_advisory_lock($1, $2)", *IN_USE):
                break
            await asyncio.sleep(0.1)
        yield granted
    finally:
        with suppress(*_FAULTS):
            await raw.close(timeout=QUERY_TIMEOUT)


def describe(error: BaseException) -> str:
    """Return an error in words, without the server's detail, which can quote a player's row."""
    if isinstance(error, TimeoutError):
        return "no answer in time"
    said = str(error).partition("\n")[0].rstrip(".")
    return f"the server cannot be reached ({said})" if isinstance(error, OSError) else said


async def create_pool(server: Server, size: int, *, as_bot: bool) -> Pool:
    """Return a pool that connects only when a connection is needed."""

    async def open_connection(*_: object, **__: object) -> Raw:
        return await connect(server, as_bot=as_bot)

    async def keep_session(_: Raw) -> None:
        """Leave a returned connection as it is.

        The default reset would release the lock that shows a bot is running.
        """

    return await asyncpg.create_pool(
        min_size=0, max_size=size, max_inactive_connection_lifetime=0, connect=open_connection, reset=keep_session
    )
