"""Defines what SQLite and PostgreSQL both offer, so that a query is written once, with `?` for its values."""

from collections.abc import Sequence, Sized
from contextlib import AbstractAsyncContextManager
from typing import Any, Protocol, get_args

from msgspec import Struct

Row = Sequence[Any]
Columns = tuple[tuple[str, type], ...]  # each a name, and int or str


class CannotOpen(Exception):
    """Signals that the database cannot be used. Its message tells the operator why, and what to do."""


class Unavailable(Exception):
    """Signals that the database is locked, full or away. Nothing was written."""


class Deadlock(Unavailable):
    """Signals that the server undid this transaction to let another through. It can be tried again at once."""


class WrongKindOfServer(Unavailable):
    """Signals that the server is of a kind that the bot cannot use. Its message says what to use instead."""


class CommitUnknown(Exception):
    """Signals that a commit was under way when we stopped waiting, so it may yet take effect."""


DATABASE_FAULTS = (Unavailable, CommitUnknown)  # the transient ones


class Connection(Protocol):
    async def query(self, sql: str, *values: object) -> Sequence[Row]:
        """Run one statement, and return its rows if it has any."""

    async def query_batch(self, sql: str, columns: Columns, rows: Sequence[Row]) -> Sequence[Row]:
        """Run one statement that reads `rows` as a table named `batch`: one round trip however many there are."""


class Transaction(Connection, Protocol):
    async def lock(self, key: int) -> None:
        """Block every other transaction that locks the same key, in any process, until this one ends."""

    async def lift_timeouts(self) -> None:
        """Let the rest of this transaction take as long as maintenance needs, whatever limits the server sets."""

    async def run_script(self, sql: str) -> None:
        """Run a migration."""


class Database(Connection, Protocol):
    """Runs queries and transactions. Its own queries only read: they see the last commit, and wait for no writer."""

    @property
    def long_reads(self) -> Connection:
        """Return the connection for a query that reads many rows or large ones, so that no turn waits behind it."""

    def transaction(self) -> AbstractAsyncContextManager[Transaction]:
        """Begin a transaction, which is on disk when the block ends, or is undone if the block raises.

        Do nothing slow inside it: on SQLite, all other writers wait.
        """

    async def tables(self) -> list[str]: ...

    async def vacuum(self) -> None:
        """Remove deleted rows from the files, as far as this database can."""

    async def close(self) -> None: ...


class Statement(Struct, frozen=True):
    """Holds SQL that reads its rows from the table `batch`, and says how a commit runs it."""

    sql: str
    columns: Columns
    stage: int = 2  # in a commit, lower stages run first, so that a row exists before another refers to it
    required: bool = False  # it returns a row for each that it writes, and the commit fails unless it writes them all


class Write(Struct, frozen=True):
    """Holds one row for a statement. Rows that are committed together share one run of it."""

    statement: Statement
    row: Row

    async def run(self, tx: Connection) -> None:
        await tx.query_batch(self.statement.sql, self.statement.columns, [self.row])


def insert(table: str, shape: Columns, on_conflict: str = "DO NOTHING") -> Statement:
    names = ", ".join(name for name, _ in shape)
    # SQLite needs a WHERE to tell the ON of an upsert from that of a join.
    sql = f"INSERT INTO {table} ({names}) SELECT {names} FROM batch WHERE true ON CONFLICT {on_conflict}"
    return Statement(sql, shape)


def upsert(table: str, shape: Columns, keys: int = 1) -> Statement:
    """Return a statement that inserts rows, or updates those that exist.

    The first `keys` columns are the table's key.
    """
    key = ", ".join(name for name, _ in shape[:keys])
    changed = ", ".join(f"{name} = excluded.{name}" for name, _ in shape[keys:])
    return insert(table, shape, f"({key}) DO UPDATE SET {changed}")


def columns_of(kind: type[Struct]) -> Columns:
    return tuple((name, int if int in (held, *get_args(held)) else str) for name, held in kind.__annotations__.items())


def columns(**types: type[int] | type[str]) -> Columns:
    return tuple(types.items())


def placeholders(values: Sized) -> str:
    return ", ".join("?" * len(values))
