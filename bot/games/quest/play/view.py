"""Works out what the player can see and do from where they stand."""

from functools import cached_property

from bot.engine import Dice, Direction
from bot.games.mechanics.hazards import sensed
from bot.games.quest.conditions import Facts
from bot.games.quest.definition import FUELLED, Effect, Kind, Lock, Quest, QuestWorld, Riddle, Thing, Verb
from bot.games.quest.play.state import Adventure
from bot.games.quest.texts import as_line, plain, with_styles


def ways_open(world: QuestWorld, room: int, facts: Facts) -> dict[Direction, int]:
    """Return the exits that are open now, with no key to be spent."""
    locks, exits = world.quest.places[room].locks, world.rooms[room].exits
    return {
        way: target
        for way, target in exits.items()
        if way not in locks or all(lock.when.holds(facts) for lock in locks[way])
    }


def barrier(quest: Quest, room: int, direction: Direction, facts: Facts) -> Lock | None:
    """Return the lock that stops the player even if they spend what they carry. A hidden lock comes first."""
    shut = [
        lock
        for lock in quest.places[room].locks.get(direction, ())
        if not lock.when.holds(facts) and (lock.opener is None or not quest.effects[lock.opener].when.holds(facts))
    ]
    return max(shut, key=lambda lock: lock.hidden, default=None)


def is_hidden(quest: Quest, room: int, direction: Direction, facts: Facts) -> bool:
    lock = barrier(quest, room, direction, facts)
    return lock is not None and lock.hidden


class View:
    """Answers questions about one state of a quest, such as what is within reach."""

    def __init__(self, world: QuestWorld, state: Adventure) -> None:
        self.world, self.state, self.quest = world, state, world.quest
        self.place = self.quest.places[state.room]

    @cached_property
    def counts(self) -> dict[str, int]:
        """Return the values that a text can quote: each counter's, and the score."""
        counters = {key: counter.value(self.state.facts) for key, counter in self.quest.counters.items()}
        return {"score": self.state.score} | counters

    def told(self, text: str) -> str:
        """Return an author's text without styles, for a field or for part of a line."""
        return plain(self.quest, text, self.counts)

    def line(self, text: str) -> str:
        """Return an author's text as a whole line of an aside."""
        return as_line(self.quest, with_styles(self.quest, text, self.counts))

    @property
    def has_lamp(self) -> bool:
        return self.quest.lamp in self.state.facts

    @property
    def lit(self) -> bool:
        return not self.place.dark or (self.has_lamp and FUELLED in self.state.facts)

    @property
    def paragraphs(self) -> list[str]:
        """Return the room's description, if there is light to see it by."""
        details = [detail.text for detail in self.place.details if detail.when.holds(self.state.facts)]
        return [self.place.text or self.world.rooms[self.state.room].text, *details] if self.lit else []

    @property
    def prose(self) -> str:
        return " ".join(self.paragraphs)

    @cached_property
    def exits(self) -> dict[Direction, int]:
        """Return the exits that the player can see, whether or not they are locked."""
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
        """Return the things in the room. In the dark, that is only a monster."""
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
        """Return the choices of the riddle that is being asked, in the order in which they are numbered."""
        return [choice for effect in self.open_effects(Verb.ANSWER).values() for choice in self.choices(effect.subject)]

    @cached_property
    def foe(self) -> Thing | None:
        return next((thing for thing in self.present if thing.kind is Kind.MONSTER), None)

    @cached_property
    def nearby_effects(self) -> dict[int, Effect]:
        """Return the effects of this room, of waiting and of what is carried, whether or not they can be done yet."""
        keys: list[int | str] = [self.state.room, "", *(thing.id for thing in self.carried)]
        return {index: self.quest.effects[index] for key in keys for index in self.quest.effects_at.get(key, ())}

    @property
    def own_verbs(self) -> set[str]:
        """Return the verbs that the author has given to the uses within reach."""
        return {verb for effect in self.nearby_effects.values() for verb in effect.verbs}

    def room_names(self, room: int) -> tuple[str, ...]:
        """Return the name that a room shows and, in a translation, the author's name for it too."""
        return self.world.rooms[room].name, *self.quest.original_room_names[room : room + 1]

    def open_effects(self, verb: Verb, subject: str | None = None) -> dict[int, Effect]:
        return {
            index: effect
            for index, effect in self.nearby_effects.items()
            if effect.verb is verb and subject in (None, effect.subject) and effect.when.holds(self.state.facts)
        }

    def open_effect(self, verb: Verb, subject: str | None = None, target: str | None = None) -> int | None:
        effects = self.open_effects(verb, subject)
        return next((index for index, effect in effects.items() if target in (None, effect.target)), None)

    def unaffordable(self, verb: Verb) -> dict[int, Effect]:
        """Return the effects that lack only their price, where the price is in counters that the card shows."""
        found, counters = {}, self.quest.counters
        for index, effect in self.nearby_effects.items():
            if effect.verb is verb and effect.amounts and not effect.when.holds(self.state.facts):
                short = [(counters[key], -amount) for key, amount in effect.amounts if self.counts[key] < -amount]
                paid = (fact for counter, price in short if counter.name for fact in counter.bounds_reached(price))
                if effect.when.holds(self.state.facts.union(paid)):
                    found[index] = effect
        return found

    @cached_property
    def riddle(self) -> Riddle | None:
        """Return the riddle that is being asked, or None."""
        return next((self.quest.riddles[effect.subject] for effect in self.open_effects(Verb.ANSWER).values()), None)

    def choices(self, riddle: str) -> list[str]:
        """Return a riddle's choices in this game's order. The order comes from the seed alone, so it never changes."""
        choices = self.quest.riddles[riddle].choices
        if not self.quest.riddles[riddle].shuffle:
            return list(choices)
        return Dice(f"{self.state.dice.seed} {riddle}").sample(choices, len(choices))[0]

    def tries_left(self, riddle: str) -> int:
        return self.quest.riddles[riddle].tries - self.state.tried.get(riddle, 0)

    @property
    def warnings(self) -> list[str]:
        """Return the warnings of hazards next door.

        A hazard warns until it is gone, even if the player is safe from it.
        """
        near = set(self.exits.values())
        names = sorted({name for room in near for name in self.quest.hazards_in.get(room, ())} - self.state.facts)
        lairs = {name: self.quest.hazards[name].rooms for name in names}
        return [self.told(self.quest.hazards[name].warning) for name in sensed(near, lairs)]
