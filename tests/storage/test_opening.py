import asyncio
import logging
import sqlite3
import threading
from contextlib import closing

import pytest

from bot.storage import migrate
from bot.storage.backends.locations import backup_path, locate
from bot.storage.backup import health
from bot.storage.database import CannotOpen
from bot.storage.opening import open_database
from tests.storage.contents import change, contents, fill, killed_after, leave_in_the_log, names_in
from tests.support.harness import Harness

FORMAT = max(migrate.scripts())


async def refusal(url):
    with pytest.raises(CannotOpen) as refused:
        async with open_database(url):
            pass
    return str(refused.value)


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("data/lamplighter.db", "sqlite:///data"),
        ("mysql://bot:hunter2@127.0.0.1/games", "postgresql://user"),
        ("sqlite://lamplighter.db", "three slashes"),
        ("sqlite:///", "three slashes"),
        ("sqlite:///:memory:", "three slashes"),
        ("sqlite:///games.db?mode=ro", "no options"),
        ("postgresql://bot:hunter2/x@127.0.0.1/games", "%2F"),
        ("postgresql://bot:x@hunter2@127.0.0.1/games", "%40"),
        ("postgresql://bot:1#hunter2@127.0.0.1/games", "%23"),
        ("postgresql://bot:[hunter2@127.0.0.1/games", "cannot be read"),
        ("postgresql://bot:hunter2", "cannot be read"),
        ("postgresql://bot:hunter2@/games?host={nowhere}", "Check that the server is running"),
        ("postgres://bot@/games?host={nowhere}&password=hunter2", "Check that the server is running"),
        ("postgresql://bot@/games?host={nowhere}&port=hunter2", "not valid"),
    ],
)
async def test_a_bad_url_gets_advice_and_never_shows_its_password(url, advice, tmp_path):
    message = await refusal(url.format(nowhere=tmp_path))
    assert advice in message
    assert "hunter2" not in message


async def test_postgres_without_its_driver_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setattr("bot.storage.backends.connections.find_spec", lambda name: None)
    assert "pip install '.[postgres]'" in await refusal(f"postgresql:///games?host={tmp_path}")


async def test_an_old_sqlite_is_refused(sqlite_url, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert "needs 3.35" in await refusal(sqlite_url)


async def test_a_path_that_cannot_be_a_database_is_explained(tmp_path):
    (tmp_path / "file").touch()
    assert "is a folder" in await refusal(f"sqlite:///{tmp_path}")
    assert "folder's permissions" in await refusal(f"sqlite:///{tmp_path}/file/games.db")


async def test_a_file_that_is_no_database_is_left_alone_with_nothing_open(sqlite_url):
    path, threads = locate(sqlite_url), set(threading.enumerate())
    path.write_text("My shopping list\n" * 50)
    assert "not a SQLite database" in await refusal(sqlite_url)
    assert path.read_text() == "My shopping list\n" * 50
    for thread in set(threading.enumerate()) - threads:
        thread.join(5)
        assert not thread.is_alive()
    path.unlink()
    await fill(sqlite_url)  # so the lock was let go


@pytest.mark.parametrize("table", ["recipes (name TEXT)", "migrations (id INTEGER, name TEXT)"])
async def test_another_programs_database_is_left_alone(sqlite_url, table):
    path = locate(sqlite_url)
    with closing(sqlite3.connect(path)) as theirs:
        theirs.execute(f"CREATE TABLE {table}")
    before = path.read_bytes()
    assert "not Lamplighter's" in await refusal(sqlite_url)
    assert path.read_bytes() == before


async def test_new_files_are_for_their_owner_alone_and_the_version_is_logged(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    folder = tmp_path / "my data #1 100%"
    async with open_database(f"sqlite:///{folder}/games.db"):
        assert {file.stat().st_mode & 0o777 for file in folder.iterdir()} == {0o600}
    assert names_in(folder) == ["games.db", "games.db.lock", "games.db.write-lock"]
    assert f"SQLite {sqlite3.sqlite_version}" in caplog.text


async def test_a_second_bot_on_a_file_is_refused_even_through_a_symlink(sqlite_url, tmp_path):
    async with Harness(sqlite_url) as harness:
        (tmp_path / "link.db").symlink_to(locate(sqlite_url))
        for url in (sqlite_url, f"sqlite:///{tmp_path}/link.db"):
            assert "already running" in await refusal(url)
        killed_after(  # being refused in this process did not drop the lock that other processes see
            sqlite_url,
            "try: await open_database(url).__aenter__()",
            "except migrate.CannotOpen: die()",
            "os._exit(0)",
        )
        assert (await harness.player().play("explore")).turn_ref


async def test_a_newer_database_is_refused(database_url):
    await change(database_url, "INSERT INTO migrations VALUES (9999)")
    before = await contents(database_url)
    assert "newer version" in await refusal(database_url)
    assert await contents(database_url) == before


async def test_a_newer_file_stays_the_same_to_the_byte_even_with_a_killed_bots_log(sqlite_url, tmp_path):
    leave_in_the_log(sqlite_url, "INSERT INTO migrations VALUES (9999)")
    files = [tmp_path / "test.db", tmp_path / "test.db-wal"]
    before = [file.read_bytes() for file in files]
    assert "newer version" in await refusal(sqlite_url)
    assert [file.read_bytes() for file in files] == before


async def test_an_upgrade_is_backed_up_first(database_url, next_release):
    await fill(database_url)
    before, backup = await contents(database_url), backup_path(locate(database_url), f"format-{FORMAT}")
    assert not backup.parent.exists()  # a new database needed none
    next_release("ALTER TABLE players ADD COLUMN motto TEXT NOT NULL DEFAULT 'An INTEGER? -- TEXT';")
    async with open_database(database_url) as db:
        assert await db.query("SELECT DISTINCT motto FROM players") == [("An INTEGER? -- TEXT",)]
    assert await contents(f"sqlite:///{backup}") == before


async def test_there_is_no_upgrade_without_a_backup(database_url, next_release):
    await fill(database_url)
    before = await contents(database_url)
    backup_path(locate(database_url), "any").parent.write_text("in the way")
    next_release("DELETE FROM turns;")
    assert "could not be backed up" in await refusal(database_url)
    assert await contents(database_url) == before


async def test_a_migration_that_fails_leaves_the_old_database_whole(database_url, next_release):
    await fill(database_url)
    before = await contents(database_url)
    next_release("DROP TABLE turns;\nDELETE FROM players;\nSELECT * FROM missing;\n")
    assert "missing" in await refusal(database_url)
    assert await contents(database_url) == before


async def test_a_migration_that_is_killed_leaves_the_old_database_whole(database_url, tmp_path):
    await fill(database_url)
    before = await contents(database_url)
    killed_after(
        database_url,
        "released, run = migrate.scripts(), migrate.run",
        "migrate.scripts = lambda: released | {9999: 'DROP TABLE turns;\\nDELETE FROM players;\\n'}",
        "async def run_then_die(tx, numbers):",
        "    await run(tx, numbers)",
        "    if 9999 in numbers: die()",
        "migrate.run = run_then_die",
        f"os.chdir({str(tmp_path)!r})",
        "async with open_database(url): pass",
    )
    async with open_database(database_url):
        assert await contents(database_url) == before


async def test_processes_that_start_together_migrate_once(database_url, next_release, caplog):
    async def start():
        async with open_database(database_url, exclusive=False) as db:
            return await db.query("SELECT id FROM players")

    caplog.set_level(logging.INFO)
    assert await asyncio.gather(start(), start(), start()) == [[]] * 3
    next_release("INSERT INTO players (id) SELECT count(*) FROM players;")
    assert await asyncio.gather(start(), start(), start()) == [[(0,)]] * 3
    assert caplog.text.count("Upgrading") == 1


async def test_examining_creates_nothing(sqlite_url, tmp_path):
    with pytest.raises(CannotOpen, match="no database at"):
        await health.examine(locate(sqlite_url))
    assert not names_in(tmp_path)


async def test_examining_a_running_bots_database_migrates_nothing(harness, next_release):
    next_release("DROP TABLE turns;")
    found = await health.examine(locate(harness.url))
    assert (found.format, found.pending, found.damage) == (FORMAT, [FORMAT + 1], [])
    assert found.size > 0
    assert (await harness.player().play("explore")).turn_ref


async def test_examining_finds_a_missing_table(database_url):
    await change(database_url, "DROP TABLE turns")
    assert (await health.examine(locate(database_url))).damage == ["table turns is missing"]
