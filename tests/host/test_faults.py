"""The host while the database, a save or a player misbehaves."""

import asyncio
import sqlite3
from contextlib import asynccontextmanager, closing

import pytest

from bot.games.explore import Explore
from bot.host import errors
from bot.host.lines import typed_command
from bot.host.screen import Delivery
from bot.storage import commit
from tests.support.harness import Harness, words

pytestmark = pytest.mark.slow


async def walker(harness):
    player = harness.player()
    return player, await player.play("explore", map="planetoid")


def hastily(player, line):
    return player.run(lambda request: player.harness.app.router.answer(request, typed_command(line)), timeout=1.5)


@asynccontextmanager
async def on_sqlite(tmp_path):
    async with Harness(f"sqlite:///{tmp_path / 'test.db'}") as harness:
        yield harness


async def test_commands_sent_at_once_are_played_in_order(harness):
    player, _ = await walker(harness)
    directions = ["north", "east", "east", "south", "west", "north"]
    cards = await asyncio.gather(*map(player.type, directions))
    assert [card.turn_ref.turn for card in cards] == [1, 2, 3, 4, 5, 6]
    assert all(direction in card.happened[0] for direction, card in zip(directions, cards, strict=True))


async def test_one_button_pressed_twenty_times_plays_one_turn(harness):
    player, card = await walker(harness)
    cards = await asyncio.gather(*(player.press(card, "North") for _ in range(20)))
    assert {card.turn_ref.turn for card in cards} == {1}
    assert sum("out of date" in card.notice for card in cards) == 19


async def test_a_request_repeated_after_a_restart_plays_once(harness):
    player, _ = await walker(harness)
    caller = player.elsewhere(request=12345).caller
    await harness.host.type_line(caller, "n")
    await player.type("e")
    await harness.restart()
    assert (await harness.host.type_line(caller, "n")).turn_ref.turn == 2


@pytest.mark.parametrize(
    "damage",
    [
        "state = 'not json'",
        "state = '{}'",
        "status = 'odd'",
        "revision = -1",
        "state = ?",
    ],
)
async def test_a_damaged_save_troubles_only_its_owner(harness, damage):
    (owner, card), (other, _) = await walker(harness), await walker(harness)
    no_such_room = ['{"room":9999,"visited":[""],"steps":0}'] * damage.count("?")
    async with harness.db.transaction() as tx:
        await tx.query(f"UPDATE saves SET {damage} WHERE id = ?", *no_such_room, card.turn_ref.save)

    told, undisturbed = await asyncio.gather(owner.type("n"), other.type("n"))
    assert "damaged" in told.title
    assert undisturbed.turn_ref.turn == 1
    assert "damaged" in words(await owner.type("saves"))
    assert (await owner.play("explore", map="planetoid")).turn_ref.save != card.turn_ref.save
    assert await harness.db.query("SELECT 1 FROM saves WHERE id = ?", card.turn_ref.save)


async def test_bytes_that_are_not_text_damage_one_save_only(tmp_path):
    async with on_sqlite(tmp_path) as harness:
        (owner, card), (other, _) = await walker(harness), await walker(harness)
        async with harness.db.transaction() as tx:
            await tx.query("UPDATE saves SET state = CAST(x'ff00fe' AS TEXT) WHERE id = ?", card.turn_ref.save)
        told, undisturbed = await asyncio.gather(owner.type("n"), other.type("n"))
        assert "damaged" in told.title
        assert undisturbed.turn_ref.turn == 1


async def test_a_turn_given_up_on_a_locked_database_is_not_played_later(tmp_path):
    async with on_sqlite(tmp_path) as harness:
        (hasty, _), (patient, _) = await walker(harness), await walker(harness)
        with closing(sqlite3.connect(tmp_path / "test.db", isolation_level=None)) as other:
            other.execute("BEGIN EXCLUSIVE")
            waiting = asyncio.create_task(patient.type("n"))
            assert (await hastily(hasty, "n")).title == "That was not played"
            assert (await hasty.type("look")).turn_ref.turn == 0
        assert (await waiting).turn_ref.turn == 1
        assert (await hasty.type("look")).turn_ref.turn == 0


async def test_a_turn_given_up_in_a_slow_write_is_taken_out_of_its_batch(harness, monkeypatch):
    (hasty, _), (patient, _) = await walker(harness), await walker(harness)
    apply, given_up = commit.apply, asyncio.Event()

    async def slowly(tx, batch):
        landed = await apply(tx, batch)
        await given_up.wait()
        return landed

    monkeypatch.setattr(commit, "apply", slowly)
    await harness.restart()
    waiting = asyncio.create_task(patient.type("n"))
    assert (await hastily(hasty, "n")).title == "That was not played"
    given_up.set()
    assert (await waiting).turn_ref.turn == 1
    assert (await hasty.type("look")).turn_ref.turn == 0


async def test_a_commit_that_hangs_is_not_called_lost(harness, monkeypatch):
    player, _ = await walker(harness)
    transaction, synced = harness.db.transaction, asyncio.Event()

    @asynccontextmanager
    async def slow_to_sync():
        async with transaction() as tx:
            yield tx
            await synced.wait()

    monkeypatch.setattr(harness.db, "transaction", slow_to_sync)
    assert (await hastily(player, "n")).title == "Still saving"
    synced.set()
    assert (await player.type("n")).turn_ref.turn == 2


async def test_a_full_disk_plays_nothing_and_play_goes_on_afterwards(tmp_path):
    async with on_sqlite(tmp_path) as harness:
        player, card = await walker(harness)
        async with harness.db.transaction() as tx:
            await tx.query("PRAGMA max_page_count = 1")  # no more than it has
        while (answer := await player.type("n")).turn_ref:
            card = answer
        assert answer.title == "That was not played"
        assert (await player.type("look")).turn_ref == card.turn_ref
        async with harness.db.transaction() as tx:
            await tx.query("PRAGMA max_page_count = 1000000")
        assert (await player.type("n")).turn_ref.turn == card.turn_ref.turn + 1


async def test_a_flood_is_slowed_and_others_play_on(harness):
    await harness.restart(flood_burst=40, flood_rate=0.001)
    (flooder, _), (other, _) = await walker(harness), await walker(harness)
    answers = await asyncio.gather(*(flooder.type("n") for _ in range(100)), other.type("n"))
    assert [answer == errors.slow_down() for answer in answers] == [False] * 39 + [True] * 61 + [False]


@pytest.mark.logs_errors
async def test_an_error_plays_nothing_and_gives_a_reference_to_its_log(harness, monkeypatch, caplog):
    player, card = await walker(harness)
    with monkeypatch.context() as broken:
        broken.setattr(Explore, "narrate", lambda *_: 1 / 0)
        answer = await player.press(card, "North")
    [record] = caplog.records
    assert record.exc_info[0] is ZeroDivisionError
    assert record.reference in answer.text
    assert "safe" in answer.text
    assert answer.delivery is Delivery.PRIVATE
    assert (await player.type("look")).turn_ref == card.turn_ref


async def test_stopping_times_out_a_turn_that_waits(harness):
    player, _ = await walker(harness)
    waiting = asyncio.create_task(player.run(lambda request: asyncio.Event().wait(), timeout=3600))
    await asyncio.sleep(0)
    harness.host.stop_within(0.01)
    assert (await waiting).title == "That was not played"


async def test_a_damaged_copy_of_a_bundled_map_is_mended_by_the_next_new_game(harness):
    (owner, _), (other, _) = await walker(harness), await walker(harness)
    async with harness.db.transaction() as tx:
        await tx.query("UPDATE worlds SET parsed = ?", b"{")
    await harness.restart()
    assert "damaged" in (await owner.type("n")).title
    assert (await owner.play("explore", map="planetoid")).turn_ref.turn == 0
    assert (await other.type("n")).turn_ref.turn == 1
