"""A quest reduced to what decides whether it can be won.

Twenty keys make a million inventories, but no search need try them: a key in hand never hurts. So deeds are classified
as *safe*, which can only help and are done as soon as they can be, or as *choices*, which are all that a search
branches on. Deeds that change nothing which matters are left out. Health and oil are not counted here: `health`,
`script` and `resources` check them against the real rules.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from bot.engine import Direction
from bot.games.quest.conditions import Condition, Facts, bound_in
from bot.games.quest.definition import Deed, Quest, QuestWorld, Thing, Verb
from bot.games.quest.play.rules import landing, outcome_at
from bot.games.quest.play.view import ways_open
from bot.games.quest.solver.classify import SPENT, Classifier
from bot.games.quest.solver.counters import GAINED, Counters

ARMED = "#armed against "  # and a monster's id: the player has a weapon that could beat it


def ways_on(world: QuestWorld, room: int, facts: Facts) -> dict[Direction, int]:
    """Where each open exit really leaves the player. Those that lose the game are left out."""
    quest, exits = world.quest, ways_open(world, room, facts)
    return {way: landed for way, target in exits.items() if (landed := survived(quest, target, facts)) is not None}


def survived(quest: Quest, room: int, facts: Facts) -> int | None:
    room, _, alive = landing(quest, room, facts)
    return room if alive and not is_lost(quest, room, facts) else None


def is_lost(quest: Quest, room: int, facts: Facts) -> bool:
    outcome = outcome_at(quest, room, facts) if quest.outcomes and not quest.outcomes[0].won else None
    return outcome is not None and not quest.outcomes[outcome].won


class Model:
    """The rest of a game, from the facts given. `wanted` facts are kept even if no ending depends on them."""

    def __init__(self, world: QuestWorld, facts: Facts, wanted: Collection[str] = ()) -> None:
        self.world, self.quest = world, world.quest
        self.wins = [outcome for outcome in self.quest.outcomes if outcome.won and outcome.when is not None]
        self.final_rooms = {win.room for win in self.wins if win.when == Condition()}
        self.deeds, facts = _with_weapons(self.quest, facts)
        self.all_facts = facts
        fixed = list(standing_conditions(self.quest))
        self.gates = frozenset(fact for when in fixed for fact in when.needs + when.unless)
        kept, self._relevant = _relevant(self.deeds, {*self.gates, *wanted})
        hurting = {fact for when in (*fixed, *(deed.when for deed in kept.values())) for fact in when.hurt_by}
        self.counters = counters = Counters(self.quest, facts, kept, self._relevant, hurting)
        self.removable = {fact for deed in self.deeds.values() for fact in deed.removes}
        self.removable |= counters.bounds(key for it in self.deeds.values() for key, amount in it.amounts if amount < 0)
        self.start = self.key(facts) - counters.bounds(counters.ceilings)
        self._spendable = _spendable(kept, facts) - hurting
        self._spent = {SPENT + item: item for item in self._spendable}
        simple = {index: self._simplified(index, deed) for index, deed in kept.items()}
        risky = counters.bounds(counters.ceilings.keys() - counters.unordered)
        classifier = Classifier(simple, fixed, self._spendable, self.start, {*wanted, *counters.gains}, risky)
        self.safe_deeds, self.choices, self.harmless = (
            classifier.safe_deeds(),
            classifier.choices(),
            classifier.harmless(),
        )

    def key(self, facts: Facts) -> Facts:
        """Of a real game's facts, those that matter."""
        return (facts & self._relevant).union(self.counters.value_facts(facts))

    def seen(self, facts: Facts) -> Facts:
        """The facts as the rules see them. Here a spent item is kept and marked, so that facts only ever grow."""
        spent = [item for mark, item in self._spent.items() if mark in facts]
        facts = facts.difference(spent) if spent else facts
        return facts.union(self.counters.bounds_reached(facts)) if self.counters.ceilings else facts

    def after(self, choice: Deed, facts: Facts) -> Facts:
        return choice.applied(self.counters.changed(facts, choice.amounts) if choice.amounts else facts)

    def _simplified(self, index: int, deed: Deed) -> Deed:
        adds = [fact for fact in deed.adds if fact in self._relevant]
        adds += [SPENT + fact for fact in deed.removes if fact in self._spendable]
        adds += [gain] if (gain := f"{GAINED}{index}") in self.counters.gains else []
        removes = tuple(fact for fact in deed.removes if fact in self._relevant and fact not in self._spendable)
        return replace(deed, adds=tuple(adds), removes=removes, amounts=self.counters.amounts(deed))


def standing_conditions(quest: Quest) -> Iterator[Condition]:
    """The facts that exits, hazards and endings test: in `needs` if they help the player, in `unless` if they hurt."""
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


def only_heals(deed: Deed) -> bool:
    return bool(deed.heals) and deed.verb is Verb.USE and not deed.text


def hardest_blow(monster: Thing) -> int:
    return max(damage[1] for damage in (monster.damage, monster.special_damage) if damage)


def least_harm(monster: Thing, blow: int) -> int:
    """What a whole fight costs on the best dice."""
    return -(-monster.hp // blow) * min(damage[0] for damage in (monster.damage, monster.special_damage) if damage)


def _with_weapons(quest: Quest, facts: Facts) -> tuple[dict[int, Deed], Facts]:
    """The deeds still to do, where a fight that the best of luck could not win bare-handed needs a weapon."""
    cleared = {fact for deed in quest.deeds for fact in deed.removes}  # a riddle may be asked again
    every = (replace(deed, mark="") if deed.mark in cleared else deed for deed in quest.deeds)
    deeds = {index: deed for index, deed in enumerate(every) if deed.mark not in facts}
    can_heal = any(deed.heals and deed.verb is Verb.USE for deed in quest.deeds)
    arms = defaultdict(list)
    for index, deed in deeds.items():
        if deed.verb is Verb.FIGHT and not _could_beat(quest, quest.damage[1], quest.things[deed.subject], can_heal):
            deeds[index] = replace(deed, when=deed.when & Condition((ARMED + deed.subject,)))
            for weapon in quest.weapons:
                if weapon.damage and _could_beat(quest, weapon.damage[1], quest.things[deed.subject], can_heal):
                    arms[weapon.id].append(ARMED + deed.subject)
    for index, deed in deeds.items():
        if armed := [fact for item in deed.adds for fact in arms.get(item, ())]:
            deeds[index] = replace(deed, adds=(*deed.adds, *armed))
    return deeds, facts.union(fact for item in facts for fact in arms.get(item, ()))


def _could_beat(quest: Quest, blow: int, monster: Thing, can_heal: bool) -> bool:
    return least_harm(monster, monster.hp if can_heal else blow) < quest.hp


def _relevant(deeds: dict[int, Deed], relevant: set[str]) -> tuple[dict[int, Deed], set[str]]:
    """The deeds that move the player, end the game or change a fact that matters, and the facts that do."""
    touching = defaultdict(list)
    for index, deed in deeds.items():
        for fact in (*deed.adds, *deed.removes, *(key for key, _amount in deed.amounts)):
            touching[fact].append(index)

    def changing(facts: set[str]) -> list[int]:
        return [index for fact in facts for index in touching.pop((bound_in(fact) or (fact,))[0], ())]

    queue = [index for index, deed in deeds.items() if deed.goes is not None or deed.ends is not None]
    queue += changing(relevant)
    kept = set()
    for index in queue:
        if index not in kept:
            kept.add(index)
            tested = {*deeds[index].when.helped_by, *deeds[index].when.hurt_by} - relevant
            relevant |= tested
            queue += changing(tested)
    return {index: deeds[index] for index in sorted(kept)}, relevant


def _spendable(deeds: dict[int, Deed], facts: Facts) -> set[str]:
    """What is gained at most once, and lost only by using it up. To pick that up early does no harm."""
    supply = Counter(facts)
    for deed in deeds.values():
        supply.update(dict.fromkeys(deed.adds, 1 if deed.mark else 2))
    removed = {fact for deed in deeds.values() for fact in deed.removes if supply[fact] <= 1}
    return removed - {fact for deed in deeds.values() for fact in deed.removes if fact not in deed.when.needs}
