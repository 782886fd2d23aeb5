"""Plays each kind of move. `commands` decides whether the player meant it and may do it."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine import Dice, Direction, RoomSet, Step, shortened
from bot.games.mechanics.combat import Attack, Entity, fight_round
from bot.games.mechanics.oil import FULL_LAMP, burn_oil
from bot.games.quest.conditions import Facts
from bot.games.quest.definition import FUELLED, Amounts, Damage, Quest, QuestWorld, Thing, Verb
from bot.games.quest.play import state as saw
from bot.games.quest.play.state import Adventure, Finish, QuestEvent

QuestStep = Step[Adventure, QuestEvent]

MAX_GIVEN = 100  # characters of an answer that are stored
SPECIAL = "#special"  # in a blow; `narration` puts the name in its place, as it does for the ids of things


def begin(world: QuestWorld, dice: Dice) -> QuestStep:
    quest, room = world.quest, world.start
    state = Adventure(room=room, facts=quest.first_facts, visited=RoomSet().plus(room), dice=dice, hp=quest.hp)
    return Step(replace(state, oil=quest.oil), [saw.Began(), *_counts(quest, state.facts, state)])


def _counts(quest: Quest, before: Facts, state: Adventure) -> list[saw.Counts]:
    """Return an event with the counters that the turn's narration may need, since it is told from events alone."""
    values, changes, after = {"score": state.score} if quest.quotes_score else {}, {}, state.facts
    for key, counter in quest.counters.items():
        if counter.name and before is not after and (change := counter.value(after) - counter.value(before)):
            changes[key] = change
        if counter.quoted or key in changes:
            values[key] = counter.value(after)
    return [saw.Counts(values, changes)] if values else []


def landing(quest: Quest, room: int, facts: Facts) -> tuple[int, list[str], bool]:
    """Return where entering a room leaves the player, the hazards that strike on the way, and whether they survive."""
    active = [name for name in quest.hazards_in.get(room, ()) if quest.hazards[name].when.holds(facts)]
    if not active:
        return room, [], True
    name = min(active, key=lambda name: quest.hazards[name].to is not None)
    onward = quest.hazards[name].to
    if onward is None:
        return room, [name], False
    room, later, alive = landing(quest, onward, facts)
    return room, [name, *later], alive


def outcome_at(quest: Quest, room: int, facts: Facts) -> int | None:
    return next((index for index, outcome in enumerate(quest.outcomes) if outcome.reached(room, facts)), None)


def best_attack(quest: Quest, facts: Facts) -> Attack:
    """Return the attack of the best weapon that the player carries."""
    arms = [Attack(*quest.damage)]
    arms += [Attack(*it.damage, it.id) for it in quest.weapons if it.damage and it.id in facts]
    return max(arms, key=lambda attack: attack.low + attack.high)


def is_wasted(quest: Quest, state: Adventure, index: int) -> bool:
    """Return whether an effect would only refill health or oil that is already full."""
    effect = quest.effects[index]
    full = (not effect.heals or state.hp == quest.hp) and (not effect.oil or state.oil == FULL_LAMP)
    return full and effect.verb is Verb.USE and not effect.text and bool(effect.heals or effect.oil)


def entity(monster: Thing) -> Entity:
    normal: Damage = monster.damage or (1, 1)
    special = Attack(*monster.special_damage, SPECIAL) if monster.special_damage else None
    return Entity(monster.id, monster.hp, Attack(*normal), special)


class TurnBuilder:
    """Builds one turn. Each method advances `state`, and notes in `events` what the player saw."""

    def __init__(self, world: QuestWorld, state: Adventure) -> None:
        self.world, self.quest = world, world.quest
        self.state, self._before = replace(state, turns=state.turns + 1, shown=""), state.facts
        self.events: list[QuestEvent] = []

    @property
    def step(self) -> QuestStep:
        return Step(self.state, [*self.events, *_counts(self.quest, self._before, self.state)])

    def walk(self, direction: Direction) -> QuestStep:
        origin = self.state.room
        for lock in self.quest.places[origin].locks.get(direction, ()):
            if lock.opener is not None and not lock.when.holds(self.state.facts):
                self.do(lock.opener)
        if self.state.ending is None and self.state.room == origin:  # a clock may have run out at the lock
            self.events.append(saw.Went(origin, direction))
            self._go(direction)
        return self.step

    def travel(self, directions: Sequence[Direction]) -> None:
        """Walk on by open exits, at the same cost as step by step. It stops short if anything happens."""
        steps = 0
        while steps < len(directions) and not self.events:
            self._go(directions[steps])
            steps += 1
        self.state = replace(self.state, turns=self.state.turns + steps - 1)
        self.events.insert(0, saw.Travelled(self.state.room, steps))

    def do(self, index: int) -> QuestStep:
        effect, state = self.quest.effects[index], self.state
        self.state = replace(state, facts=self.quest.after(effect, state.facts), score=state.score + effect.points)
        self._show(*effect.adds, effect.target if effect.verb is Verb.USE else "", effect.subject)
        self.events.append(saw.Did(index))
        if any(thing.hp and thing.id in effect.adds for thing in self.quest.things_in.get(state.room, ())):
            self.state = replace(self.state, wounds=0)
        if effect.heals:
            self.state = replace(self.state, hp=min(self.quest.hp, state.hp + effect.heals))
            self.events.append(saw.Healed(self.state.hp))
        if effect.oil:
            self.state = replace(self.state, oil=min(FULL_LAMP, state.oil + effect.oil))
            self.events.append(saw.Refilled(self.state.oil))
        if effect.goes is not None:
            self._arrive(effect.goes)
        self._check_ending(effect.ends)
        if effect.verb not in (Verb.FAIL, Verb.RUN_OUT):
            self._pass_time()
        return self.step

    def do_each(self, indices: Sequence[int]) -> None:
        """Do each of these effects that is still open after the ones before it."""
        for index in indices:
            effect = self.quest.effects[index]
            if self.state.ending is None and effect.room == self.state.room and effect.when.holds(self.state.facts):
                self.do(index)

    def fight(self, index: int, to_the_end: bool) -> QuestStep:
        foe = entity(self.quest.things[self.quest.effects[index].subject])
        attack = best_attack(self.quest, self.state.facts)
        while True:
            fought, dice = fight_round(attack, self.state.hp, foe, foe.hp - self.state.wounds, self.state.dice)
            self.state = replace(self.state, hp=fought.taken.hp_left, wounds=foe.hp - fought.dealt.hp_left, dice=dice)
            self.events.append(fought)
            if self.state.hp == 0:
                return self._end(Finish(False, defeat="felled", by=foe.name))
            if fought.dealt.hp_left == 0:
                return self.do(index)
            if not to_the_end:
                return self.step

    def examine(self, thing: str) -> None:
        self._show(thing)
        self.events.append(saw.Examined(thing))

    def answer(self, index: int, given: str) -> None:
        self.events.append(saw.Answered(self.quest.effects[index].subject, shortened(given, MAX_GIVEN)))
        self.do(index)

    def answer_wrongly(self, name: str, given: str, failure: int | None) -> None:
        """Count a wrong answer. `failure` is the effect that closes the riddle, if it has a limit on tries."""
        riddle, tried = self.quest.riddles[name], dict(self.state.tried)
        used = tried.pop(name, 0) + 1
        left = max(0, riddle.tries - used)
        tried |= {name: used} if left else {}
        self.state = replace(self.state, score=self.state.score - riddle.penalty, tried=tried)
        self.events.append(saw.AnsweredWrongly(name, riddle.penalty, shortened(given, MAX_GIVEN), left))
        if not left and failure is not None:
            self.do(failure)
        self._pass_time()

    def shoot_wide(self, hazard: str) -> None:
        self.events.append(saw.ShotWide(hazard))
        self._end(Finish(False, defeat="missed", by=hazard))

    def _show(self, *ids: str) -> None:
        things = self.quest.things
        if shown := next((name for name in ids if name in things and things[name].picture), ""):
            self.state = replace(self.state, shown=shown)

    def _go(self, direction: Direction) -> None:
        origin = self.state.room
        self._add_time(self.quest.places[origin].times.get(direction, ()))
        self._arrive(self.world.rooms[origin].exits[direction])
        self._check_ending()
        self._pass_time()

    def _pass_time(self) -> None:
        """Move the clocks on by a turn, and play out any that has run out. A move that ends the game is in time."""
        if self.state.ending or not self.quest.clocks:
            return
        self._add_time(tuple((clock.id, clock.per_turn) for clock in self.quest.clocks))
        for index in (at for clock in self.quest.clocks for at in self.quest.effects_at.get(clock.id, ())):
            if self.state.ending is None and self.quest.effects[index].when.holds(self.state.facts):
                self.do(index)
        self._check_ending()

    def _add_time(self, amounts: Amounts) -> None:
        if amounts:
            self.state = replace(self.state, facts=self.quest.with_amounts(self.state.facts, amounts))

    def _arrive(self, entered: int) -> None:
        room, hazards, alive = landing(self.quest, entered, self.state.facts)
        visited = self.state.visited.plus(entered).plus(room)
        self.state = replace(self.state, room=room, came_from=self.state.room, visited=visited, wounds=0, shown="")
        self.events += [saw.Struck(name) for name in hazards]
        if not alive:
            self._end(Finish(False, defeat="met", by=hazards[-1]))
        elif self.quest.places[room].dark and self.quest.lamp in self.state.facts and self.state.oil:
            oil, dice = burn_oil(self.state.oil, self.state.dice)
            self.state = replace(self.state, oil=oil, dice=dice)
            if oil == 0:
                self.state = replace(self.state, facts=self.state.facts - {FUELLED})
                self.events.append(saw.LampDied())

    def _check_ending(self, forced: int | None = None) -> None:
        index = outcome_at(self.quest, self.state.room, self.state.facts) if forced is None else forced
        if index is not None and self.state.ending is None:
            outcome = self.quest.outcomes[index]
            ending = Finish(outcome.won, index)
            self.state = replace(self.state, ending=ending, score=self.state.score + outcome.points)
            self.events.append(saw.Ended(index))

    def _end(self, ending: Finish) -> QuestStep:
        self.state = replace(self.state, ending=ending)
        return self.step
