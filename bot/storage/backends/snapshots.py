"""Reads a database as it stood at one moment. Opening a snapshot creates nothing, changes nothing and blocks no bot."""

import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path, PurePath
from typing import Protocol
from urllib.parse import quote

import aiosqlite

from bot.storage.backends.connections import explain_errors, require_driver
from bot.storage.backends.locations import Location, Server, with_ending
from bot.storage.backends.sqlite import FILE_SIZE, TABLE_NAMES, TEXT_FACTORY
from bot.storage.database import CannotOpen, Row


class Snapshot(Protocol):
    """Reads one database at one moment, and raises any fault as `CannotOpen`."""

    @property
    def location(self) -> Location: ...

    async def query(self, sql: str, *values: object) -> Sequence[Row]: ...

    async def tables(self) -> list[str]: ...

    async def engine(self) -> str:
        """Return the database's name and version, such as `SQLite 3.40.1`."""

    async def size(self) -> int:
        """Return the database's size in bytes."""

    async def damage(self) -> list[str]:
        """Return what the database's own check finds wrong."""


@asynccontextmanager
async def open_snapshot(location: Location) -> AsyncIterator[Snapshot]:
    with explain_errors(location):
        require_driver(location)
    if isinstance(location, Server):
        from bot.storage.backends.postgres_snapshot import open_server_snapshot

        async with open_server_snapshot(location) as server:
            yield server
    else:
        async with open_file_snapshot(location) as file:
            yield file


@asynccontextmanager
async def open_file_snapshot(path: Path) -> AsyncIterator["FileSnapshot"]:
    with explain_errors(path):
        if not path.is_file():
            raise CannotOpen(f"There is no database at {path}. Check the path.")
        # As it closes, `rw` would checkpoint a killed bot's log, and `ro` would leave a new log file behind.
        mode = "ro" if with_ending(path, "-wal").exists() else "rw"
        raw = await aiosqlite.connect(sqlite_uri(path.absolute(), mode), uri=True, isolation_level=None)
    try:
        raw.text_factory = TEXT_FACTORY
        snapshot = FileSnapshot(path, raw)
        await snapshot.query("PRAGMA query_only = ON")
        await snapshot.query("BEGIN")
        yield snapshot
    finally:
        await raw.interrupt()  # a long copy must not keep the bot from stopping
        await raw.close()


def sqlite_uri(path: PurePath, mode: str) -> str:
    """Return the URI by which SQLite opens a file in this mode."""
    # `Path.as_uri` makes the server of a Windows share the URI's host, and SQLite refuses any host.
    return f"file:{quote(os.fsencode(path), safe='')}?mode={mode}"


class FileSnapshot:
    def __init__(self, path: Path, raw: aiosqlite.Connection) -> None:
        self.location, self._raw = path, raw

    async def query(self, sql: str, *values: object) -> Sequence[Row]:
        with explain_errors(self.location):
            return list(await self._raw.execute_fetchall(sql, values))

    async def tables(self) -> list[str]:
        rows = await self.query(TABLE_NAMES)
        return [name for (name,) in rows]

    async def engine(self) -> str:
        return f"SQLite {aiosqlite.sqlite_version}"

    async def size(self) -> int:
        [(size,)] = await self.query(FILE_SIZE)
        return int(size)

    async def damage(self) -> list[str]:
        [(page_size,)] = await self.query("PRAGMA page_size")
        if self.location.stat().st_size % page_size:  # SQLite would read the missing end as zeros
            return ["the file is cut short"]
        return [found for (found,) in await self.query("PRAGMA integrity_check(5)") if found != "ok"]

    async def save_as(self, empty_file: Path) -> None:
        """Copy what is committed by now, leaving out the free pages. It ends the snapshot."""
        await self.query("ROLLBACK")
        await self.query("PRAGMA query_only = OFF")
        try:
            await self._raw.execute_fetchall("VACUUM INTO ?", [str(empty_file.absolute())])
        except aiosqlite.OperationalError:
            raise  # a fault of the disk that is written to, for the caller to explain
        except aiosqlite.DatabaseError as error:
            raise CannotOpen(f"{self.location} is damaged, and cannot be copied: {error}.") from None
