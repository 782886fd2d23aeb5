"""A quest in progress, and what can happen in one."""

from msgspec import Struct

from bot.engine.dice import Dice
from bot.engine.direction import Direction
from bot.engine.game import Ending, Event
from bot.engine.quest import Facts
from bot.engine.world import RoomSet
from bot.games.mechanics.combat import Fought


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
    came_from: int | None = None
    ending: Ending | None = None


class Began(Event, frozen=True):
    pass


class Went(Event, frozen=True):
    origin: int
    direction: Direction


class Travelled(Event, frozen=True):
    room: int
    steps: int


class Did(Event, frozen=True):
    deed: int


class Healed(Event, frozen=True):
    hp: int


class Refilled(Event, frozen=True):
    oil: int


class LampDied(Event, frozen=True):
    pass


class AnsweredWrongly(Event, frozen=True):
    riddle: str
    lost: int = 0


class Struck(Event, frozen=True):
    hazard: str


class ShotWide(Event, frozen=True):
    hazard: str


class Ended(Event, frozen=True):
    outcome: int


QuestEvent = (
    Began | Went | Travelled | Did | Fought | Healed | Refilled | LampDied | AnsweredWrongly | Struck | ShotWide | Ended
)
