"""After `/privacy delete`, a search of the SQLite files' bytes finds nothing. Nor does a search of the log, ever."""

import asyncio
import logging
import random
import sqlite3
from contextlib import closing

import pytest

from bot.engine import Action
from bot.features.privacy.retention import Retention
from bot.storage.database import columns
from tests.support.guilds import DAY, count
from tests.support.harness import Harness


@pytest.fixture
async def harness(sqlite_url, no_errors_logged):
    async with Harness(sqlite_url) as harness:
        yield harness


def traces(folder, players):
    """Those whose name or id is in any file: as text, as a column's integer, or as a row's key."""
    stored = b"".join(file.read_bytes() for file in folder.glob("test.db*"))
    found = []
    for who in (player.caller for player in players):
        key = bytes([*(who.id >> shift & 0x7F | 0x80 for shift in range(57, 7, -7)), who.id & 0xFF])
        forms = (who.name.encode(), str(who.id).encode(), who.id.to_bytes(8), key)
        found += [who.name] * any(form in stored for form in forms)
    return found


async def delete(player):
    return await player.harness.host.press(player.caller, Action("privacy.delete"), None)


async def crowd_with_churn(harness):
    """Games that grow side by side make SQLite split and rebalance its pages."""
    chance = random.Random(1)
    crowd = [harness.player(f"Quillfeather-{number:03}", id=chance.randrange(10**17, 10**18)) for number in range(60)]
    await asyncio.gather(*(player.play("explore", map="planetoid") for player in crowd))
    games = await harness.db.query("SELECT id, player_id FROM saves ORDER BY player_id")
    turns = [(*chance.choice(games), number, " " * chance.randrange(200) + "[]") for number in range(100, 10_000)]
    async with harness.db.transaction() as tx:
        await tx.query_batch(
            "INSERT INTO turns (save_id, actor_id, number, request, action, events)"
            " SELECT save_id, actor_id, number, 0, 'move n', events FROM batch",
            columns(save_id=int, actor_id=int, number=int, events=str),
            turns,
        )
    return crowd


async def test_no_trace_of_a_full_life_is_left(harness, tmp_path, live_a_little):
    zeb, friend = harness.player("Quillfeather", id=912_345_678_901_234_567), harness.player("Ottoline")
    await live_a_little(zeb, friend)
    assert traces(tmp_path, [zeb, friend]) == ["Quillfeather", "Ottoline"]
    assert "within a day" not in (await delete(zeb)).text
    assert traces(tmp_path, [zeb, friend]) == ["Ottoline"]
    assert await count(harness, "daily_attempts") == 1
    assert await count(harness, "erasures") == 0


async def test_no_trace_is_left_in_a_busy_file_while_others_play(harness, tmp_path):
    crowd = await crowd_with_churn(harness)
    leaving, staying = crowd[::2], crowd[1::2]
    answers = await asyncio.gather(*map(delete, leaving), *(player.type("n") for player in staying))
    assert all(answer.turn_ref for answer in answers[len(leaving) :])
    assert traces(tmp_path, crowd) == [player.caller.name for player in staying]


async def test_a_large_file_is_rebuilt_at_the_quiet_hour_even_after_a_restart(harness, tmp_path, monkeypatch):
    monkeypatch.setattr("bot.storage.backends.sqlite.QUICK_VACUUM_BYTES", 0)
    leaving = (await crowd_with_churn(harness))[::2]
    for player in leaving:
        assert "within a day" in (await delete(player)).text
    await harness.restart()
    harness.now += 15 * 3600  # three in the morning
    await Retention(harness.host.services).prune()
    assert await count(harness, "erasures") == len(leaving)
    harness.now += 3600
    await Retention(harness.host.services).prune()
    assert traces(tmp_path, leaving) == []
    assert await count(harness, "erasures") == 0


async def test_a_backup_in_progress_puts_off_the_wiping_and_not_the_deletion(harness, tmp_path, monkeypatch):
    monkeypatch.setattr("bot.storage.backends.sqlite.CHECKPOINT_TRIES", 1)
    zeb = harness.player("Quillfeather")
    await zeb.play("explore")
    with closing(sqlite3.connect(tmp_path / "test.db", isolation_level=None)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM saves").fetchall()
        answer = await delete(zeb)
    assert answer.title == "Your data is deleted"
    assert "within a day" in answer.text
    assert await count(harness, "saves") == 0
    harness.now += DAY
    await Retention(harness.host.services).prune()
    assert traces(tmp_path, [zeb]) == []


async def test_deleting_over_and_over_stops_rebuilding_the_file(harness, monkeypatch):
    monkeypatch.setattr("bot.storage.backends.sqlite.VACUUM_SHARE", 1e-9)
    zeb = harness.player()
    assert ["within a day" in (await delete(zeb)).text for _ in range(2)] == [False, True]


async def test_the_log_holds_nothing_that_a_player_typed(server, caplog):
    caplog.set_level(logging.INFO)
    caplog.set_level(logging.DEBUG, "bot")
    caplog.set_level(logging.DEBUG, "cogs")
    typed, zeb = "xyzzy", server.member("Quillfeather")
    for game in "explore", "wumpus", "pvz", "quest":
        await zeb.slash("play", game=game, name=typed, **{"map": "tutorial"} if game == "quest" else {})
        for verb in "", "move", "shoot", "say", "take", "attack", "rename", "page", "log", "again":
            await zeb.slash("do", text=f"{verb} {typed}")
    await zeb.slash("play", game="explore", map=typed)
    await zeb.suggestions("do", "text", typed)
    await zeb.submit(await zeb.press(await zeb.slash("stats"), "Rename"), typed)
    server.env.inject_error("POST", "/interactions/*", status=404, code=10062, message="Unknown interaction")
    await zeb.actor.slash(zeb.channel, "do", text=typed)
    assert "did not reach Discord" in caplog.text
    assert typed not in caplog.text
    assert "Quillfeather" not in caplog.text
    assert server.env.bot.http.token not in caplog.text
