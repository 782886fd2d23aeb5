"""Defines what a hunter sees happen. No event says where an unmet hazard is, so the coach cannot cheat."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Literal

from bot.engine import Direction, Event, Turn


class Hazard(StrEnum):
    WUMPUS = "wumpus"
    PIT = "pit"
    BATS = "bats"


class Walked(Event, frozen=True):
    direction: Direction
    cave: int
    oil_left: int


class Shot(Event, frozen=True):
    """Records a shot. A miss wakes the Wumpus, but the hunter does not see whether it moves."""

    cave: int
    hit: bool
    oil_left: int


class Flew(Event, frozen=True):
    """Records the caves that a crooked arrow passed through, and what it hit in the last one."""

    caves: tuple[int, ...]
    hit: Literal["wumpus", "hunter", ""] = ""
    strayed: bool = False  # it was sent where no tunnel leads


class Startled(Event, frozen=True):
    """Records that the hunter walked in on the Wumpus, and that it left by a tunnel that was not seen."""

    cave: int


class Snatched(Event, frozen=True):
    cave: int
    dropped_in: int


class Sensed(Event, frozen=True):
    """Records that the hunter stands unharmed in a cave, with these warnings."""

    cave: int
    warnings: tuple[Hazard, ...] = ()


class Eaten(Event, frozen=True):
    cave: int


class Fell(Event, frozen=True):
    cave: int


class RanOutOfArrows(Event, frozen=True):
    pass


class RanOutOfOil(Event, frozen=True):
    pass


HuntEvent = Walked | Shot | Flew | Startled | Snatched | Sensed | Eaten | Fell | RanOutOfArrows | RanOutOfOil
History = Sequence[Turn[HuntEvent]]
