"""What each release stored still opens, and the buttons that it sent still work."""

import json
from hashlib import sha256

import pytest

from bot.host.sitting import sit
from bot.storage import migrate
from bot.storage.tables import saves, turns
from tests.released.keeping import FOLDER, opened, press, turns_stored
from tests.support.table import words

RELEASED_MIGRATIONS = {1: "64c3c9fed7cc676d"}
pytestmark = pytest.mark.usefixtures("no_errors_logged")
each_release = pytest.mark.parametrize("database", sorted(FOLDER.glob("*.db")), ids=lambda path: path.stem)


def controls_sent(database):
    return [json.loads(line) for line in database.with_suffix(".jsonl").read_text().splitlines()]


def test_no_released_migration_has_been_edited():
    for number, digest in RELEASED_MIGRATIONS.items():
        assert sha256(migrate.scripts()[number].encode()).hexdigest()[:16] == digest


async def test_the_latest_fixture_has_every_kind_of_row():
    database = FOLDER / f"format-{max(migrate.scripts())}.db"
    async with opened(database) as table:
        assert [name for name in await table.db.tables() if not await table.db.query(f"SELECT 1 FROM {name}")] == []


@each_release
async def test_every_save_opens_with_all_its_turns(database):
    async with opened(database) as table:
        for (save_id,) in await table.db.query("SELECT id FROM saves"):
            sitting = await sit(table.host.services, await saves.find(table.db, save_id))
            rows = await turns.between(table.db, save_id, 0, sitting.save.turn)
            assert len([sitting.retell(row) for row in rows]) == sitting.save.turn + 1
            assert sitting.game.scene(sitting.world, sitting.state, sitting.save.name).title


@each_release
async def test_every_old_control_does_what_it_did(database):
    for control in controls_sent(database):
        async with opened(database) as table:
            before = await turns_stored(table)
            said = words(await press(table, control))
            assert await turns_stored(table) - before == control["turns_added"], control
            assert "not one that I know" not in said, control
            assert "damaged" not in said, control
