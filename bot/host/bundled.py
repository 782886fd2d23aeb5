"""The maps that ship with the bot."""

from functools import cache
from importlib.resources import files

from msgspec import Struct

from bot.engine.world import World


class Bundled(Struct, frozen=True):
    filename: str
    blurb: str
    wraps: bool = False

    def original(self) -> bytes:
        return (files("maps") / self.filename).read_bytes()


BUNDLED = {
    "moor": Bundled("moor.txt", "Open country, with edges"),
    "planetoid": Bundled("planetoid.txt", "A world small enough to walk around", wraps=True),
    "cavern": Bundled("cavern.txt", "The standard twenty caves"),
    "street": Bundled("street.txt", "Two rooms and no peace"),
    "town": Bundled("town.txt", "A town, and the cave below it"),
    "tutorial": Bundled("tutorial.toml", "A first quest, in five minutes"),
    "campaign": Bundled("campaign.toml", "The long quest, in about an hour"),
}


@cache
def bundled_world(name: str) -> World:
    from bot.formats import Options, read_map  # the readers are of no use until someone plays

    entry = BUNDLED[name]
    reading = read_map(entry.original(), entry.filename, Options(wrap=entry.wraps))
    if reading.world is None:
        raise ValueError(f"{entry.filename}: {reading.errors[0]}")
    return reading.world
