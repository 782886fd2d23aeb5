"""Finds an upper bound on what can be reached, as if nothing were ever used up or shut off."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec import Struct

from bot.engine import Direction
from bot.games.quest.conditions import ALWAYS, Condition, Facts, all_of
from bot.games.quest.definition import Effect
from bot.games.quest.solver.model import Model

Goal = int | str  # a room or a fact


class UpperBound(Struct, frozen=True):
    reached: set[Goal]
    highest: dict[str, int]  # of each counter
    endings: set[int]  # those that effects bring about
    wins: bool
    work: int


class _Rule(Struct, frozen=True):
    room: int | None
    when: Condition
    gives: tuple[Goal, ...]
    effect: Effect | None = None


def passages(model: Model, room: int) -> Iterator[tuple[Direction, int, Condition]]:
    """Yield each exit with what it takes to get beyond it, and each place that a hazard there carries the player to."""
    quest = model.quest
    for direction, target in () if room in model.final_rooms else model.world.rooms[room].exits.items():
        unlocked = all_of(lock.when for lock in quest.places[room].locks.get(direction, ()))
        hazards = [quest.hazards[name] for name in quest.hazards_in.get(target, ())]
        yield from ((direction, hazard.to, unlocked) for hazard in hazards if hazard.to is not None)
        yield direction, target, all_of([unlocked, *(~hazard.when for hazard in hazards)]) if hazards else unlocked


def lacking(when: Condition, reached: set[Goal]) -> list[str]:
    """Return facts of which one must still be reached before the condition can hold. With none, it may hold."""
    for fact in when.needs:
        if fact not in reached:
            return [fact]
    for group in when.any_of:
        options = [lacking(option, reached) for option in group]
        if all(options):
            return [fact for option in options for fact in option]
    return []


def upper_bound(model: Model, start: int, facts: Facts, effects: Mapping[int, Effect]) -> UpperBound:
    seen, highest = model.seen(facts), model.counters.values(facts)
    lasting, gone = seen - model.removable, facts - seen
    reached: set[Goal] = set()
    rules = [_Rule(None, ALWAYS, (start, *seen))]
    rules += [
        _Rule(effect.room, effect.when, (*effect.adds, *_destinations(model, effect)), effect)
        for effect in effects.values()
        if lasting.isdisjoint(effect.when.unless) and effect.mark not in facts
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
        for goal in (*rule.gives, *_raised(model, rule.effect, highest)):
            if goal not in reached and goal not in gone:
                reached.add(goal)
                queue += waiting.pop(goal, ())
                for _, target, when in passages(model, goal) if isinstance(goal, int) else ():
                    if target not in reached and lasting.isdisjoint(when.unless):
                        queue.append(len(rules))
                        rules.append(_Rule(None, when, (target,)))
    endings = {effect.ends for at in done if (effect := rules[at].effect) and effect.ends is not None}
    wins = any(model.quest.outcomes[index].won for index in endings) or any(
        (win.room is None or win.room in reached) and not lacking(win.when, reached)
        for win in model.wins
        if win.when and lasting.isdisjoint(win.when.unless)
    )
    rooms = [goal for goal in reached if isinstance(goal, int)]
    work = 2 * len(effects) + sum(2 + len(rules[at].when.needs) // 4 for at in queue)
    work += 3 * sum(1 + len(model.world.neighbours[room]) for room in rooms)
    return UpperBound(reached, highest, endings, wins, work)


def _raised(model: Model, effect: Effect | None, highest: dict[str, int]) -> list[str]:
    """Add an effect's gains to `highest`, and return the bounds that they reach."""
    bounds = []
    for key, amount in effect.amounts if effect else ():
        if effect and amount > 0:
            counter = model.quest.counters[key]
            highest[key] = min(counter.most, highest[key] + amount) if effect.mark else counter.most
            bounds += counter.bounds_reached(highest[key])
    return bounds


def _destinations(model: Model, effect: Effect) -> list[int]:
    if effect.goes is None:
        return []
    hazards = (model.quest.hazards[name] for name in model.quest.hazards_in.get(effect.goes, ()))
    return [effect.goes, *(hazard.to for hazard in hazards if hazard.to is not None)]
