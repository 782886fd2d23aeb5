"""Describes what a map picture shows. A game decides what the player may know, and `bot.pictures` only draws it."""

from enum import Enum, StrEnum, auto
from typing import ClassVar, Literal

from msgspec import Struct

from bot.engine.direction import Direction
from bot.engine.i18n import N_, _
from bot.engine.world import World


class Sight(Enum):
    """Says how much of the map a player may see."""

    KNOWN = auto()  # what the player has met
    COACHED = auto()  # that, and what follows from it
    REVEALED = auto()  # everything: the answer to a cheat


class Mark(Struct, frozen=True):
    """Describes a symbol that is drawn on a room. Marks should differ in shape or letter, and not in colour alone."""

    label: str  # for the legend and for screen readers
    colour: Literal["red", "blue", "violet", "green", "orange"]
    shape: Literal["disc", "square", "outline", "star", "triangle"]
    letter: str = ""
    strokes: tuple[tuple[complex, ...], ...] = ()  # lines to draw on it, within 12 of its centre
    stroke_width: float = 2.6
    order: int = 0  # in the legend

    SAFE: ClassVar["Mark"]
    BOSS: ClassVar["Mark"]
    DANGER: ClassVar["Mark"]

    def __str__(self) -> str:
        return _(self.label)


Mark.SAFE = Mark(N_("proven safe"), "green", "disc", strokes=((-8, -2.5 + 6j, 8 - 6j),), stroke_width=4, order=100)
Mark.BOSS = Mark(N_("boss"), "red", "star", order=101)
Mark.DANGER = Mark(N_("danger"), "orange", "triangle", "!", order=102)


class Grade(StrEnum):
    """Says how risky one action of a reviewed game was."""

    SAFE = "safe"
    GAMBLE = "gamble"
    NEEDLESS = "needless"

    @property
    def label(self) -> str:
        return _(_GRADES[self])


_GRADES = {Grade.SAFE: N_("safe"), Grade.GAMBLE: N_("a forced gamble"), Grade.NEEDLESS: N_("a needless risk")}


class Leg(Struct, frozen=True):
    """Describes one action of a reviewed game, as an arrow on the map. Actions are numbered from 1."""

    number: int
    origin: int
    target: int
    grade: Grade
    shot: bool = False


class Chart(Struct, frozen=True, kw_only=True):
    """Describes a map to draw.

    Unless it is `whole`, only visited rooms and their exits appear, and the room at the far end of an exit has no name.
    """

    world: World
    here: int
    visited: frozenset[int] = frozenset()
    whole: bool = False
    numbered: bool = False  # label rooms by id, not by name
    hidden_exits: frozenset[tuple[int, Direction]] = frozenset()
    unnamed_exits: frozenset[tuple[int, Direction]] = frozenset()  # passages that were not taken by their direction
    one_way: frozenset[tuple[int, int]] | None = None  # from and to. If it is None, so is each exit with no way back
    marks: dict[int, tuple[Mark, ...]] = {}
    route: tuple[Leg, ...] = ()
