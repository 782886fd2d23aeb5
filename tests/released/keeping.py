"""A released format is kept as a database, and the controls of the messages that were showing when it was written.

When a release adds a migration, record its format with `python -m tests.released.record`. Never record one again.
"""

import shutil
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.cards.controls import read_control
from tests.support.table import Table

FOLDER = Path(__file__).parent
SECONDS_LATER = 10


@asynccontextmanager
async def opened(database):
    """A copy, so that the fixture is never written to."""
    with TemporaryDirectory() as scratch:
        async with Table(f"sqlite:///{shutil.copy(database, scratch)}") as table:
            table.now += SECONDS_LATER
            yield table


async def press(table, control):
    """`control` has who presses, and the data that Discord would send."""
    return await table.host.press(table.player(**control["player"]).visitor, *read_control(control["data"]))


async def turns_stored(table):
    [(count,)] = await table.db.query("SELECT count(*) FROM turns")
    return count
