"""Copies every row from one database to another of either kind, a page at a time, and then compares the two."""

from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from hashlib import blake2b

import msgspec

from bot.storage import migrate
from bot.storage.backends.snapshots import Snapshot
from bot.storage.backup import schema
from bot.storage.backup.schema import Table
from bot.storage.database import CannotOpen, Connection, Row, Transaction, placeholders

PAGE_ROWS = 250
PAGE_ROWS_WITH_FILES = 2  # a row of `worlds` can be megabytes

Progress = Callable[[str, int, int], None]  # what is being done, how many rows of it are, and of how many


def no_progress(doing: str, done: int, total: int) -> None:
    pass


@dataclass
class _Digest:
    """Hashes some rows, to the same result in whatever order they come."""

    rows: int = 0
    sum: int = 0

    def add(self, page: Sequence[Row]) -> None:
        self.rows += len(page)
        self.sum += sum(int.from_bytes(blake2b(msgspec.msgpack.encode(row), digest_size=16).digest()) for row in page)


async def format_of(source: Snapshot) -> list[int]:
    """Return the migrations that a database has had, or raise `CannotOpen` if it cannot be copied."""
    if not (applied := await migrate.applied(source)):
        raise CannotOpen(
            f"{source.location} is empty: Lamplighter has never run on it. Check that it is the right one."
        )
    return applied


async def drop_tables(tx: Transaction, applied: list[int]) -> None:
    for name in ["migrations", *(table.name for table in reversed(schema.tables(applied)))]:
        await tx.run_script(f"DROP TABLE IF EXISTS {name};")


async def copy(source: Snapshot, tx: Transaction, progress: Progress = no_progress) -> dict[str, int]:
    """Fill a database that has no tables, in the source's own format. Returns the count of rows in each table."""
    applied = await format_of(source)
    tables = schema.tables(applied)
    await tx.run_script(migrate.CREATE_MIGRATIONS_TABLE)
    await migrate.run(tx, applied)
    for table in reversed(tables):
        await tx.query(f"DELETE FROM {table.name}")  # what a migration put there, the source has too

    total = sum([(await source.query(f"SELECT count(*) FROM {table.name}"))[0][0] for table in tables])
    sent, arrived = ({table.name: _Digest() for table in tables} for _ in range(2))
    for table in tables:
        async for page in _pages(source, table):
            _require_valid(source, table, page)
            await _insert(tx, table, page)
            sent[table.name].add(page)
            progress("Copying", sum(digest.rows for digest in sent.values()), total)
    for table in tables:
        async for page in _pages(tx, table):
            arrived[table.name].add(page)
            progress("Verifying", sum(digest.rows for digest in arrived.values()), total)

    if differing := [name for name in sent if sent[name] != arrived[name]]:
        raise CannotOpen(f"The copy of {', '.join(differing)} differs from {source.location}, so it was not kept.")
    if sum(digest.rows for digest in arrived.values()) != total:
        raise CannotOpen(f"Not every row of {source.location} could be read, so the copy was not kept.")
    return {name: digest.rows for name, digest in sent.items()}


async def _pages(db: Snapshot | Connection, table: Table) -> AsyncIterator[Sequence[Row]]:
    """Yield a table's rows in pages.

    Each starts after the last one's key, so a late page costs no more than the first.
    """
    key, places = ", ".join(table.key), [list(table.columns).index(name) for name in table.key]
    size = PAGE_ROWS_WITH_FILES if bytes in table.columns.values() else PAGE_ROWS
    select, limit = f"SELECT {', '.join(table.columns)} FROM {table.name}", f"ORDER BY {key} LIMIT {size}"
    page = await db.query(f"{select} {limit}")
    while page:
        yield page
        last = [page[-1][place] for place in places]
        page = await db.query(f"{select} WHERE ({key}) > ({placeholders(last)}) {limit}", *last)


def _require_valid(source: Snapshot, table: Table, page: Sequence[Row]) -> None:
    """Refuse rows that PostgreSQL could not hold. SQLite allows any type in any column, and NUL in text."""
    for row in page:
        for (column, kind), value in zip(table.columns.items(), row, strict=True):
            if value is not None and (type(value) is not kind or (isinstance(value, str) and "\0" in value)):
                values = dict(zip(table.columns, row, strict=True))
                where = " and ".join(f"{name} = {values[name]!r}" for name in table.key)
                raise CannotOpen(
                    f"In {source.location}, {table.name}.{column} is damaged where {where}. "
                    "Mend or delete that row, and try again."
                )


async def _insert(tx: Connection, table: Table, page: Sequence[Row]) -> None:
    into = f"INSERT INTO {table.name} ({', '.join(table.columns)})"
    if set(table.columns.values()) <= {int, str}:
        await tx.query_batch(f"{into} SELECT * FROM batch", tuple(table.columns.items()), page)
    else:
        for row in page:
            await tx.query(f"{into} VALUES ({placeholders(row)})", *row)
