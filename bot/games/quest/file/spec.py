"""Describes a quest file as its author writes it. The type checks and the JSON Schema both come from these types."""

from decimal import Decimal
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from bot.games.quest.definition import Language, Race

MAX_QUEST_CHARACTERS = 1_000_000
MAX_QUEST_ROOMS = 1000
MAX_QUEST_TEXT = 4000
MAX_COUNT = 1_000_000
MAX_COUNTERS, MAX_NAMED_COUNTERS = 50, 12

Id = Annotated[str, Meta(min_length=1, max_length=64)]
Ids = Id | Annotated[list[Id], Meta(max_length=100)]
Test = Annotated[str, Meta(min_length=1, max_length=80)]  # an id, or a comparison such as "coins >= 3"
Tests = Test | Annotated[list[Test], Meta(max_length=100)]
Name = Annotated[str, Meta(min_length=1, max_length=200)]
Aliases = Annotated[list[Annotated[str, Meta(min_length=1, max_length=40)]], Meta(max_length=8)]
Word = Annotated[str, Meta(min_length=1, max_length=40)]
AnswerText = Annotated[str, Meta(min_length=1, max_length=100)]
Answer = AnswerText | int | float
ShortText = Annotated[str, Meta(max_length=300)]
LongText = Annotated[str, Meta(max_length=MAX_QUEST_TEXT)]
Points = Annotated[int, Meta(ge=0, le=10_000)]
HitPoints = Annotated[int, Meta(ge=1, le=200)]
Amount = Annotated[int, Meta(ge=0, le=200)]
Oil = Annotated[int, Meta(ge=0, le=100)]
Count = Annotated[int, Meta(ge=0, le=MAX_COUNT)]
Amounts = Annotated[dict[str, Annotated[int, Meta(ge=-MAX_COUNT, le=MAX_COUNT)]], Meta(max_length=MAX_COUNTERS)]
Roll = HitPoints | Annotated[list[HitPoints], Meta(min_length=2, max_length=2)]


class TomlTable(Struct, kw_only=True, forbid_unknown_fields=True, rename={"room": "in"}):
    pass


class PictureTable(TomlTable, kw_only=True):
    """Names a picture in the quest's zip, and gives the words that stand for it."""

    file: Name
    alt: Annotated[str, Meta(min_length=1, max_length=1000)]


class FailedTable(TomlTable, kw_only=True):
    """Says what happens when the last try at a riddle is wrong, or when a clock runs out."""

    text: LongText = ""
    adds: Amounts = {}
    sets: Ids = []
    goes: Id | None = None
    ends: Id | None = None


class CounterTable(TomlTable, kw_only=True):
    """Defines a whole number from 0 to `most`. If it has a name, the card shows it. A clock is time, not money."""

    name: Word | None = None
    start: Count = 0
    most: Annotated[int, Meta(ge=1, le=MAX_COUNT)] = 999
    clock: bool | Literal["minutes", "hours", "days"] = False
    per_turn: Annotated[int, Meta(ge=-MAX_COUNT, le=MAX_COUNT)] = 0
    runs_out: FailedTable | None = None

    @property
    def is_clock(self) -> bool:
        return bool(self.clock or self.per_turn or self.runs_out)


class Conditional(TomlTable, kw_only=True):
    needs: Tests = []
    unless: Tests = []
    any: Tests = []


class EffectKeys(Conditional, kw_only=True):
    spends: Ids = []
    adds: Amounts = {}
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
    """Defines a way out that is shut until the player has what it needs."""

    to: Id
    spends: bool = False
    locked: LongText = ""
    hidden: bool = False
    text: LongText = ""
    adds: Amounts = {}


class Also(Conditional, kw_only=True):
    """Adds a paragraph to a room, which is shown while its conditions hold."""

    text: LongText


class Scenery(TomlTable, kw_only=True):
    """Describes something in a room's text that can only be examined."""

    text: LongText
    aliases: Aliases = []


class RoomTable(TomlTable, kw_only=True):
    """Describes a place. Each exit runs one way: the way back is another exit."""

    name: Name | None = None
    text: LongText = ""
    dark: bool = False
    exits: Annotated[dict[str, Id | ExitTable], Meta(max_length=12)] = {}
    also: Annotated[list[Also], Meta(max_length=10)] = []
    scenery: Annotated[dict[str, LongText | Scenery], Meta(max_length=20)] = {}
    picture: PictureTable | None = None


class Named(TomlTable, kw_only=True):
    name: Name | None = None
    text: LongText = ""
    aliases: Aliases = []
    picture: PictureTable | None = None


class Present(Named, kw_only=True):
    """Repeats the keys of `Conditional`, since a struct can have fields from only one base."""

    needs: Tests = []
    unless: Tests = []
    any: Tests = []


class ItemTable(Present, kw_only=True):
    """Describes something to take or, if it is fixed, to examine and use where it stands."""

    room: Id | None = None
    fixed: bool = False
    reveals: Ids = []
    adds: Amounts = {}
    once: bool = True
    points: Points = 0
    damage: Roll | None = None
    heals: Amount = 0
    oil: Oil = 0
    nudge: ShortText = ""


class Use(EffectKeys, kw_only=True):
    """Says what comes of using an item: alone, or on an item, a character or a monster."""

    item: Id
    on: Id | None = None
    room: Id | None = None
    text: LongText
    otherwise: LongText = ""
    verbs: Word | Annotated[list[Word], Meta(max_length=12)] = []
    once: bool | None = None


class Topic(EffectKeys, kw_only=True):
    """Gives something that the player may say to a character."""

    say: AnswerText
    reply: LongText
    once: bool | None = None


class Character(Present, kw_only=True):
    """Describes someone to talk and trade with."""

    room: Id
    topics: Annotated[list[Topic], Meta(max_length=40)] = []


class RiddleTable(EffectKeys, kw_only=True):
    """Asks a question, with a typed answer or with choices."""

    room: Id
    question: LongText
    picture: PictureTable | None = None
    answer: Answer | Annotated[list[Answer], Meta(min_length=1, max_length=20)]
    exact: bool = False
    within: Annotated[float, Meta(ge=0)] | None = None
    choices: Annotated[list[Answer], Meta(max_length=10)] = []
    shuffle: bool = False
    right: LongText = ""
    wrong: LongText = ""
    penalty: Points = 0
    tries: Annotated[int, Meta(ge=1, le=20)] | None = None
    failed: FailedTable | None = None


class Special(TomlTable, kw_only=True):
    """Describes the attack that a monster makes one time in four."""

    name: Name
    damage: Roll


class Monster(Named, kw_only=True):
    """Describes a foe. Nothing else in its room can be touched until it is beaten."""

    room: Id
    hp: HitPoints
    damage: Roll = 1
    special: Special | None = None
    guards: Ids = []
    beaten: LongText = ""
    adds: Amounts = {}
    gives: Ids = []
    sets: Ids = []
    points: Points = 0
    nudge: ShortText = ""


class ShotTable(TomlTable, kw_only=True):
    """Says how a hazard can be shot from next door. A miss loses the game."""

    needs: Tests
    hit: LongText
    miss: LongText
    adds: Amounts = {}
    gives: Ids = []
    sets: Ids = []
    points: Points = 0
    nudge: ShortText = ""


class HazardTable(TomlTable, kw_only=True):
    """Describes a danger that warns next door, and kills or carries off whoever walks in."""

    name: Name | None = None
    room: Ids
    warning: ShortText
    text: LongText
    unless: Tests = []
    to: Id | None = None
    shot: ShotTable | None = None


class EndingTable(Conditional, kw_only=True):
    """Ends the quest when its conditions hold or, if it has none, when something `ends` it."""

    name: Name | None = None
    text: LongText = ""
    reach: Id | None = None
    holding: Ids = []
    won: bool = True
    points: Points = 0


class Player(TomlTable, kw_only=True):
    """Says how the player starts."""

    hp: HitPoints = 10
    damage: Roll = field(default_factory=lambda: [1, 6])
    carrying: Ids = []


class Lamp(TomlTable, kw_only=True):
    """Names the item that lights dark rooms, and the oil that it starts with."""

    item: Id
    oil: Oil = 100


class QuestFile(TomlTable, kw_only=True):
    """Describes a Lamplighter quest."""

    title: Name
    start: Id
    intro: LongText = ""
    hints: bool | Literal["nudges"] = True
    one_attempt: bool = False
    undo: bool | None = None
    race: Race = "first"
    styles: bool = False
    language: Language | None = None
    player: Player = field(default_factory=Player)
    lamp: Lamp | None = None
    counters: Annotated[dict[str, Count | CounterTable], Meta(max_length=MAX_COUNTERS)] = {}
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
    """Return one name or a list of names as a tuple. Wherever a list is allowed, so is a single name."""
    return (ids,) if isinstance(ids, str) else tuple(dict.fromkeys(ids or ()))


def is_english(quest: QuestFile) -> bool:
    return quest.language in (None, "en")


def counters(quest: QuestFile) -> dict[str, CounterTable]:
    """Return each of a quest's counters in its long form."""
    return {key: CounterTable(start=it) if isinstance(it, int) else it for key, it in quest.counters.items()}


def clocks(quest: QuestFile) -> set[str]:
    return {key for key, counter in counters(quest).items() if counter.is_clock}


def written(answers: str | float | list[str | float]) -> tuple[str, ...]:
    """Return answers or choices as text, whether they were given as text or as numbers."""
    every = answers if isinstance(answers, list) else [answers]
    return tuple(" ".join(it.split()) if isinstance(it, str) else f"{Decimal(repr(it)):f}" for it in every)
