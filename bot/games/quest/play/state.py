"""Defines the state of a quest in progress, and its events."""

from typing import Literal

from msgspec import Struct, field

from bot.engine import Dice, Direction, Event, RoomSet
from bot.games.mechanics.combat import Fought
from bot.games.quest.conditions import Facts


class Finish(Struct, frozen=True, omit_defaults=True):
    """Says how a game ended: with one of the quest's outcomes, or in a defeat `by` a monster or a hazard."""

    won: bool
    outcome: int | None = None
    defeat: Literal["felled", "missed", "met"] | None = None
    by: str = ""


class Adventure(Struct, frozen=True, kw_only=True, omit_defaults=True):
    room: int
    facts: Facts
    visited: RoomSet
    dice: Dice
    hp: int
    oil: int = 0
    score: int = 0
    turns: int = 0
    wounds: int = 0  # of the monster here; above 0, the fight is on
    tried: dict[str, int] = {}  # wrong answers so far, to each open riddle that limits them
    shown: str = ""  # the thing that the last turn was about, if it has a picture
    came_from: int | None = None
    ending: Finish | None = None


class Began(Event, frozen=True):
    pass


class Went(Event, frozen=True):
    origin: int
    direction: Direction


class Travelled(Event, frozen=True):
    room: int
    steps: int


class Did(Event, frozen=True):
    effect: int = field(name="deed")  # an index into `Quest.effects`, under the name that stored turns have


class Healed(Event, frozen=True):
    hp: int


class Refilled(Event, frozen=True):
    oil: int


class LampDied(Event, frozen=True):
    pass


class Answered(Event, frozen=True):
    riddle: str
    given: str


class AnsweredWrongly(Event, frozen=True):
    riddle: str
    lost: int = 0
    given: str = ""
    tries_left: int = 0


class Examined(Event, frozen=True):
    thing: str


class Counts(Event, frozen=True):
    """Records the counters that a text or the card shows after a turn, and how much those on the card changed."""

    values: dict[str, int]
    changes: dict[str, int]


class Struck(Event, frozen=True):
    hazard: str


class ShotWide(Event, frozen=True):
    hazard: str


class Ended(Event, frozen=True):
    outcome: int


QuestEvent = (
    Began | Went | Travelled | Did | Fought | Healed | Refilled | LampDied | Answered | AnsweredWrongly | Struck
    | ShotWide | Ended | Examined | Counts
)  # fmt: skip
