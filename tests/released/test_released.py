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
from tests.support.harness import words

RELEASED_MIGRATIONS = {1: "64c3c9fed7cc676d", 2: "f73fef05bf83d4b9"}
pytestmark = pytest.mark.usefixtures("no_errors_logged")
each_release = pytest.mark.parametrize("database", sorted(FOLDER.glob("*.db")), ids=lambda path: path.stem)


def controls_sent(database):
    return [json.loads(line) for line in database.with_suffix(".jsonl").read_text().splitlines()]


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


@each_release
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
        said = []
        for (party,) in await harness.db.query("SELECT id FROM parties"):
            state = await harness.app.parties.current(party)
            said.append(words(state.rules.public_card(state)))
        for (save_id,) in await harness.db.query("SELECT id FROM saves WHERE party_id IS NULL"):
            session = await load_session(harness.host.services.contents, await saves.find(harness.db, save_id))
            outcome = Outcome(session=session, happened=await session.recent(harness.db, 500))
            said.append(words(game_card(outcome, scene_page(outcome), footer="", rows=())))
    for stored in ("m0 chose North.", "North: 1 vote", "Coach: Every step was proven.", "hits with a "):
        assert stored in "\n".join(said)
