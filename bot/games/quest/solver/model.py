"""Reduces a quest to what decides whether it can be won.

Twenty keys make a million inventories, but no search need try them: a key in hand never hurts. So effects are
classified as *safe*, which can only help and are done as soon as they can be, or as *choices*, which are all that a
search branches on. Effects that change nothing which matters are left out. Health and oil are not counted here:
`health`, `script` and `resources` check them against the real rules.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from bot.engine import Direction
from bot.games.quest.conditions import Condition, Facts, bound_in
from bot.games.quest.definition import Effect, Quest, QuestWorld, Thing, Verb
from bot.games.quest.play.rules import landing, outcome_at
from bot.games.quest.play.view import ways_open
from bot.games.quest.solver.classify import SPENT, Classifier
from bot.games.quest.solver.counters import GAINED, Counters

ARMED = "#armed against "  # and a monster's id: the player has a weapon that could beat it


def ways_on(world: QuestWorld, room: int, facts: Facts) -> dict[Direction, int]:
    """Return where each open exit really leaves the player. Exits that lose the game are left out."""
    quest, exits = world.quest, ways_open(world, room, facts)
    return {way: landed for way, target in exits.items() if (landed := survived(quest, target, facts)) is not None}


def survived(quest: Quest, room: int, facts: Facts) -> int | None:
    room, _, alive = landing(quest, room, facts)
    return room if alive and not is_lost(quest, room, facts) else None


def is_lost(quest: Quest, room: int, facts: Facts) -> bool:
    outcome = outcome_at(quest, room, facts) if quest.has_defeats else None
    return outcome is not None and not quest.outcomes[outcome].won


class Model:
    """Describes the rest of a game from the given facts. `wanted` facts are kept even if no ending depends on them."""

    def __init__(self, world: QuestWorld, facts: Facts, wanted: Collection[str] = ()) -> None:
        self.world, self.quest = world, world.quest
        self.wins = [outcome for outcome in self.quest.outcomes if outcome.won and outcome.when is not None]
        self.final_rooms = {win.room for win in self.wins if win.when == Condition()}
        self.effects, facts = _with_weapons(self.quest, facts)
        self.all_facts = facts
        fixed = list(standing_conditions(self.quest))
        self.gates = frozenset(fact for when in fixed for fact in when.needs + when.unless)
        kept, self._relevant = _relevant(self.effects, {*self.gates, *wanted})
        hurting = {fact for when in (*fixed, *(effect.when for effect in kept.values())) for fact in when.hurt_by}
        self.counters = counters = Counters(self.quest, facts, kept, self._relevant, hurting)
        self.removable = {fact for effect in self.effects.values() for fact in effect.removes}
        self.removable |= counters.bounds(
            key for it in self.effects.values() for key, amount in it.amounts if amount < 0
        )
        self.start = self.key(facts) - counters.bounds(counters.ceilings)
        self._spendable = _spendable(kept, facts) - hurting
        self._spent = {SPENT + item: item for item in self._spendable}
        simple = {index: self._simplified(index, effect) for index, effect in kept.items()}
        risky = counters.bounds(counters.ceilings.keys() - counters.unordered)
        classifier = Classifier(simple, fixed, self._spendable, self.start, {*wanted, *counters.gains}, risky)
        self.safe_effects, self.choices, self.harmless = (
            classifier.safe_effects(),
            classifier.choices(),
            classifier.harmless(),
        )

    def key(self, facts: Facts) -> Facts:
        """Return those facts of a real game that matter."""
        return (facts & self._relevant).union(self.counters.value_facts(facts))

    def seen(self, facts: Facts) -> Facts:
        """Return the facts as the rules see them.

        A model keeps a spent item and marks it, so that its facts only grow.
        """
        spent = [item for mark, item in self._spent.items() if mark in facts]
        facts = facts.difference(spent) if spent else facts
        return facts.union(self.counters.bounds_reached(facts)) if self.counters.ceilings else facts

    def after(self, choice: Effect, facts: Facts) -> Facts:
        return choice.applied(self.counters.changed(facts, choice.amounts) if choice.amounts else facts)

    def _simplified(self, index: int, effect: Effect) -> Effect:
        adds = [fact for fact in effect.adds if fact in self._relevant]
        adds += [SPENT + fact for fact in effect.removes if fact in self._spendable]
        adds += [gain] if (gain := f"{GAINED}{index}") in self.counters.gains else []
        removes = tuple(fact for fact in effect.removes if fact in self._relevant and fact not in self._spendable)
        return replace(effect, adds=tuple(adds), removes=removes, amounts=self.counters.amounts(effect))


def standing_conditions(quest: Quest) -> Iterator[Condition]:
    """Yield what exits, hazards and endings test: in `needs` if it helps the player, in `unless` if it hurts."""
    for place in quest.places:
        yield from (Condition(it.when.helped_by, it.when.hurt_by) for locks in place.locks.values() for it in locks)
    for hazard in quest.hazards.values():
        yield Condition(hazard.when.hurt_by, hazard.when.helped_by)
        if hazard.to is not None:  # a lift may be wanted
            yield Condition(hazard.when.helped_by, hazard.when.hurt_by)
    for outcome in quest.outcomes:
        if outcome.when is not None:
            helping, hurting = outcome.when.helped_by, outcome.when.hurt_by
            yield Condition(helping, hurting) if outcome.won else Condition(hurting, helping)


def only_heals(effect: Effect) -> bool:
    return bool(effect.heals) and effect.verb is Verb.USE and not effect.text


def hardest_blow(monster: Thing) -> int:
    return max(damage[1] for damage in (monster.damage, monster.special_damage) if damage)


def least_harm(monster: Thing, blow: int) -> int:
    """Return the health that a whole fight costs on the best dice."""
    return -(-monster.hp // blow) * min(damage[0] for damage in (monster.damage, monster.special_damage) if damage)


def _with_weapons(quest: Quest, facts: Facts) -> tuple[dict[int, Effect], Facts]:
    """Return the effects still to do. A fight that cannot be won bare-handed on any dice gets to need a weapon."""
    cleared = {fact for effect in quest.effects for fact in effect.removes}  # a riddle may be asked again
    every = (replace(effect, mark="") if effect.mark in cleared else effect for effect in quest.effects)
    effects = {index: effect for index, effect in enumerate(every) if effect.mark not in facts}
    can_heal = any(effect.heals and effect.verb is Verb.USE for effect in quest.effects)
    arms = defaultdict(list)
    for index, effect in effects.items():
        if effect.verb is Verb.FIGHT and not _could_beat(
            quest, quest.damage[1], quest.things[effect.subject], can_heal
        ):
            effects[index] = replace(effect, when=effect.when & Condition((ARMED + effect.subject,)))
            for weapon in quest.weapons:
                if weapon.damage and _could_beat(quest, weapon.damage[1], quest.things[effect.subject], can_heal):
                    arms[weapon.id].append(ARMED + effect.subject)
    for index, effect in effects.items():
        if armed := [fact for item in effect.adds for fact in arms.get(item, ())]:
            effects[index] = replace(effect, adds=(*effect.adds, *armed))
    return effects, facts.union(fact for item in facts for fact in arms.get(item, ()))


def _could_beat(quest: Quest, blow: int, monster: Thing, can_heal: bool) -> bool:
    return least_harm(monster, monster.hp if can_heal else blow) < quest.hp


def _relevant(effects: dict[int, Effect], relevant: set[str]) -> tuple[dict[int, Effect], set[str]]:
    """Return the effects that move the player, end the game or change a fact that matters, and those facts."""
    touching = defaultdict(list)
    for index, effect in effects.items():
        for fact in (*effect.adds, *effect.removes, *(key for key, _amount in effect.amounts)):
            touching[fact].append(index)

    def changing(facts: set[str]) -> list[int]:
        return [index for fact in facts for index in touching.pop((bound_in(fact) or (fact,))[0], ())]

    queue = [index for index, effect in effects.items() if effect.goes is not None or effect.ends is not None]
    queue += changing(relevant)
    kept = set()
    for index in queue:
        if index not in kept:
            kept.add(index)
            tested = {*effects[index].when.helped_by, *effects[index].when.hurt_by} - relevant
            relevant |= tested
            queue += changing(tested)
    return {index: effects[index] for index in sorted(kept)}, relevant


def _spendable(effects: dict[int, Effect], facts: Facts) -> set[str]:
    """Return what is gained at most once and lost only by using it up. Picking that up early does no harm."""
    supply = Counter(facts)
    for effect in effects.values():
        supply.update(dict.fromkeys(effect.adds, 1 if effect.mark else 2))
    removed = {fact for effect in effects.values() for fact in effect.removes if supply[fact] <= 1}
    return removed - {fact for effect in effects.values() for fact in effect.removes if fact not in effect.when.needs}
