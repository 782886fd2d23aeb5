import pytest

from bot.storage import migrate
from bot.storage.backup import rows, schema
from bot.storage.opening import open_database
from tests.storage.contents import change, contents, fill, names_in
from tests.support.harness import Harness


@pytest.fixture
def transfer(lamplighter):
    return lambda source, target: lamplighter("", "transfer", source, target)


@pytest.fixture
def file_url(tmp_path):
    return f"sqlite:///{tmp_path / 'other.db'}"


def test_every_table_has_a_key_to_page_by():
    assert [table.name for table in schema.tables(list(migrate.scripts())) if not table.key] == []


async def test_every_row_goes_there_and_back(file_url, database_url, transfer, monkeypatch):
    monkeypatch.setattr(rows, "PAGE_ROWS", 2)
    await fill(file_url)
    await change(file_url, "UPDATE saves SET debrief = NULL, hinted_turn = NULL")
    before = await contents(file_url)
    for source, target in [(file_url, database_url), (database_url, "sqlite:///back.db")]:
        code, output = await transfer(source, target)
        assert code == 0, output
        assert "Verifying" in output
        assert await contents(source) == await contents(target) == before


async def test_old_buttons_work_afterwards(file_url, database_url, transfer):
    async with Harness(file_url) as harness:
        player = harness.player()
        card = await player.play("explore")
    for turn, target in enumerate([database_url, "sqlite:///back.db"], 1):
        assert (await transfer(harness.url, target))[0] == 0
        harness.url = target
        async with harness:
            card = await player.press(card, "East")
        assert card.turn_ref.turn == turn


async def test_an_older_source_is_copied_as_it_is_and_upgraded_later(file_url, database_url, transfer, next_release):
    await fill(file_url)
    async with open_database(database_url):
        next_release("DELETE FROM turns;")
    await change(database_url, "INSERT INTO installation VALUES ('commands', 'of a trial run')")
    assert (await transfer(file_url, database_url))[0] == 0
    assert await contents(database_url) == await contents(file_url)
    async with open_database(database_url) as db:
        assert not await db.query("SELECT * FROM turns")


async def test_a_target_that_holds_data_is_refused(file_url, database_url, transfer):
    await fill(file_url)
    await change(database_url, "INSERT INTO players (id) VALUES (1)")
    before = await contents(database_url)
    code, output = await transfer(file_url, database_url)
    assert (code, "already holds data" in output) == (1, True)
    assert await contents(database_url) == before


async def test_a_database_in_use_is_refused_at_either_end(file_url, harness, transfer):
    await fill(file_url)
    for ends in [(harness.url, "sqlite:///new.db"), (file_url, harness.url)]:
        code, output = await transfer(*ends)
        assert (code, "already running" in output) == (1, True)
    assert (await harness.player().play("explore")).turn_ref


async def test_a_mistyped_source_makes_no_file(file_url, sqlite_url, transfer, tmp_path):
    assert "no database at" in (await transfer(file_url, sqlite_url))[1]
    assert "the same" in (await transfer(file_url, file_url))[1]
    assert not names_in(tmp_path)


async def test_a_copy_that_differs_only_in_content_is_not_kept(file_url, database_url, transfer, monkeypatch):
    async def insert_and_spoil(tx, harness, page):
        await insert(tx, harness, page)
        await tx.query("UPDATE turns SET action = 'spoilt'")

    insert = rows._insert
    monkeypatch.setattr(rows, "_insert", insert_and_spoil)
    await fill(file_url)
    code, output = await transfer(file_url, database_url)
    assert (code, "The copy of turns differs" in output) == (1, True)
    assert await contents(database_url) == {}


async def test_a_damaged_row_is_named(file_url, database_url, transfer):
    await fill(file_url, rows=1)
    await change(file_url, "UPDATE saves SET turn = 'seven'")
    code, output = await transfer(file_url, database_url)
    assert (code, f"saves.turn is damaged where id = {2**63 - 1}" in output) == (1, True)
