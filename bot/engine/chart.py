"""What a map picture shows. A game decides what the player may know; `bot.pictures` only draws it."""

from enum import Enum, StrEnum, auto

from msgspec import Struct

from bot.engine.direction import Direction
from bot.engine.world import World


class Sight(Enum):
    KNOWN = auto()  # what the player has met
    COACHED = auto()  # that, and what follows from it
    REVEALED = auto()  # everything: the answer to a cheat


class Mark(StrEnum):
    """Something to note in a room. The value is how a legend and a screen reader say it."""

    STENCH = "stench"
    DRAFT = "draft"
    RACKET = "racket"
    WUMPUS = "Wumpus"
    PIT = "pit"
    BATS = "bats"
    MAYBE_WUMPUS = "maybe the Wumpus"
    MAYBE_PIT = "maybe a pit"
    MAYBE_BATS = "maybe bats"
    SAFE = "proven safe"
    BOSS = "boss"
    DANGER = "danger"


class Grade(StrEnum):
    SAFE = "safe"
    GAMBLE = "a forced gamble"
    NEEDLESS = "a needless risk"


class Leg(Struct, frozen=True):
    """One action of a reviewed game, numbered from 1."""

    number: int
    origin: int
    target: int
    grade: Grade
    shot: bool = False


class Chart(Struct, frozen=True, kw_only=True):
    """Unless `whole`, only visited rooms and their exits appear, and an exit's far end stays nameless."""

    world: World
    here: int
    visited: frozenset[int] = frozenset()
    whole: bool = False
    numbered: bool = False  # label rooms by id, not by name
    hidden_exits: frozenset[tuple[int, Direction]] = frozenset()
    marks: dict[int, tuple[Mark, ...]] = {}
    route: tuple[Leg, ...] = ()
