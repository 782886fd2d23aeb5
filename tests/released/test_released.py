"""What each release stored still opens, and the buttons that it sent still work."""

import json
from hashlib import sha256

import pytest

from bot.host.card import Outcome, game_card, scene_page
from bot.host.session import load_session
from bot.storage import migrate
from bot.storage.backends.snapshots import open_snapshot
from bot.storage.tables import saves, turns
from tests.released.fixtures import FOLDER, opened, press, turns_stored
from tests.support.harness import fields, words

RELEASED_MIGRATIONS = {1: "64c3c9fed7cc676d", 2: "f73fef05bf83d4b9", 3: "118c799ec19af714"}
pytestmark = pytest.mark.usefixtures("no_errors_logged")
each_release = pytest.mark.parametrize("database", sorted(FOLDER.glob("*.db")), ids=lambda path: path.stem)


def controls_sent(database):
    return [json.loads(line) for line in database.with_suffix(".jsonl").read_text().splitlines()]


async def all_that_is_shown(harness):
    said = []
    for (party,) in await harness.db.query("SELECT id FROM parties"):
        state = await harness.app.parties.current(party)
        said.append(words(state.rules.public_card(state)))
    for (save_id,) in await harness.db.query("SELECT id FROM saves WHERE party_id IS NULL"):
        session = await load_session(harness.host.services.contents, await saves.find(harness.db, save_id))
        outcome = Outcome(session=session, happened=await session.recent(harness.db, 500))
        said.append(words(game_card(outcome, scene_page(outcome), footer="", rows=())))
    return "\n".join(said)


def test_no_released_migration_has_been_edited():
    for number, digest in RELEASED_MIGRATIONS.items():
        assert sha256(migrate.scripts()[number].encode()).hexdigest()[:16] == digest


async def test_the_latest_fixture_has_every_kind_of_row():
    database = FOLDER / f"format-{max(RELEASED_MIGRATIONS)}.db"
    async with open_snapshot(database) as db:
        assert [name for name in await db.tables() if not await db.query(f"SELECT 1 FROM {name}")] == []


@each_release
async def test_every_save_opens_with_all_its_turns(database):
    async with opened(database) as harness:
        for (save_id,) in await harness.db.query("SELECT id FROM saves"):
            session = await load_session(harness.host.services.contents, await saves.find(harness.db, save_id))
            rows = await turns.between(harness.db, save_id, 0, session.save.turn)
            assert len([session.retell(row) for row in rows]) == session.save.turn + 1
            assert session.game.scene(session.content, session.state, session.save.name).title


@pytest.mark.slow
@pytest.mark.parametrize(
    "database", [it.with_suffix(".db") for it in sorted(FOLDER.glob("*.jsonl"))], ids=lambda it: it.stem
)
async def test_every_old_control_does_what_it_did(database):
    for control in controls_sent(database):
        async with opened(database) as harness:
            before = await turns_stored(harness)
            said = words(await press(harness, control))
            assert await turns_stored(harness) - before == control["turns_added"], control
            assert "not one that I know" not in said, control
            assert "damaged" not in said, control


async def test_the_english_that_the_first_format_stored_still_shows():
    async with opened(FOLDER / "format-1.db") as harness:
        said = await all_that_is_shown(harness)
    for stored in ("m0 chose North.", "North: 1 vote", "Coach: Every step was proven.", "hits with a "):
        assert stored in said


async def test_the_first_formats_defeats_and_faults_read_as_they_did():
    async with opened(FOLDER / "format-1-losses.db") as harness:
        said = await all_that_is_shown(harness)
        faults = await harness.db.query("SELECT fault FROM daily_posts ORDER BY guild_id")
    for stored in (
        "hits with the yew bow for 2",
        "The grey ogre hits with a stamp",
        "Lost: Felled by the grey ogre.",
        "Lost: Met the deep pit.",
        "Lost: Missed the deep pit.",
        "Won: Cellar.",
        "There was a better step than that last one.",
        "That was bad luck",
        "finds a ",
        "m0 proposed North, which won with 2 votes.",
        "m0 passed.",
    ):
        assert stored in said
    assert [fault for (fault,) in faults] == ["gone", "lacks send_messages,embed_links", "refused 50013"]


async def test_the_second_formats_stories_go_on_and_restore_their_saves():
    async with opened(FOLDER / "format-2-stories.db") as harness:
        players = dict(await harness.db.query("SELECT name, player_id FROM saves"))
        zed, glulx, ended = (harness.player(name, id=players[name]) for name in ("zed", "glulx", "ended"))
        here = (await zed.type("/look")).title
        assert (await zed.type("s")).title != here
        assert (await zed.type("restore")).title == here
        assert (await glulx.type("count")).text == "4"
        await glulx.type("restore")
        assert (await glulx.type("count")).text == "3"
        assert fields(await ended.type("/look"))["Result"].startswith("Ended")


async def test_an_answer_that_the_second_format_reported_gets_its_questions_id():
    async with opened(FOLDER / "format-2.db") as harness:
        ids = [it for (it,) in await harness.db.query("SELECT question_id FROM reported_answers")]
    assert sorted(ids) == ["capital", "toll", "toll"]
