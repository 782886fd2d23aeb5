"""A released format is kept as a database, and the controls of the messages that were showing when it was written.

When a release adds a migration, record its format with `python -m tests.released.record`. Never record one again.
A database with a longer name was written by the same release, and has further kinds of game.
"""

import shutil
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.discord_ui.render.controls import read_control
from tests.support.harness import Harness

FOLDER = Path(__file__).parent
SECONDS_LATER = 10


@asynccontextmanager
async def opened(database):
    """A copy, so that the fixture is never written to."""
    with TemporaryDirectory() as scratch:
        async with Harness(f"sqlite:///{shutil.copy(database, scratch)}") as harness:
            harness.now += SECONDS_LATER
            yield harness


async def press(harness, control):
    """`control` has who presses, and the data that Discord would send."""
    who = control["player"]
    player = harness.player(who["name"], id=who["id"], is_admin=who["manages"])
    return await harness.host.press(player.caller, *read_control(control["data"]))


async def turns_stored(harness):
    [(count,)] = await harness.db.query("SELECT count(*) FROM turns")
    return count
