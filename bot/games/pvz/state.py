"""Defines the state and the events that both modes share."""

from msgspec import Struct

from bot.engine import Dice, Direction, Event, RoomSet

FULL_SPECIALS = 3
REST_HP = 10


class Plant(Struct, frozen=True, kw_only=True):
    kind: str = ""  # empty until the player has picked
    hp: int = 0
    full_hp: int = 0
    rests: int = 1
    specials: int = 0
    defeated: int = 0


class Zombie(Struct, frozen=True):
    kind: str
    hp: int
    full_hp: int
    engaged: bool = False  # then there is no leaving until one of the two falls
    fought: bool = False  # whether a round has passed. A siege's zombie is engaged before the first


class Patrol(Struct, frozen=True, kw_only=True):
    dice: Dice
    room: int
    visited: RoomSet
    plant: Plant = Plant()
    zombie: Zombie | None = None
    felled_by: str = ""  # the kind of zombie that ended the game

    @property
    def over(self) -> bool:
        return bool(self.felled_by)


class Sprouted(Event, frozen=True):
    kind: str


class Moved(Event, frozen=True):
    direction: Direction
    room: int
    evaded: str = ""  # the kind of zombie left behind


class Met(Event, frozen=True):
    zombie: str


class FoundPeace(Event, frozen=True):
    pass


class Defeated(Event, frozen=True):
    zombie: str


class Levelled(Event, frozen=True):
    level: int


class Rested(Event, frozen=True):
    healed: int
    specials: int


class Wilted(Event, frozen=True):
    pass


SharedEvent = Sprouted | Moved | Met | FoundPeace | Defeated | Levelled | Rested | Wilted
