"""What the player can see and do from where they stand."""

from functools import cached_property

from bot.engine import Dice, Direction
from bot.games.mechanics.hazards import sensed
from bot.games.quest.conditions import Facts
from bot.games.quest.definition import FUELLED, Deed, Kind, Lock, Quest, QuestWorld, Riddle, Thing, Verb
from bot.games.quest.play.state import Adventure
from bot.games.quest.texts import as_line, plain, with_styles


def ways_open(world: QuestWorld, room: int, facts: Facts) -> dict[Direction, int]:
    """The exits that are open as they stand, with no key to be spent."""
    locks, exits = world.quest.places[room].locks, world.rooms[room].exits
    return {
        way: target
        for way, target in exits.items()
        if way not in locks or all(lock.when.holds(facts) for lock in locks[way])
    }


def barrier(quest: Quest, room: int, direction: Direction, facts: Facts) -> Lock | None:
    """What stops the player from walking this way, even if they spend what they carry. A hidden lock comes first."""
    shut = [
        lock
        for lock in quest.places[room].locks.get(direction, ())
        if not lock.when.holds(facts) and (lock.opener is None or not quest.deeds[lock.opener].when.holds(facts))
    ]
    return max(shut, key=lambda lock: lock.hidden, default=None)


def is_hidden(quest: Quest, room: int, direction: Direction, facts: Facts) -> bool:
    lock = barrier(quest, room, direction, facts)
    return lock is not None and lock.hidden


class View:
    def __init__(self, world: QuestWorld, state: Adventure) -> None:
        self.world, self.state, self.quest = world, state, world.quest
        self.place = self.quest.places[state.room]

    @cached_property
    def counts(self) -> dict[str, int]:
        return {key: counter.value(self.state.facts) for key, counter in self.quest.counters.items()}

    def told(self, text: str) -> str:
        """An author's text, for a field or as part of a line."""
        return plain(self.quest, text, self.counts)

    def line(self, text: str) -> str:
        """An author's text as a whole line of an aside."""
        return as_line(self.quest, with_styles(self.quest, text, self.counts))

    @property
    def has_lamp(self) -> bool:
        return self.quest.lamp in self.state.facts

    @property
    def lit(self) -> bool:
        return not self.place.dark or (self.has_lamp and FUELLED in self.state.facts)

    @property
    def paragraphs(self) -> list[str]:
        """The room's description, if there is light to see it by."""
        details = [detail.text for detail in self.place.details if detail.when.holds(self.state.facts)]
        return [self.place.text or self.world.rooms[self.state.room].text, *details] if self.lit else []

    @property
    def prose(self) -> str:
        return " ".join(self.paragraphs)

    @cached_property
    def exits(self) -> dict[Direction, int]:
        """The exits on show, locked or not."""
        room, facts = self.state.room, self.state.facts
        exits = self.world.rooms[room].exits
        return {way: target for way, target in exits.items() if not is_hidden(self.quest, room, way, facts)}

    def barrier(self, direction: Direction) -> Lock | None:
        return barrier(self.quest, self.state.room, direction, self.state.facts)

    @cached_property
    def carried(self) -> list[Thing]:
        held = (self.quest.things[fact] for fact in self.state.facts & self.quest.things.keys())
        return sorted((thing for thing in held if thing.kind is Kind.ITEM), key=lambda thing: (thing.line, thing.id))

    @cached_property
    def present(self) -> list[Thing]:
        """What is in the room. Only a monster makes itself known in the dark."""
        things = self.quest.things_in.get(self.state.room, ())
        return [it for it in things if it.when.holds(self.state.facts) and (self.lit or it.kind is Kind.MONSTER)]

    @property
    def scenery(self) -> tuple[Thing, ...]:
        return self.place.scenery if self.lit else ()

    @property
    def within_reach(self) -> list[Thing]:
        return list({thing.id: thing for thing in (*self.present, *self.carried)}.values())

    @property
    def examinable(self) -> list[Thing]:
        return [*self.within_reach, *self.scenery]

    @property
    def open_choices(self) -> list[str]:
        """Of the riddle that is being asked, in the order in which they are numbered."""
        return [choice for deed in self.open_deeds(Verb.ANSWER).values() for choice in self.choices(deed.subject)]

    @cached_property
    def foe(self) -> Thing | None:
        return next((thing for thing in self.present if thing.kind is Kind.MONSTER), None)

    @cached_property
    def nearby_deeds(self) -> dict[int, Deed]:
        """The deeds of this room and of what is carried, whether or not they can be done yet."""
        keys: list[int | str] = [self.state.room, *(thing.id for thing in self.carried)]
        return {index: self.quest.deeds[index] for key in keys for index in self.quest.deeds_at.get(key, ())}

    @property
    def own_verbs(self) -> set[str]:
        """Those that the author has given to the uses at hand."""
        return {verb for deed in self.nearby_deeds.values() for verb in deed.verbs}

    def room_names(self, room: int) -> tuple[str, ...]:
        """The one that shows and, in a translation, then the author's."""
        return self.world.rooms[room].name, *self.quest.original_room_names[room : room + 1]

    def open_deeds(self, verb: Verb, subject: str | None = None) -> dict[int, Deed]:
        return {
            index: deed
            for index, deed in self.nearby_deeds.items()
            if deed.verb is verb and subject in (None, deed.subject) and deed.when.holds(self.state.facts)
        }

    def open_deed(self, verb: Verb, subject: str | None = None, target: str | None = None) -> int | None:
        deeds = self.open_deeds(verb, subject)
        return next((index for index, deed in deeds.items() if target in (None, deed.target)), None)

    def too_dear(self, verb: Verb) -> dict[int, Deed]:
        """The deeds that lack only their price, where that is in counters which the card shows."""
        found, counters = {}, self.quest.counters
        for index, deed in self.nearby_deeds.items():
            if deed.verb is verb and deed.amounts and not deed.when.holds(self.state.facts):
                short = [(counters[key], -amount) for key, amount in deed.amounts if self.counts[key] < -amount]
                paid = (fact for counter, price in short if counter.name for fact in counter.bounds_reached(price))
                if deed.when.holds(self.state.facts.union(paid)):
                    found[index] = deed
        return found

    @cached_property
    def riddle(self) -> Riddle | None:
        """The one that is being asked."""
        return next((self.quest.riddles[deed.subject] for deed in self.open_deeds(Verb.ANSWER).values()), None)

    def choices(self, riddle: str) -> list[str]:
        """As this game shows them. The order comes from the seed alone, so it stays the same and uses up no roll."""
        choices = self.quest.riddles[riddle].choices
        if not self.quest.riddles[riddle].shuffle:
            return list(choices)
        return Dice(f"{self.state.dice.seed} {riddle}").sample(choices, len(choices))[0]

    def tries_left(self, riddle: str) -> int:
        return self.quest.riddles[riddle].tries - self.state.tried.get(riddle, 0)

    @property
    def warnings(self) -> list[str]:
        """A hazard warns until it is gone, even when the player is safe from it."""
        near = set(self.exits.values())
        names = sorted({name for room in near for name in self.quest.hazards_in.get(room, ())} - self.state.facts)
        lairs = {name: self.quest.hazards[name].rooms for name in names}
        return [self.told(self.quest.hazards[name].warning) for name in sensed(near, lairs)]
