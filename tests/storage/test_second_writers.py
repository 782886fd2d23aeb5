"""No two connections write to a SQLite file or checkpoint it at once, which an old SQLite does not survive."""

import asyncio
from contextlib import asynccontextmanager
from datetime import UTC, datetime

import pytest

from bot.storage.backends import sqlite
from bot.storage.backends.locations import locate
from bot.storage.backup.daily import back_up_if_due
from bot.storage.database import CannotOpen
from bot.storage.opening import open_database
from tests.storage.contents import killed_after


@pytest.fixture
def paused_after(monkeypatch):
    """Hold a connection at the end of a statement, where SQLite has released its own lock and may be checkpointing."""
    monkeypatch.setattr(sqlite, "BUSY_RETRIES", 1)
    query = sqlite._SqliteConnection.query

    @asynccontextmanager
    async def pause(statement, work):
        reached, resume = asyncio.Event(), asyncio.Event()

        async def query_and_wait(self, sql, *values):
            rows = await query(self, sql, *values)
            if statement in sql and not reached.is_set():
                reached.set()
                await resume.wait()
            return rows

        monkeypatch.setattr(sqlite._SqliteConnection, "query", query_and_wait)
        task = asyncio.create_task(work)
        await reached.wait()
        try:
            yield
        finally:
            resume.set()
            await task

    return pause


@pytest.mark.parametrize("statement", ["COMMIT", "VACUUM", "wal_checkpoint"])
async def test_the_library_and_the_daily_backup_wait_for_the_bot(
    sqlite_url, lamplighter, paused_after, statement, tmp_path
):
    (tmp_path / "hut.txt").write_text("0|Hut|Straw.|1|-1|-1|-1|\n1|Loft|Hay.|-1|-1|0|-1|\n")
    async with open_database(sqlite_url) as bot:
        async with paused_after(statement, write(bot) if statement == "COMMIT" else bot.vacuum()):
            code, output = await lamplighter(sqlite_url, "library", "add", "hut.txt")
            assert (code, "has it locked" in output) == (1, True), output
            with pytest.raises(CannotOpen, match="has it locked"):
                await back_up_if_due(locate(sqlite_url), 1, datetime.now(UTC))
        assert "Added hut, version 1" in (await lamplighter(sqlite_url, "library", "add", "hut.txt"))[1]


async def test_a_writer_that_is_killed_leaves_no_lock(sqlite_url, lamplighter):
    killed_after(sqlite_url, "async with open_database(url) as db, db.transaction(): die()")
    assert "has nothing called" in (await lamplighter(sqlite_url, "library", "remove", "hut"))[1]


async def write(db):
    async with db.transaction() as tx:
        await tx.query("SELECT 1")
