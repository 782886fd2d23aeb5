"""The built-in games, for reading files as the bot would."""

from bot.content.catalog import Catalog
from bot.engine import Reading, ReadOptions, World
from bot.games.registry import BUILT_IN

CATALOG = Catalog(game() for game in BUILT_IN)
BUNDLED_WORLDS = [name for name in CATALOG.bundled if name != "story"]  # the maps that have rooms


def read_map(data: bytes, filename: str, options: ReadOptions | None = None) -> Reading:
    return CATALOG.read(data, filename, options or ReadOptions())


def bundled_world(name: str) -> World:
    world = CATALOG.read_bundled(name)
    assert isinstance(world, World)
    return world
