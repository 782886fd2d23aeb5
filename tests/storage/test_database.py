"""What both kinds of database promise."""

import asyncio

import pytest

from bot.storage.database import columns
from bot.storage.opening import open_database

ADD = "INSERT INTO players (id) VALUES (?)"


@pytest.fixture
async def db(database_url):
    async with open_database(database_url) as db:
        yield db


async def test_a_question_mark_in_a_string_is_no_placeholder(db):
    assert await db.query("SELECT 'who''s there?' || ? -- or here?\n", "!") == [("who's there?!",)]


@pytest.mark.parametrize("size", [0, 1, 600])
async def test_a_batch_comes_back_as_it_went(db, size):
    rows = [(-(2**63) + row, None if row % 2 else f'{{"{row}", NULL}}\\') for row in range(size)]
    assert await db.query_batch("SELECT * FROM batch ORDER BY id", columns(id=int, name=str), rows) == rows


async def test_text_sorts_by_its_bytes(db):
    async with db.transaction() as tx:
        await tx.query("INSERT INTO installation VALUES ('a', ''), ('é', ''), ('B', ''), ('z', '')")
    assert await db.query("SELECT key FROM installation WHERE value = '' ORDER BY key") == [
        ("B",),
        ("a",),
        ("z",),
        ("é",),
    ]


async def test_a_reader_neither_waits_for_a_writer_nor_sees_its_work(db):
    async with db.transaction() as tx:
        await tx.query(ADD, 1)
        assert await db.query("SELECT id FROM players") == []
    assert await db.query("SELECT id FROM players") == [(1,)]


@pytest.mark.parametrize("ending", [KeyError, asyncio.CancelledError])
async def test_a_transaction_that_raises_is_undone(db, ending):
    async def give_up():
        async with db.transaction() as tx:
            await tx.query(ADD, 1)
            raise ending

    for _ in range(6):  # more often than there are connections
        with pytest.raises(ending):
            await give_up()
    assert await db.query("SELECT id FROM players") == []


async def test_a_lock_makes_a_read_and_a_write_one_step(db):
    async def add_next():
        async with db.transaction() as tx:
            await tx.lock(2**63 - 1)
            [(count,)] = await tx.query("SELECT count(*) FROM players")
            await tx.query(ADD, count)

    await asyncio.gather(*(add_next() for _ in range(12)))
    assert await db.query("SELECT count(*) FROM players") == [(12,)]
