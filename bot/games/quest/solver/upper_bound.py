"""An upper bound on what can be reached: as if nothing were ever used up or shut off."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec import Struct

from bot.engine import Direction
from bot.games.quest.conditions import ALWAYS, Condition, Facts, all_of
from bot.games.quest.definition import Deed
from bot.games.quest.solver.model import Model

Goal = int | str  # a room or a fact


class UpperBound(Struct, frozen=True):
    reached: set[Goal]
    highest: dict[str, int]  # of each counter
    endings: set[int]  # those that deeds bring about
    wins: bool
    work: int


class _Rule(Struct, frozen=True):
    room: int | None
    when: Condition
    gives: tuple[Goal, ...]
    deed: Deed | None = None


def passages(model: Model, room: int) -> Iterator[tuple[Direction, int, Condition]]:
    """Each exit with what it takes to stand beyond it, and each place that a hazard there carries the player to."""
    quest = model.quest
    for direction, target in () if room in model.final_rooms else model.world.rooms[room].exits.items():
        unlocked = all_of(lock.when for lock in quest.places[room].locks.get(direction, ()))
        hazards = [quest.hazards[name] for name in quest.hazards_in.get(target, ())]
        yield from ((direction, hazard.to, unlocked) for hazard in hazards if hazard.to is not None)
        yield direction, target, all_of([unlocked, *(~hazard.when for hazard in hazards)]) if hazards else unlocked


def lacking(when: Condition, reached: set[Goal]) -> list[str]:
    """Facts of which one must still be reached before the condition can hold. With none, it may hold."""
    for fact in when.needs:
        if fact not in reached:
            return [fact]
    for group in when.any_of:
        options = [lacking(option, reached) for option in group]
        if all(options):
            return [fact for option in options for fact in option]
    return []


def upper_bound(model: Model, start: int, facts: Facts, deeds: Mapping[int, Deed]) -> UpperBound:
    seen, highest = model.seen(facts), model.counters.values(facts)
    lasting, gone = seen - model.removable, facts - seen
    reached: set[Goal] = set()
    rules = [_Rule(None, ALWAYS, (start, *seen))]
    rules += [
        _Rule(deed.room, deed.when, (*deed.adds, *_destinations(model, deed)), deed)
        for deed in deeds.values()
        if lasting.isdisjoint(deed.when.unless) and deed.mark not in facts
    ]
    queue, done = list(range(len(rules))), set()
    waiting: dict[Goal, set[int]] = defaultdict(set)
    for at in (at for at in queue if at not in done):
        rule = rules[at]
        missing = lacking(rule.when, reached) if rule.room is None or rule.room in reached else [rule.room]
        for need in missing:
            waiting[need].add(at)
        if missing:
            continue
        done.add(at)
        for goal in (*rule.gives, *_raised(model, rule.deed, highest)):
            if goal not in reached and goal not in gone:
                reached.add(goal)
                queue += waiting.pop(goal, ())
                for _, target, when in passages(model, goal) if isinstance(goal, int) else ():
                    if target not in reached and lasting.isdisjoint(when.unless):
                        queue.append(len(rules))
                        rules.append(_Rule(None, when, (target,)))
    endings = {deed.ends for at in done if (deed := rules[at].deed) and deed.ends is not None}
    wins = any(model.quest.outcomes[index].won for index in endings) or any(
        (win.room is None or win.room in reached) and not lacking(win.when, reached)
        for win in model.wins
        if win.when and lasting.isdisjoint(win.when.unless)
    )
    rooms = [goal for goal in reached if isinstance(goal, int)]
    work = 2 * len(deeds) + sum(2 + len(rules[at].when.needs) // 4 for at in queue)
    work += 3 * sum(1 + len(model.world.neighbours[room]) for room in rooms)
    return UpperBound(reached, highest, endings, wins, work)


def _raised(model: Model, deed: Deed | None, highest: dict[str, int]) -> list[str]:
    """Adds the deed's gains to `highest`, and gives the bounds that those reach."""
    bounds = []
    for key, amount in deed.amounts if deed else ():
        if deed and amount > 0:
            counter = model.quest.counters[key]
            highest[key] = min(counter.most, highest[key] + amount) if deed.mark else counter.most
            bounds += counter.bounds_reached(highest[key])
    return bounds


def _destinations(model: Model, deed: Deed) -> list[int]:
    if deed.goes is None:
        return []
    hazards = (model.quest.hazards[name] for name in model.quest.hazards_in.get(deed.goes, ()))
    return [deed.goes, *(hazard.to for hazard in hazards if hazard.to is not None)]
