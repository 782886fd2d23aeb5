"""A quest file as its author writes it. The checks of shape and the JSON Schema both come from these types."""

from typing import Annotated

from msgspec import Meta, Struct, field

MAX_QUEST_CHARACTERS = 1_000_000
MAX_QUEST_ROOMS = 1000
MAX_QUEST_TEXT = 4000

Id = Annotated[str, Meta(min_length=1, max_length=64)]
Ids = Id | Annotated[list[Id], Meta(max_length=100)]
Name = Annotated[str, Meta(min_length=1, max_length=200)]
Aliases = Annotated[list[Annotated[str, Meta(min_length=1, max_length=40)]], Meta(max_length=8)]
Answer = Annotated[str, Meta(min_length=1, max_length=100)]
Line = Annotated[str, Meta(max_length=300)]
Text = Annotated[str, Meta(max_length=MAX_QUEST_TEXT)]
Points = Annotated[int, Meta(ge=0, le=10_000)]
Health = Annotated[int, Meta(ge=1, le=200)]
Amount = Annotated[int, Meta(ge=0, le=200)]
Oil = Annotated[int, Meta(ge=0, le=100)]
Roll = Health | Annotated[list[Health], Meta(min_length=2, max_length=2)]


class Table(Struct, kw_only=True, forbid_unknown_fields=True, rename={"room": "in"}):
    pass


class Conditional(Table, kw_only=True):
    needs: Ids = []
    unless: Ids = []


class Effects(Conditional, kw_only=True):
    spends: Ids = []
    gives: Ids = []
    sets: Ids = []
    clears: Ids = []
    points: Points = 0
    heals: Amount = 0
    oil: Oil = 0
    goes: Id | None = None
    ends: Id | None = None
    nudge: Line = ""


class Exit(Conditional, kw_only=True):
    """A way out that is shut until the player has what it needs."""

    to: Id
    spends: bool = False
    locked: Text = ""
    hidden: bool = False
    text: Text = ""


class Also(Conditional, kw_only=True):
    """A further paragraph of a room, shown while its conditions hold."""

    text: Text


class Room(Table, kw_only=True):
    """A place. Each exit runs one way: the way back is another exit."""

    name: Name | None = None
    text: Text = ""
    dark: bool = False
    exits: Annotated[dict[str, Id | Exit], Meta(max_length=12)] = {}
    also: Annotated[list[Also], Meta(max_length=10)] = []


class Named(Table, kw_only=True):
    name: Name | None = None
    text: Text = ""
    aliases: Aliases = []


class Item(Named, kw_only=True):
    """Something to take or, if it is fixed, to examine and use where it stands."""

    room: Id | None = None
    needs: Ids = []
    unless: Ids = []
    fixed: bool = False
    reveals: Ids = []
    points: Points = 0
    damage: Roll | None = None
    heals: Amount = 0
    oil: Oil = 0
    nudge: Line = ""


class Use(Effects, kw_only=True):
    """What comes of using an item: alone, or on an item, a character or a monster."""

    item: Id
    on: Id | None = None
    room: Id | None = None
    text: Text
    otherwise: Text = ""
    once: bool = False


class Topic(Effects, kw_only=True):
    """Something that the player may say to a character."""

    say: Answer
    reply: Text
    once: bool = False


class Character(Named, kw_only=True):
    """Someone to talk and trade with."""

    room: Id
    needs: Ids = []
    unless: Ids = []
    topics: Annotated[list[Topic], Meta(max_length=40)] = []


class Riddle(Effects, kw_only=True):
    """A question, with a typed answer or with choices."""

    room: Id
    question: Text
    answer: Answer | Annotated[list[Answer], Meta(min_length=1, max_length=20)]
    choices: Annotated[list[Answer], Meta(max_length=10)] = []
    right: Text = ""
    wrong: Text = ""
    penalty: Points = 0


class Special(Table, kw_only=True):
    """The attack that a monster makes one time in four."""

    name: Name
    damage: Roll


class Monster(Named, kw_only=True):
    """A foe. Nothing else in its room can be touched until it is beaten."""

    room: Id
    hp: Health
    damage: Roll = 1
    special: Special | None = None
    guards: Ids = []
    beaten: Text = ""
    gives: Ids = []
    sets: Ids = []
    points: Points = 0
    nudge: Line = ""


class Shot(Table, kw_only=True):
    """How a hazard can be shot from next door. A miss loses the game."""

    needs: Ids
    hit: Text
    miss: Text
    gives: Ids = []
    sets: Ids = []
    points: Points = 0
    nudge: Line = ""


class Hazard(Table, kw_only=True):
    """A danger that warns next door, and kills or carries off whoever walks in."""

    name: Name | None = None
    room: Ids
    warning: Line
    text: Text
    unless: Ids = []
    to: Id | None = None
    shot: Shot | None = None


class Ending(Conditional, kw_only=True):
    """A way for the quest to end: when its conditions hold or, if it has none, when something `ends` it."""

    name: Name | None = None
    text: Text = ""
    reach: Id | None = None
    holding: Ids = []
    won: bool = True
    points: Points = 0


class Player(Table, kw_only=True):
    """How the player starts."""

    hp: Health = 10
    damage: Roll = field(default_factory=lambda: [1, 6])
    carrying: Ids = []


class Lamp(Table, kw_only=True):
    """The item that lights dark rooms, and the oil that it starts with."""

    item: Id
    oil: Oil = 100


class QuestFile(Table, kw_only=True):
    """A Lamplighter quest."""

    title: Name
    start: Id
    intro: Text = ""
    hints: bool = True
    undo: bool = True
    player: Player = field(default_factory=Player)
    lamp: Lamp | None = None
    rooms: Annotated[dict[str, Room], Meta(min_length=1, max_length=MAX_QUEST_ROOMS)]
    items: Annotated[dict[str, Item], Meta(max_length=500)] = {}
    uses: Annotated[list[Use], Meta(max_length=500)] = []
    characters: Annotated[dict[str, Character], Meta(max_length=100)] = {}
    riddles: Annotated[dict[str, Riddle], Meta(max_length=200)] = {}
    monsters: Annotated[dict[str, Monster], Meta(max_length=100)] = {}
    hazards: Annotated[dict[str, Hazard], Meta(max_length=30)] = {}
    goal: Ending | None = None
    endings: Annotated[dict[str, Ending], Meta(max_length=30)] = {}


def each(ids: str | list[str] | None) -> tuple[str, ...]:
    """Wherever a list of names is allowed, so is a single name."""
    return (ids,) if isinstance(ids, str) else tuple(dict.fromkeys(ids or ()))
