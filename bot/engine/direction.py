"""The twelve ways out of a room."""

from enum import StrEnum


class Direction(StrEnum):
    NORTH = "north"
    NORTHEAST = "northeast"
    EAST = "east"
    SOUTHEAST = "southeast"
    SOUTH = "south"
    SOUTHWEST = "southwest"
    WEST = "west"
    NORTHWEST = "northwest"
    UP = "up"
    DOWN = "down"
    IN = "in"
    OUT = "out"

    @property
    def label(self) -> str:
        return self.capitalize()

    @property
    def opposite(self) -> "Direction":
        return _OPPOSITES[self]

    @staticmethod
    def parse(words: str) -> "Direction | None":
        """Read `n`, `North`, `north-east` or `NE`; None for anything else."""
        return _SPELLINGS.get(words.casefold().replace("-", "").replace(" ", ""))


COMPASS = tuple(Direction)[:8]  # clockwise from north
CARDINALS = COMPASS[::2]

_ONE_WAY = dict(zip(COMPASS[:4], COMPASS[4:], strict=True)) | {
    Direction.UP: Direction.DOWN,
    Direction.IN: Direction.OUT,
}
_OPPOSITES = _ONE_WAY | {back: forth for forth, back in _ONE_WAY.items()}
_SPELLINGS = (
    {direction.value: direction for direction in Direction}
    | dict(zip(("n", "ne", "e", "se", "s", "sw", "w", "nw", "u", "d"), Direction, strict=False))
    | {"inside": Direction.IN, "outside": Direction.OUT}
)
