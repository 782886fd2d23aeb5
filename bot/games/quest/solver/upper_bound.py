"""An upper bound on what can be reached: as if nothing were ever used up or shut off."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec import Struct

from bot.engine import Direction
from bot.games.quest.definition import Condition, Deed, Facts
from bot.games.quest.solver.model import Model

Goal = int | str  # a room or a fact


class UpperBound(Struct, frozen=True):
    reached: set[Goal]
    endings: set[int]  # those that deeds bring about
    wins: bool
    work: int


def passages(model: Model, room: int) -> Iterator[tuple[Direction, int, list[Condition]]]:
    """Each exit with its conditions. A deadly room has one entry for each thing that makes it safe."""
    quest = model.quest
    for direction, target in () if room in model.final_rooms else model.world.rooms[room].exits.items():
        locks = [lock.when for lock in quest.places[room].locks.get(direction, ())]
        hazards = [quest.hazards[name] for name in quest.hazards_in.get(target, ())]
        yield from ((direction, hazard.to, locks) for hazard in hazards if hazard.to is not None)
        deadly = next((hazard for hazard in hazards if hazard.to is None), None)
        for safety in [Condition((fact,)) for fact in deadly.when.unless] if deadly else [Condition()]:
            yield direction, target, [*locks, safety]


def upper_bound(model: Model, start: int, facts: Facts, deeds: Mapping[int, Deed]) -> UpperBound:
    seen = model.seen(facts)
    lasting, gone = seen - model.removable, facts - seen
    reached: set[Goal] = set()
    # Each rule is what it needs and what it gives. It waits on one missing need at a time.
    waiting: dict[Goal, list[tuple[tuple[Goal, ...], tuple[Goal, ...]]]] = defaultdict(list)
    rules: list[tuple[tuple[Goal, ...], tuple[Goal, ...]]] = [((), (start, *seen))]
    possible = [deed for deed in deeds.values() if lasting.isdisjoint(deed.when.unless)]
    rules += [(_needs(deed), (*deed.adds, *_destinations(model, deed))) for deed in possible]
    for needs, gives in rules:
        missing = next((need for need in needs if need not in reached), None)
        if missing is not None:
            waiting[missing].append((needs, gives))
            continue
        for goal in gives:
            if goal not in reached and goal not in gone:
                reached.add(goal)
                rules += waiting.pop(goal, ())
                if isinstance(goal, int):
                    rules += [
                        (tuple(need for when in whens for need in when.needs), (target,))
                        for _, target, whens in passages(model, goal)
                        if target not in reached and all(lasting.isdisjoint(when.unless) for when in whens)
                    ]
    endings = {deed.ends for deed in possible if deed.ends is not None and reached.issuperset(_needs(deed))}
    wins = any(model.quest.outcomes[index].won for index in endings) or any(
        win.when and (win.room is None or win.room in reached) and reached.issuperset(win.when.needs)
        for win in model.wins
        if win.when and lasting.isdisjoint(win.when.unless)
    )
    rooms = [goal for goal in reached if isinstance(goal, int)]
    work = 2 * len(deeds) + sum(2 + len(needs) // 4 for needs, _ in rules)
    return UpperBound(reached, endings, wins, work + 3 * sum(1 + len(model.world.neighbours[room]) for room in rooms))


def _needs(deed: Deed) -> tuple[Goal, ...]:
    return deed.when.needs if deed.room is None else (deed.room, *deed.when.needs)


def _destinations(model: Model, deed: Deed) -> list[int]:
    if deed.goes is None:
        return []
    hazards = (model.quest.hazards[name] for name in model.quest.hazards_in.get(deed.goes, ()))
    return [deed.goes, *(hazard.to for hazard in hazards if hazard.to is not None)]
