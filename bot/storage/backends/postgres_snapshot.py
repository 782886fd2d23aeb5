"""Reads a PostgreSQL database as it stood at one moment."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from bot.storage.backends.connections import explain_errors
from bot.storage.backends.locations import Server
from bot.storage.backends.postgres import Session
from bot.storage.backends.postgres_pool import connect
from bot.storage.database import Row

_OURS = "relnamespace = quote_ident(current_schema())::regnamespace"


@asynccontextmanager
async def open_server_snapshot(server: Server) -> AsyncIterator["ServerSnapshot"]:
    with explain_errors(server):
        raw = await connect(server, as_bot=False)
    try:
        session = Session(raw)
        with explain_errors(server):
            await session.command("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            await session.lift_timeouts()
        yield ServerSnapshot(server, session)
    finally:
        raw.terminate()


class ServerSnapshot:
    def __init__(self, server: Server, session: Session) -> None:
        self.location, self._session = server, session

    async def query(self, sql: str, *values: object) -> Sequence[Row]:
        with explain_errors(self.location):
            return await self._session.query(sql, *values)

    async def tables(self) -> list[str]:
        with explain_errors(self.location):
            return await self._session.tables()

    async def engine(self) -> str:
        [(version,)] = await self.query("SHOW server_version")
        return f"PostgreSQL {version.split()[0]}"

    async def size(self) -> int:
        [(size,)] = await self.query(
            f"SELECT sum(pg_total_relation_size(oid)) FROM pg_class WHERE relkind = 'r' AND {_OURS}"
        )
        return int(size or 0)

    async def damage(self) -> list[str]:
        """Return the damage that an ordinary user can find. A check of every page needs a superuser and pg_amcheck."""
        rows = await self.query(
            f"SELECT relname FROM pg_index JOIN pg_class ON oid = indexrelid WHERE NOT indisvalid AND {_OURS}"
        )
        return [f"index {name} is invalid" for (name,) in rows]
