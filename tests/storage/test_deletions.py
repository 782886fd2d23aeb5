"""What people delete stays deleted through a restore, and old backups and records expire."""

import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from bot.engine import Action, Tone
from bot.storage.backends.locations import backup_path, locate, with_ending
from bot.storage.backup import daily
from tests.party.helpers import gather
from tests.released.fixtures import FOLDER
from tests.storage.contents import change, contents, names_in
from tests.support.guilds import count
from tests.support.harness import Harness

pytestmark = pytest.mark.usefixtures("no_errors_logged")
MAY_BE_BACK = "may be back"


@pytest.fixture
def stopped(database_url):
    """Return a bot that runs only inside `async with`, since a restore needs it stopped."""
    return Harness(database_url)


@pytest.fixture
def restore(lamplighter, database_url):
    async def run(file):
        code, output = await lamplighter(database_url, "restore", file)
        assert code == 0, output
        return output

    return run


async def delete_data(player):
    answer = await player.harness.host.press(player.caller, Action("privacy.delete"), None)
    assert answer.tone is Tone.GOOD


async def tables_naming(url, player):
    return {name for name, rows in (await contents(url)).items() if str(player.caller.id) in repr(rows)}


def days_on(harness, days):
    return datetime.fromtimestamp(harness.now, UTC) + timedelta(days=days)


async def test_deleted_data_stays_deleted_through_one_restore_and_another(stopped, lamplighter, restore):
    async with stopped as harness:
        card, leaver, friend = await gather(harness, 2, "explore")
        await leaver.press(card, "North")
        for player in (leaver, friend):
            await player.play("explore")
        await lamplighter(harness.url, "backup", "copy.db")
        await delete_data(leaver)
    friends = await tables_naming("sqlite:///copy.db", friend)
    for _ in range(2):
        output = await restore("copy.db")
        assert ("Carried over 1 deletion " in output, MAY_BE_BACK in output) == (True, False)
        assert await tables_naming(harness.url, leaver) == set()
        assert await tables_naming(harness.url, friend) == friends


async def test_a_restored_file_has_no_trace_of_deleted_data(sqlite_url, lamplighter, tmp_path):
    async with Harness(sqlite_url) as harness:
        player = harness.player("Quillfeather")
        await player.play("explore")
        await lamplighter(sqlite_url, "backup", "copy.db")
        await delete_data(player)
    await lamplighter(sqlite_url, "restore", "copy.db")
    assert b"Quillfeather" not in locate(sqlite_url).read_bytes()
    assert names_in(tmp_path) == ["backups", "copy.db", "test.db", "test.db.lock", "test.db.write-lock"]


async def test_someone_who_played_again_gets_back_only_their_new_games(stopped, lamplighter, restore):
    async with stopped as harness:
        player = harness.player()
        await player.play("explore", name="Before")
        await lamplighter(harness.url, "backup", "before.db")
        await delete_data(player)
        await player.play("explore", name="After")
        await lamplighter(harness.url, "backup", "after.db")
    for file, names in [("after.db", [("After",)]), ("before.db", []), ("after.db", [("After",)])]:
        await restore(file)
        async with stopped:
            assert await harness.db.query("SELECT name FROM saves") == names


async def test_a_deleted_game_stays_deleted_and_its_owners_others_come_back(stopped, lamplighter, restore):
    async with stopped as harness:
        player = harness.player()
        await player.play("explore", name="Kept")
        await player.play("explore", name="Deleted", new=True)
        await lamplighter(harness.url, "backup", "copy.db")
        [(save_id,)] = await harness.db.query("SELECT id FROM saves WHERE name = 'Kept'")
        await harness.host.press(harness.player().caller, Action("saves.delete", str(save_id)), None)  # not theirs
        asked = await player.press(await player.type("saves"), "saves.ask")
        assert (await player.press(asked, "Confirm")).notice == "Deleted."
    await restore("copy.db")
    async with stopped:
        assert await harness.db.query("SELECT name FROM saves") == [("Kept",)]
        assert await harness.db.query("SELECT DISTINCT save_id FROM turns") == [(save_id,)]


@pytest.mark.parametrize("released", ["format-1.db", "format-2.db"])
async def test_deletions_are_carried_into_a_backup_of_an_older_format(stopped, restore, tmp_path, released):
    file = shutil.copy(FOLDER / released, tmp_path)
    await restore(file)
    assert "deletions" not in await contents(stopped.url)  # with nothing to carry over, the format is kept
    async with stopped as harness:
        [(player_id,)] = await harness.db.query("SELECT max(player_id) FROM results")
        await delete_data(player := harness.player(id=player_id))
    expected = await contents(harness.url)
    for _ in range(2):
        assert "only those since the upgrade" in await restore(file)
        assert await tables_naming(harness.url, player) == set()
        restored = await contents(harness.url)
        for table in ("results", "totals", "saves", "turns"):
            assert restored[table] == expected[table], table


async def test_deletions_are_read_from_a_newer_releases_database(stopped, lamplighter, restore):
    async with stopped as harness:
        await (player := harness.player()).play("explore")
        await lamplighter(harness.url, "backup", "copy.db")
        await delete_data(player)
    await change(harness.url, "INSERT INTO migrations VALUES (9999)")
    await restore("copy.db")
    assert await tables_naming(harness.url, player) == set()


@pytest.mark.parametrize("replaced", ["missing", "empty", "damaged", "damaged record", "new"])
async def test_a_restore_over_a_lost_database_deletes_nobody_and_says_so(sqlite_url, lamplighter, replaced):
    async with Harness("sqlite:///copy.db") as harness:
        await delete_data(player := harness.player())
        await player.play("explore")
    if replaced in ("empty", "damaged"):
        locate(sqlite_url).write_bytes(b"damaged" * 1000 * (replaced == "damaged"))
    elif replaced == "damaged record":
        await change(sqlite_url, "INSERT INTO deletions VALUES (1, 'text', NULL, NULL, '', '')")
    elif replaced == "new":
        await change(sqlite_url, "SELECT 1")
    code, output = await lamplighter(sqlite_url, "restore", "copy.db")
    assert (code, ("none was carried over" if replaced == "new" else MAY_BE_BACK) in output) == (0, True), output
    assert await contents(sqlite_url) == await contents("sqlite:///copy.db")


async def test_a_record_is_kept_for_thirty_days_and_while_an_older_backup_is(harness):
    location = locate(harness.url)
    await delete_data(harness.player())
    await daily.remove_expired(location, 7, days_on(harness, 29))
    assert await count(harness, "deletions") == 1

    older = backup_path(location, "daily-2026-03-01")
    older.parent.mkdir()
    older.touch()
    os.utime(older, (harness.now - 60,) * 2)
    await daily.remove_expired(location, 7, days_on(harness, 31))
    assert await count(harness, "deletions") == 1

    older.unlink()
    await daily.remove_expired(location, 7, days_on(harness, 31))
    assert await count(harness, "deletions") == 0


async def test_an_expired_record_is_reported_and_never_deletes_newer_games(stopped, lamplighter, restore):
    async with stopped as harness:
        await (player := harness.player()).play("explore")
        await lamplighter(harness.url, "backup", "before.db")
        await delete_data(player)
        await lamplighter(harness.url, "backup", "recorded.db")
        await player.play("explore")
        await daily.remove_expired(locate(harness.url), 7, days_on(harness, 31))
        await lamplighter(harness.url, "backup", "expired.db")
    assert MAY_BE_BACK not in await restore("recorded.db")
    assert MAY_BE_BACK not in await restore("expired.db")
    assert "saves" in await tables_naming(harness.url, player)
    for _ in range(2):
        assert "older than the records" in await restore("before.db")


@pytest.mark.parametrize(("kept", "days"), [(3, 3), (0, 7)])
async def test_the_backups_of_restores_and_upgrades_expire(sqlite_url, lamplighter, kept, days):
    location = locate(sqlite_url)
    shutil.copy(FOLDER / "format-2.db", location)
    await change(sqlite_url, "SELECT 1")
    folder = backup_path(location, "any").parent
    await lamplighter(sqlite_url, "restore", shutil.copy(folder / "test-format-2.db", folder / "test-format-2-mine.db"))
    await change(sqlite_url, "SELECT 1")
    with_ending(next(folder.glob("*replaced*")), "-wal").touch()
    for age, left in [(days - 0.1, 4), (days + 0.1, 1)]:
        for file in folder.iterdir():
            os.utime(file, ((datetime.now(UTC) - timedelta(days=age)).timestamp(),) * 2)
        await daily.maintain_backups(sqlite_url, kept)
        assert len([name for name in names_in(folder) if "daily" not in name]) == left
    assert (folder / "test-format-2-mine.db").exists()
    assert len(list(folder.glob("*daily*"))) == bool(kept)


async def test_tables_that_a_restore_moved_aside_expire(postgres_url, lamplighter):
    await change("sqlite:///copy.db", "SELECT 1")
    await change(postgres_url, "INSERT INTO migrations VALUES (9999)")
    name = (await lamplighter(postgres_url, "restore", "copy.db"))[1].partition("the schema ")[2].partition(".")[0]
    async with Harness(postgres_url) as harness:
        for days, left in [(6, [(1,)]), (8, [])]:
            await daily.remove_expired(locate(postgres_url), 7, datetime.now(UTC) + timedelta(days=days))
            assert await harness.db.query("SELECT 1 FROM pg_namespace WHERE nspname = ?", name) == left
