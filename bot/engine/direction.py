"""Defines the twelve directions in which a room can have an exit."""

from enum import StrEnum

from bot.engine.i18n import N_, _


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
        """Return the direction's name as it stands alone, as on a button."""
        return _(_WORDS[self][0])

    @property
    def adverb(self) -> str:
        """Return the direction's name as it stands in a sentence, as in "You can go north"."""
        return _(_WORDS[self][1])

    @property
    def opposite(self) -> "Direction":
        return _OPPOSITES[self]

    @staticmethod
    def parse(words: str) -> "Direction | None":
        """Read `n`, `North`, `north-east` or `NE`; None for anything else."""
        return _SPELLINGS.get(words.casefold().replace("-", "").replace(" ", ""))


COMPASS = tuple(Direction)[:8]  # clockwise from north
CARDINALS = COMPASS[::2]

_WORDS = {
    Direction.NORTH: (N_("North"), N_("north")),
    Direction.NORTHEAST: (N_("Northeast"), N_("northeast")),
    Direction.EAST: (N_("East"), N_("east")),
    Direction.SOUTHEAST: (N_("Southeast"), N_("southeast")),
    Direction.SOUTH: (N_("South"), N_("south")),
    Direction.SOUTHWEST: (N_("Southwest"), N_("southwest")),
    Direction.WEST: (N_("West"), N_("west")),
    Direction.NORTHWEST: (N_("Northwest"), N_("northwest")),
    Direction.UP: (N_("Up"), N_("up")),
    Direction.DOWN: (N_("Down"), N_("down")),
    Direction.IN: (N_("In"), N_("in")),
    Direction.OUT: (N_("Out"), N_("out")),
}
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
# As authors write them in files, in Spanish, Portuguese, French, German, Italian and Russian.
FOREIGN_DIRECTIONS = {
    word: direction
    for direction, words in {
        Direction.NORTH: "norte nord norden север",
        Direction.EAST: "este leste est ost osten восток",
        Direction.SOUTH: "sur sul sud süd süden юг",
        Direction.WEST: "oeste ouest ovest westen запад",
        Direction.UP: "arriba cima haut oben su вверх",
        Direction.DOWN: "abajo baixo bas unten giù вниз",
    }.items()
    for word in words.split()
}
