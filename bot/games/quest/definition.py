"""Defines a quest as it is stored and played.

All progress is a set of facts. A fact is a name: an item that is carried, a flag that is set, or a riddle, monster or
hazard that is dealt with. Names that start with `#` are the game's own. Whatever changes the facts is an `Effect`, so
the rules, the menus and the proof all read one list.
"""

from collections import defaultdict
from contextlib import AbstractContextManager, nullcontext
from enum import StrEnum
from functools import cached_property
from typing import Literal

from msgspec import Struct, field

from bot.engine import Direction, World, _, ngettext
from bot.engine.i18n import labelled
from bot.engine.languages import ENGLISH, current_language, find_language, using
from bot.games.quest.conditions import ALWAYS, Condition, Counter, Facts

Damage = tuple[int, int]  # least and most
Amounts = tuple[tuple[str, int], ...]  # each a counter's id, and what is added to it
Race = Literal["first", "score"]  # what ranks the winners of a race
Language = Literal["en", "es", "pt-BR", "de", "fr", "ru", "ja"]

SHEET = "sheet"  # the format of a quest that was made from a sheet of questions
FUELLED = "#oil"  # true while there is oil in the lamp


class Verb(StrEnum):
    TAKE = "take"
    EXAMINE = "examine"
    USE = "use"
    UNLOCK = "unlock"
    SAY = "say"
    ANSWER = "answer"
    FAIL = "fail"  # to use up the last try at a riddle
    FIGHT = "fight"
    SHOOT = "shoot"
    WAIT = "wait"
    RUN_OUT = "run out"  # which a clock does, and not the player


class Effect(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Describes one thing that the player can do, when they can, and what it changes.

    An effect that can happen only once adds the fact `mark`, which its `when` rules out.
    """

    verb: Verb
    subject: str  # the id of a thing, riddle or hazard
    target: str = ""  # the id of a second thing, a direction, or the words to say
    original: str = ""  # those words before they were translated
    room: int | None = None  # None for anywhere
    when: Condition = ALWAYS
    mark: str = ""
    adds: tuple[str, ...] = ()
    removes: tuple[str, ...] = ()
    amounts: Amounts = ()  # added to counters
    time: Amounts = ()  # added to clocks, which never keep anything from being done
    text: str = ""
    otherwise: str = ""  # told when it is tried too soon
    nudge: str = ""
    verbs: tuple[str, ...] = ()  # the only ones that do it, besides `use`
    points: int = 0
    heals: int = 0
    oil: int = 0
    goes: int | None = None
    ends: int | None = None  # an index into `Quest.outcomes`
    line: int = 0

    @property
    def has_price(self) -> bool:
        return bool(self.removes) or any(amount < 0 for _counter, amount in self.amounts)

    def applied(self, facts: Facts) -> Facts:
        """Return the facts after the effect, but for its counters. `Quest.after` changes those too."""
        return (facts.difference(self.removes) if self.removes else facts).union(self.adds)


class Kind(StrEnum):
    ITEM = "item"
    FIXTURE = "fixture"
    CHARACTER = "character"
    MONSTER = "monster"
    SCENERY = "scenery"


class Illustration(Struct, frozen=True):
    file: str  # a key of `Quest.images`, unless the quest came without it
    alt: str


class Image(Struct, frozen=True):
    extension: str
    data: bytes


def in_a_sentence(name: str, is_english: bool = True, is_person: bool = False) -> str:
    """Return a name as it stands in a sentence: “the lamp”, but “Maud”, “Maud's note” and “a coin”.

    Where the name or the sentence is not English, the name is quoted instead, and so needs no article, case or gender.
    """
    first = name.partition(" ")[0]
    if first[:1].isupper() and is_person:
        return name
    if not is_english or current_language.get() is not ENGLISH:
        return _("“{words}”", words=name)
    is_owned = first[:1].isupper() and first.endswith(("'s", "’s"))
    return name if is_owned or first.casefold() in ("a", "an", "the", "some", "your") else f"the {name}"


class Thing(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Describes anything with a name that the player can type. It is in `room` while `when` holds."""

    id: str
    kind: Kind
    name: str
    handle: str  # short words that name it and nothing else, for commands
    text: str = ""
    aliases: tuple[str, ...] = ()
    room: int | None = None
    when: Condition = ALWAYS
    damage: Damage | None = None  # of a weapon or a monster
    hp: int = 0
    special: str = ""
    special_damage: Damage | None = None
    picture: Illustration | None = None
    is_english: bool = True
    line: int = 0

    @property
    def the(self) -> str:
        return in_a_sentence(self.name, self.is_english, self.kind is Kind.CHARACTER)


class Lock(Struct, frozen=True, omit_defaults=True):
    """Keeps an exit shut until `when` holds. `opener` is the index of the effect that opens it for good."""

    when: Condition
    refusal: str = ""
    hidden: bool = False
    opener: int | None = None
    guard: str = ""  # the monster that is in the way
    line: int = 0


class Detail(Struct, frozen=True):
    when: Condition
    text: str


class Place(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Holds what a quest adds to the room with the same index."""

    text: str = ""  # as the author wrote it, where the room has it without styles or counters
    dark: bool = False
    details: tuple[Detail, ...] = ()
    locks: dict[Direction, tuple[Lock, ...]] = {}
    passages: dict[Direction, str] = {}  # told on the way through
    times: dict[Direction, Amounts] = {}  # what each exit adds to clocks
    scenery: tuple[Thing, ...] = ()
    picture: Illustration | None = None
    line: int = 0


class Riddle(Struct, frozen=True, kw_only=True, omit_defaults=True):
    question: str
    answers: tuple[str, ...]
    choices: tuple[str, ...] = ()
    wrong: str = ""
    penalty: int = 0
    exact: bool = False
    numbers: tuple[str, ...] = ()  # the answers that are matched by their value, as decimals
    within: str = "0"
    tries: int = 0  # 0 for no limit
    shuffle: bool = False
    picture: Illustration | None = None

    @property
    def is_costly(self) -> bool:
        """Return whether a wrong answer costs the player anything."""
        return bool(self.penalty or self.tries)


class Hazard(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Describes a danger that strikes on arrival while `when` holds. It kills, or carries the player `to` a room."""

    name: str
    rooms: tuple[int, ...]
    when: Condition
    warning: str
    text: str
    to: int | None = None
    missed: str = ""
    line: int = 0


class Outcome(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Describes an ending. If it has no `when`, only an effect brings it about."""

    id: str
    name: str
    text: str = ""
    won: bool = True
    room: int | None = None
    when: Condition | None = None
    points: int = 0
    line: int = 0

    def reached(self, room: int, facts: Facts) -> bool:
        return self.when is not None and self.room in (None, room) and self.when.holds(facts)


class Quest(Struct, frozen=True, kw_only=True, dict=True, omit_defaults=True):
    title: str
    intro: str = ""
    hints: bool = True
    only_nudges: bool = False  # a hint never tells the answer
    one_attempt: bool = False
    quotes_score: bool = False  # some text has {score} in it
    undo: bool = True
    race: Race = "first"
    styles: bool = False
    language: str | None = None
    original_room_names: tuple[str, ...] = ()  # in a translation
    hp: int
    damage: Damage
    carrying: tuple[str, ...] = ()
    lamp: str = ""
    oil: int = 0
    places: tuple[Place, ...]
    counters: dict[str, Counter] = {}
    things: dict[str, Thing] = {}
    riddles: dict[str, Riddle] = {}
    hazards: dict[str, Hazard] = {}
    effects: tuple[Effect, ...] = field(default=(), name="deeds")  # the name that stored quests have
    outcomes: tuple[Outcome, ...] = ()  # the first that is reached ends the game, and defeats come first
    images: dict[str, Image] = {}

    @property
    def is_english(self) -> bool:
        return self.language in (None, "en")

    def in_its_language(self) -> AbstractContextManager[None]:
        """Return a context in which our sentences are in the quest's language, if it states one."""
        return using(find_language(self.language)) if self.language else nullcontext()

    def after(self, effect: Effect, facts: Facts) -> Facts:
        return effect.applied(self.with_amounts(facts, effect.amounts + effect.time))

    def with_amounts(self, facts: Facts, amounts: Amounts) -> Facts:
        for counter, amount in amounts:
            facts = self.counters[counter].changed(facts, amount)
        return facts

    @cached_property
    def clocks(self) -> list[Counter]:
        return [counter for counter in self.counters.values() if counter.clock]

    @cached_property
    def has_defeats(self) -> bool:
        return any(not outcome.won for outcome in self.outcomes)

    @cached_property
    def first_facts(self) -> Facts:
        counts = (fact for counter in self.counters.values() for fact in counter.facts(counter.start))
        return frozenset((*self.carrying, *counts, *([FUELLED] if self.oil else [])))

    @cached_property
    def has_fights(self) -> bool:
        return any(thing.kind is Kind.MONSTER for thing in self.things.values())

    @cached_property
    def has_typed_riddles(self) -> bool:
        return any(not riddle.choices for riddle in self.riddles.values())

    @cached_property
    def weapons(self) -> list[Thing]:
        return [thing for thing in self.things.values() if thing.kind is Kind.ITEM and thing.damage]

    @cached_property
    def has_score(self) -> bool:
        penalties = any(riddle.penalty for riddle in self.riddles.values())
        return penalties or any(it.points for it in self.effects) or any(it.points for it in self.outcomes)

    @cached_property
    def effects_at(self) -> dict[int | str, list[int]]:
        """Return the indices of the effects by their room or, if they have none, by their subject."""
        found = defaultdict(list)
        for index, effect in enumerate(self.effects):
            found[effect.subject if effect.room is None else effect.room].append(index)
        return dict(found)

    @cached_property
    def things_in(self) -> dict[int | None, list[Thing]]:
        found = defaultdict(list)
        for thing in self.things.values():
            found[thing.room].append(thing)
        return dict(found)

    @cached_property
    def hazards_in(self) -> dict[int, list[str]]:
        found = defaultdict(list)
        for name, hazard in self.hazards.items():
            for room in hazard.rooms:
                found[room].append(name)
        return dict(found)


class QuestWorld(World, frozen=True, kw_only=True):
    quest: Quest
    toml: str = ""  # if it was made from a sheet: the quest that the sheet became
    understood: tuple[str, ...] = ()  # and how each row was read

    @property
    def is_for_one_game(self) -> bool:
        return bool(self.toml)

    def summary(self) -> list[str]:
        if not self.toml:
            return super().summary()
        questions = ngettext("{count} question", "{count} questions", len(self.quest.riddles))
        rooms = ngettext("{count} room", "{count} rooms", len(self.rooms))
        return [
            _("Read as a sheet: {questions} in {rooms}.", questions=questions, rooms=rooms),
            labelled(_("Title"), self.title),
            *([_("Each member has one attempt.")] if self.quest.one_attempt else []),
            *self.understood,
        ]
