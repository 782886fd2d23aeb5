"""A quest file as its author writes it. The type checks and the JSON Schema both come from these types."""

from typing import Annotated

from msgspec import Meta, Struct, field

from bot.games.quest.definition import Race

MAX_QUEST_CHARACTERS = 1_000_000
MAX_QUEST_ROOMS = 1000
MAX_QUEST_TEXT = 4000

Id = Annotated[str, Meta(min_length=1, max_length=64)]
Ids = Id | Annotated[list[Id], Meta(max_length=100)]
Name = Annotated[str, Meta(min_length=1, max_length=200)]
Aliases = Annotated[list[Annotated[str, Meta(min_length=1, max_length=40)]], Meta(max_length=8)]
Word = Annotated[str, Meta(min_length=1, max_length=40)]
AnswerText = Annotated[str, Meta(min_length=1, max_length=100)]
ShortText = Annotated[str, Meta(max_length=300)]
LongText = Annotated[str, Meta(max_length=MAX_QUEST_TEXT)]
Points = Annotated[int, Meta(ge=0, le=10_000)]
HitPoints = Annotated[int, Meta(ge=1, le=200)]
Amount = Annotated[int, Meta(ge=0, le=200)]
Oil = Annotated[int, Meta(ge=0, le=100)]
Roll = HitPoints | Annotated[list[HitPoints], Meta(min_length=2, max_length=2)]


class TomlTable(Struct, kw_only=True, forbid_unknown_fields=True, rename={"room": "in"}):
    pass


class Conditional(TomlTable, kw_only=True):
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
    nudge: ShortText = ""


class ExitTable(Conditional, kw_only=True):
    """A way out that is shut until the player has what it needs."""

    to: Id
    spends: bool = False
    locked: LongText = ""
    hidden: bool = False
    text: LongText = ""


class Also(Conditional, kw_only=True):
    """A further paragraph of a room, shown while its conditions hold."""

    text: LongText


class RoomTable(TomlTable, kw_only=True):
    """A place. Each exit runs one way: the way back is another exit."""

    name: Name | None = None
    text: LongText = ""
    dark: bool = False
    exits: Annotated[dict[str, Id | ExitTable], Meta(max_length=12)] = {}
    also: Annotated[list[Also], Meta(max_length=10)] = []


class Named(TomlTable, kw_only=True):
    name: Name | None = None
    text: LongText = ""
    aliases: Aliases = []


class ItemTable(Named, kw_only=True):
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
    nudge: ShortText = ""


class Use(Effects, kw_only=True):
    """What comes of using an item: alone, or on an item, a character or a monster."""

    item: Id
    on: Id | None = None
    room: Id | None = None
    text: LongText
    otherwise: LongText = ""
    verbs: Word | Annotated[list[Word], Meta(max_length=12)] = []
    once: bool = False


class Topic(Effects, kw_only=True):
    """Something that the player may say to a character."""

    say: AnswerText
    reply: LongText
    once: bool = False


class Character(Named, kw_only=True):
    """Someone to talk and trade with."""

    room: Id
    needs: Ids = []
    unless: Ids = []
    topics: Annotated[list[Topic], Meta(max_length=40)] = []


class RiddleTable(Effects, kw_only=True):
    """A question, with a typed answer or with choices."""

    room: Id
    question: LongText
    answer: AnswerText | Annotated[list[AnswerText], Meta(min_length=1, max_length=20)]
    choices: Annotated[list[AnswerText], Meta(max_length=10)] = []
    right: LongText = ""
    wrong: LongText = ""
    penalty: Points = 0


class Special(TomlTable, kw_only=True):
    """The attack that a monster makes one time in four."""

    name: Name
    damage: Roll


class Monster(Named, kw_only=True):
    """A foe. Nothing else in its room can be touched until it is beaten."""

    room: Id
    hp: HitPoints
    damage: Roll = 1
    special: Special | None = None
    guards: Ids = []
    beaten: LongText = ""
    gives: Ids = []
    sets: Ids = []
    points: Points = 0
    nudge: ShortText = ""


class ShotTable(TomlTable, kw_only=True):
    """How a hazard can be shot from next door. A miss loses the game."""

    needs: Ids
    hit: LongText
    miss: LongText
    gives: Ids = []
    sets: Ids = []
    points: Points = 0
    nudge: ShortText = ""


class HazardTable(TomlTable, kw_only=True):
    """A danger that warns next door, and kills or carries off whoever walks in."""

    name: Name | None = None
    room: Ids
    warning: ShortText
    text: LongText
    unless: Ids = []
    to: Id | None = None
    shot: ShotTable | None = None


class EndingTable(Conditional, kw_only=True):
    """A way for the quest to end: when its conditions hold or, if it has none, when something `ends` it."""

    name: Name | None = None
    text: LongText = ""
    reach: Id | None = None
    holding: Ids = []
    won: bool = True
    points: Points = 0


class Player(TomlTable, kw_only=True):
    """How the player starts."""

    hp: HitPoints = 10
    damage: Roll = field(default_factory=lambda: [1, 6])
    carrying: Ids = []


class Lamp(TomlTable, kw_only=True):
    """The item that lights dark rooms, and the oil that it starts with."""

    item: Id
    oil: Oil = 100


class QuestFile(TomlTable, kw_only=True):
    """A Lamplighter quest."""

    title: Name
    start: Id
    intro: LongText = ""
    hints: bool = True
    undo: bool = True
    race: Race = "first"
    player: Player = field(default_factory=Player)
    lamp: Lamp | None = None
    rooms: Annotated[dict[str, RoomTable], Meta(min_length=1, max_length=MAX_QUEST_ROOMS)]
    items: Annotated[dict[str, ItemTable], Meta(max_length=500)] = {}
    uses: Annotated[list[Use], Meta(max_length=500)] = []
    characters: Annotated[dict[str, Character], Meta(max_length=100)] = {}
    riddles: Annotated[dict[str, RiddleTable], Meta(max_length=200)] = {}
    monsters: Annotated[dict[str, Monster], Meta(max_length=100)] = {}
    hazards: Annotated[dict[str, HazardTable], Meta(max_length=30)] = {}
    goal: EndingTable | None = None
    endings: Annotated[dict[str, EndingTable], Meta(max_length=30)] = {}


def each(ids: str | list[str] | None) -> tuple[str, ...]:
    """Wherever a list of names is allowed, so is a single name."""
    return (ids,) if isinstance(ids, str) else tuple(dict.fromkeys(ids or ()))
