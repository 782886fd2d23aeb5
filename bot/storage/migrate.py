"""Brings a database up to date from the numbered files in `migrations/`."""

from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path

import migrations
from bot.storage.backends.snapshots import Snapshot
from bot.storage.database import CannotOpen, Database, Transaction
from bot.storage.tables import installation, streaks, totals
from migrations import third_format

CREATE_MIGRATIONS_TABLE = "CREATE TABLE IF NOT EXISTS migrations (number INTEGER PRIMARY KEY);"
_APPLIED = "SELECT number FROM migrations ORDER BY number"
_MIGRATING = 1  # a lock key
_SUMMARIES = 2  # the migration whose tables are worked out from the results before it
_KEYS_FOR_WORDS = 3  # the migration that has a part in Python


class NewerSchema(CannotOpen):
    """Signals that a later release has migrated the database."""


def scripts() -> dict[int, str]:
    found = sorted(Path(migrations.__file__).parent.glob("[0-9]*.sql"))
    return {int(file.name.partition("_")[0]): file.read_text("utf-8") for file in found}


async def applied(db: Snapshot) -> list[int]:
    """Return the numbers of the migrations that have run.

    Raise `CannotOpen` if this release cannot use the database.
    """
    tables = await db.tables()
    if not tables:
        return []
    if "migrations" not in tables or not await _has_our_migrations_table(db):
        raise CannotOpen(
            f"{db.location} is not Lamplighter's: it holds other tables, such as {min(tables)}. "
            "It was left untouched. Lamplighter needs a database of its own."
        )
    done = [number for (number,) in await db.query(_APPLIED)]
    _refuse_newer(done)
    return done


def pending(done: list[int]) -> list[int]:
    return [number for number in scripts() if number not in done]


async def migrate(db: Database, back_up: Callable[[int], Awaitable[None]]) -> None:
    """Run all that is pending in one transaction: a failure or a kill leaves the old database whole.

    Of processes that start together, only the first finds anything to do. It calls `back_up` with the old format.
    """
    async with db.transaction() as tx:
        await tx.lift_timeouts()  # before the wait for another process that is migrating
        await tx.lock(_MIGRATING)
        await tx.run_script(CREATE_MIGRATIONS_TABLE)
        done = [number for (number,) in await tx.query(_APPLIED)]
        _refuse_newer(done)
        if done and pending(done):
            await back_up(done[-1])
        await upgrade(tx, done)


async def upgrade(tx: Transaction, done: list[int]) -> None:
    """Bring a database that has had the migrations in `done` to the latest format."""
    await run(tx, pending(done))
    await installation.make_secret(tx)
    if done and done[-1] < _SUMMARIES:
        await totals.fill(tx)
        await streaks.fill(tx)
    if done and done[-1] < _KEYS_FOR_WORDS:
        await third_format.rewrite_rows(tx)


async def run(tx: Transaction, numbers: Iterable[int]) -> None:
    known = scripts()
    for number in numbers:
        await tx.run_script(known[number])
        await tx.query("INSERT INTO migrations (number) VALUES (?)", number)


async def _has_our_migrations_table(db: Snapshot) -> bool:
    """Return whether the table `migrations` is ours, since many programs have one of that name."""
    rows = await db.query("SELECT * FROM migrations LIMIT 1")
    return bool(rows) and [type(value) for value in rows[0]] == [int]


def _refuse_newer(done: list[int]) -> None:
    known = scripts()
    if set(done) - known.keys():
        raise NewerSchema(
            f"The database is from a newer version of Lamplighter: its format is {max(done)}, and this version "
            f"knows up to {max(known)}. It was left untouched. Upgrade Lamplighter, or restore an older backup."
        )
