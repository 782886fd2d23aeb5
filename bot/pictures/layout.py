"""Gives each room its place. That depends on the world alone, so a room stays put as the map around it fills in."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from msgspec import json

from bot.engine import Direction, World
from bot.pictures.cavern_shapes import known_shape
from bot.pictures.compass_layout import by_compass
from bot.pictures.geometry import STEPS, Exits, unit
from bot.pictures.spring_layout import by_springs

_CAVERN_FORMATS = ("caves", "adjacency")
_SPREAD = 1.4  # a map that is too dense for springs needs space for the numbers on its long edges


class Layout(NamedTuple):
    places: Sequence[complex]  # at least 1 apart
    by_compass: bool  # whether an exit leaves its room on the side that it names
    longest_line: float = inf  # a longer tunnel wraps round, and is shown by a number at each end


def lay_out(world: World, numbered: bool) -> Layout:
    if grid := world.grid:
        return Layout([complex(x, y) for y in range(grid.height) for x in range(grid.width)], by_compass=True)
    shape = json.encode([room.exits for room in world.rooms])  # a key that is small, and equal for equal maps
    return _lay_out(shape, world.start, numbered or world.format in _CAVERN_FORMATS)


@lru_cache(maxsize=32)  # under 1 MB each for the largest maps
def _lay_out(shape: bytes, start: int, may_be_cavern: bool) -> Layout:
    exits = json.decode(shape, type=list[dict[Direction, int]])
    if known := known_shape(exits):
        return Layout(known.places, by_compass=False, longest_line=known.longest_line)
    cells = by_compass(exits, start)
    if not may_be_cavern or _consistent_share(exits, cells) >= 0.85:
        return Layout(cells, by_compass=True)
    places = by_springs(exits, start) or [cell * _SPREAD for cell in by_compass(exits, start, heed_directions=False)]
    return Layout(places, by_compass=False)


def _consistent_share(exits: Exits, cells: Sequence[complex]) -> float:
    """Return the share of compass exits that lead roughly the way that they say."""
    consistent = [
        (unit(cells[target] - cells[room]) / unit(STEPS[direction])).real > 0.9
        for room, ways in enumerate(exits)
        for direction, target in ways.items()
        if direction in STEPS
    ]
    return sum(consistent) / len(consistent) if consistent else 1
