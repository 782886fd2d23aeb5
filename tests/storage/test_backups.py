import asyncio
import shutil
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from bot.storage.backends.locations import backup_path, locate
from bot.storage.backends.snapshots import open_snapshot
from bot.storage.backup import daily
from bot.storage.backup.files import back_up
from bot.storage.database import CannotOpen
from bot.storage.opening import open_database
from tests.storage.contents import change, contents, fill, leave_in_the_log, names_in
from tests.support.harness import Harness

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)


@pytest.fixture
def full_disk(monkeypatch):
    disk = SimpleNamespace(free=1 << 20)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: disk)
    return disk


def kept_in(output):
    return output.rpartition("kept in ")[2].partition(".\n")[0]


def daily_backups(url):
    return sorted(file.name.partition("daily-")[2] for file in backup_path(locate(url), "any").parent.glob("*daily*"))


async def test_a_backup_is_one_private_file_with_every_row(database_url, lamplighter, tmp_path):
    await fill(database_url)
    file = tmp_path / "new folder" / "copy #1?.db"
    assert (await lamplighter(database_url, "backup", file))[0] == 0
    assert names_in(file.parent) == [file.name]
    assert file.stat().st_mode & 0o777 == 0o600
    assert await contents(f"sqlite:///{file.rename(tmp_path / 'copy.db')}") == await contents(database_url)


async def test_a_backup_made_during_play_is_of_one_moment(harness, tmp_path):
    async def pace(player):
        while not copying.done():
            for way in ("east", "west"):
                assert (await player.type(way)).turn_ref

    players = [harness.player() for _ in range(4)]
    for player in players:
        await player.play("explore")
        await player.type("east")
        await player.type("west")
    copying = asyncio.create_task(back_up(locate(harness.url), tmp_path / "copy.db"))
    await asyncio.gather(copying, *map(pace, players))
    async with open_snapshot(tmp_path / "copy.db") as copy:
        found = await copy.query("SELECT turn, (SELECT max(number) FROM turns WHERE save_id = id) FROM saves")
    assert [turn == last_row >= 2 for turn, last_row in found] == [True] * 4


async def test_a_backup_overwrites_nothing(sqlite_url, lamplighter, tmp_path):
    await fill(sqlite_url)
    before = await contents(sqlite_url)
    (tmp_path / "notes").write_text("mine")
    for name, advice in [("notes", "exists"), ("test.db", "exists"), ("test.db-wal", "itself"), (".", "folder")]:
        code, output = await lamplighter(sqlite_url, "backup", name)
        assert (code, advice in output) == (1, True), output
    assert (tmp_path / "notes").read_text() == "mine"
    assert await contents(sqlite_url) == before


async def test_a_backup_of_nothing_is_refused(database_url, lamplighter, tmp_path):
    assert (await lamplighter(database_url, "backup", "copy.db"))[0] == 1
    assert not names_in(tmp_path)


async def test_a_damaged_database_makes_no_backup(sqlite_url, lamplighter, tmp_path):
    await fill(sqlite_url)
    locate(sqlite_url).write_bytes(locate(sqlite_url).read_bytes()[:-4096] + bytes(4096))
    code, output = await lamplighter(sqlite_url, "backup", "out/copy.db")
    assert (code, "test.db is damaged" in output) == (1, True), output
    assert not names_in(tmp_path / "out")


async def test_a_backup_that_is_stopped_leaves_no_file(database_url, tmp_path):
    await fill(database_url)
    copying = asyncio.create_task(back_up(locate(database_url), tmp_path / "out" / "copy.db"))
    while not list(tmp_path.glob("out/*")):  # noqa: ASYNC110
        await asyncio.sleep(0)
    copying.cancel()
    await asyncio.wait([copying])
    assert not names_in(tmp_path / "out")


async def test_a_restore_brings_back_old_buttons_and_keeps_what_it_replaces(database_url, lamplighter):
    async with Harness(database_url) as harness:
        player = harness.player()
        card = await player.play("explore")
        await lamplighter(database_url, "backup", "copy.db")
        moved = await player.press(card, "East")
        await player.type("east")

        code, output = await lamplighter(database_url, "restore", "copy.db")
        assert (code, "already running" in output) == (1, True)
    replaced = await contents(database_url)

    code, output = await lamplighter(database_url, "restore", "copy.db")
    assert code == 0, output
    assert await contents(f"sqlite:///{kept_in(output)}") == replaced
    async with harness:
        again = await player.press(card, "East")
    assert (again.title, again.turn_ref) == (moved.title, moved.turn_ref)


async def test_a_backup_restores_onto_a_new_installation_of_either_kind(database_url, lamplighter, tmp_path):
    await fill(f"sqlite:///{tmp_path}/copy.db")
    code, output = await lamplighter(database_url, "restore", "copy.db")
    assert (code, "replaced" in output) == (0, False)
    assert await contents(database_url) == await contents("sqlite:///copy.db")


async def test_a_restore_takes_back_an_upgrade(database_url, lamplighter, next_release):
    await fill(database_url)
    before = await contents(database_url)
    downgrade = next_release("CREATE TABLE pets (id INTEGER PRIMARY KEY REFERENCES players (id));")
    await change(database_url, "DELETE FROM turns")
    downgrade()
    [backup] = backup_path(locate(database_url), "any").parent.iterdir()
    code, output = await lamplighter(database_url, "restore", backup)
    assert (code, "kept in" in output) == (0, True)
    assert await contents(database_url) == before


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (lambda good: b"", "is empty"),
        (lambda good: b"Dear diary,\n" * 100, "not a SQLite database"),
        (lambda good: good[: len(good) // 2], "damaged"),
        (lambda good: good[:-100], "damaged"),
        (lambda good: good[:-4096] + bytes(4096), "damaged"),
    ],
)
async def test_a_bad_file_restores_nothing(sqlite_url, lamplighter, tmp_path, spoil, advice):
    await fill(sqlite_url)
    await lamplighter(sqlite_url, "backup", "copy.db")
    before, file = locate(sqlite_url).read_bytes(), tmp_path / "copy.db"
    file.write_bytes(spoil(file.read_bytes()))
    code, output = await lamplighter(sqlite_url, "restore", file)
    assert (code, advice in output) == (1, True), output
    assert locate(sqlite_url).read_bytes() == before


async def test_a_missing_or_newer_file_or_the_database_itself_is_not_restored(sqlite_url, lamplighter):
    await fill(sqlite_url)
    await change("sqlite:///newer.db", "INSERT INTO migrations VALUES (9999)")
    for name, advice in [("typo.db", "no database at"), ("newer.db", "newer version"), ("test.db", "itself")]:
        code, output = await lamplighter(sqlite_url, "restore", name)
        assert (code, advice in output) == (1, True), output


@pytest.mark.parametrize("file_is", ["whole", "damaged", "deleted"])
async def test_a_killed_bots_log_is_not_replayed_over_a_restore(sqlite_url, lamplighter, file_is):
    await fill(sqlite_url)
    await lamplighter(sqlite_url, "backup", "copy.db")
    leave_in_the_log(sqlite_url, "DELETE FROM turns")
    if file_is == "damaged":
        locate(sqlite_url).write_bytes(b"rubble" * 1000)
    elif file_is == "deleted":
        locate(sqlite_url).unlink()
    code, output = await lamplighter(sqlite_url, "restore", "copy.db")
    assert code == 0, output
    async with open_database(sqlite_url):
        assert await contents(sqlite_url) == await contents("sqlite:///copy.db")
    if file_is == "whole":
        assert (await contents(f"sqlite:///{kept_in(output)}"))["turns"] == []


@pytest.mark.parametrize("is_new", [True, False])
async def test_a_file_that_another_program_has_open_is_not_replaced(sqlite_url, lamplighter, is_new):
    if not is_new:
        await fill(sqlite_url)
    async with open_database(sqlite_url, exclusive=False):
        await lamplighter(sqlite_url, "backup", "copy.db")
        code, output = await lamplighter(sqlite_url, "restore", "copy.db")
    assert (code, "Another program" in output) == (1, True)


async def test_there_is_one_backup_a_day_whoever_asks_and_the_newest_are_kept(harness, caplog):
    caplog.set_level("INFO")
    location = locate(harness.url)
    await back_up(location, backup_path(location, "format-1"))
    for hours in (0, 1, 11, 12, 13, 36):
        await asyncio.gather(*(daily.back_up_if_due(location, 2, NOON + timedelta(hours=hours)) for _ in range(2)))
    assert caplog.text.count("Backed up") == 3
    assert daily_backups(harness.url) == ["2026-03-03.db", "2026-03-04.db"]
    assert backup_path(location, "format-1").exists()


async def test_a_clock_that_was_years_ahead_stops_no_backup(harness):
    for now in (NOON.replace(year=2040), NOON):
        await daily.back_up_if_due(locate(harness.url), 1, now)
    assert daily_backups(harness.url) == ["2026-03-02.db"]


async def test_a_full_disk_costs_no_old_backup_and_is_tried_again(harness, full_disk):
    location = locate(harness.url)
    full_disk.free = 1 << 30
    await daily.back_up_if_due(location, 1, NOON)
    full_disk.free = 1 << 20
    with pytest.raises(CannotOpen, match="1 MiB free"):
        await daily.back_up_if_due(location, 1, NOON + timedelta(hours=24))
    assert daily_backups(harness.url) == ["2026-03-02.db"]
    full_disk.free = 1 << 30
    await daily.back_up_if_due(location, 1, NOON + timedelta(hours=25))
    assert daily_backups(harness.url) == ["2026-03-03.db"]


async def test_a_failed_daily_backup_is_logged_and_not_raised(sqlite_url, full_disk, caplog):
    await fill(sqlite_url)
    await daily.maintain_backups(sqlite_url, 7)
    assert "The daily backup failed" in caplog.text


async def test_a_restore_that_dies_leaves_no_half_file_under_a_final_name(sqlite_url, lamplighter, monkeypatch):
    await fill(sqlite_url)
    await lamplighter(sqlite_url, "backup", "copy.db")
    names = []

    def die_half_way(source, target):
        target.write_bytes(source.read_bytes()[:5000])
        names.extend(path.name for path in target.parent.iterdir())
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("shutil.copyfile", die_half_way)
    assert (await lamplighter(sqlite_url, "restore", "copy.db"))[0] == 1
    assert [name.rpartition(".")[2] for name in names] == ["partial"]


async def test_sqlite_asks_macos_for_a_real_sync(sqlite_url):
    async with open_database(sqlite_url) as db, db.transaction() as tx:
        assert await tx.query("PRAGMA fullfsync") == [(1,)]
