"""The maps that ship with the bot."""

from functools import cache
from pathlib import Path

from msgspec import Struct

import maps
from bot.engine.world import World


class Bundled(Struct, frozen=True):
    filename: str
    blurb: str
    suits: tuple[str, ...]  # stated, so that listing the maps reads none of them; a test keeps it true
    wraps: bool = False

    def original(self) -> bytes:
        return Path(maps.__file__).with_name(self.filename).read_bytes()


BUNDLED = {
    "moor": Bundled("moor.txt", "Open country, with edges", ("wumpus", "pvz", "explore")),
    "planetoid": Bundled(
        "planetoid.txt", "A world small enough to walk around", ("wumpus", "pvz", "explore"), wraps=True
    ),
    "cavern": Bundled("cavern.txt", "The standard twenty caves", ("wumpus", "pvz", "explore")),
    "street": Bundled("street.txt", "Two rooms and no peace", ("pvz", "explore")),
    "town": Bundled("town.txt", "A town, and the cave below it", ("wumpus", "pvz", "explore")),
    "tutorial": Bundled("tutorial.toml", "A first quest, in five minutes", ("quest", "explore")),
    "campaign": Bundled("campaign.toml", "The long quest, in about an hour", ("quest", "explore")),
}


@cache
def bundled_world(name: str) -> World:
    from bot.formats import Options, read_map  # the readers are of no use until someone plays

    entry = BUNDLED[name]
    reading = read_map(entry.original(), entry.filename, Options(wrap=entry.wraps))
    if reading.world is None:
        raise ValueError(f"{entry.filename}: {reading.errors[0]}")
    return reading.world
