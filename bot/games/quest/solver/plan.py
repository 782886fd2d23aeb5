"""Turns transitions into an ordered plan, by deciding which safe effects are worth doing, and when."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from bot.games.quest.conditions import Facts
from bot.games.quest.definition import Effect, Verb
from bot.games.quest.play.paths import paths_from
from bot.games.quest.play.rules import landing
from bot.games.quest.solver.model import is_lost
from bot.games.quest.solver.search import Budget, BudgetExceeded, Search, Transition


def needed_safe_effects(
    search: Search,
    start: int,
    transitions: Sequence[Transition],
    safe_effects: dict[int, Effect],
    keep: Collection[str],
    work: int,
) -> dict[int, Effect]:
    """Return the safe effects that the transitions need, or that gain a fact to `keep`.

    If `work` runs out, a few needless ones remain.
    """
    trial, facts = Search(search.model, Budget(work)), search.model.start
    safe_effects = {index: effect for index, effect in safe_effects.items() if effect.adds}
    with suppress(BudgetExceeded):
        gains = (_gains(trial, start, facts, transitions, safe_effects) or frozenset()).intersection(keep)
        for index in sorted(safe_effects, key=lambda index: (safe_effects[index].verb is not Verb.FIGHT, -index)):
            without = {other: effect for other, effect in safe_effects.items() if other != index}
            gained = _gains(trial, start, facts, transitions, without)
            if gained is not None and gained >= gains:
                safe_effects = without
    return safe_effects


def order_stops(
    search: Search, room: int, transitions: Sequence[Transition], safe_effects: dict[int, Effect], fights_last: bool
) -> list[Transition]:
    """Return the transitions with the safe effects between them, nearest first. `fights_last` gathers weapons first."""
    facts, stops = search.model.start, []
    for number, transition in enumerate(transitions):
        while (
            index := _next_safe_effect(search, room, facts, transitions[number:], safe_effects, fights_last)
        ) is not None:
            safe_effect = safe_effects[index]
            stops.append(Transition(safe_effect.room, index))
            room, facts = room if safe_effect.room is None else safe_effect.room, safe_effect.applied(facts)
        stops.append(transition)
        room, facts = _after(search, room, facts, transition) or (room, facts)
    return stops


def _next_safe_effect(
    search: Search,
    room: int,
    facts: Facts,
    transitions: Sequence[Transition],
    safe_effects: dict[int, Effect],
    fights_last: bool,
) -> int | None:
    """Return the safe effect to do next, or None if none is left or the next transition is nearer and can go first."""
    zone, seen = search.saturate(room, facts, {}).zone, search.model.seen(facts)
    paths = paths_from(room, lambda origin: search.ways(origin, seen))
    search.budget.spend(2 * len(paths) + len(safe_effects))

    def distance(target: int | None) -> int:
        return 0 if target is None else paths[target][0]

    ranked = [
        (fights_last and effect.verb is Verb.FIGHT, effect.verb is Verb.UNLOCK, distance(effect.room), index)
        for index, effect in safe_effects.items()
        if (effect.room is None or effect.room in zone)
        and effect.when.holds(seen)
        and not facts.issuperset(effect.adds)
    ]
    if not ranked or room in search.model.final_rooms:
        return None
    *_, nearest, index = min(ranked)
    transition = transitions[0]
    if _is_open(search, zone, seen, transition) and (len(transitions) == 1 or distance(transition.room) < nearest):
        after = _after(search, room, facts, transition)
        if after and (len(transitions) == 1 or _gains(search, *after, transitions[1:], safe_effects) is not None):
            return None
    return index


def _gains(
    search: Search, room: int, facts: Facts, transitions: Sequence[Transition], safe_effects: dict[int, Effect]
) -> Facts | None:
    """Return the facts at the end, or None if these safe effects are not enough to make every transition."""
    for transition in transitions:
        position = search.saturate(room, facts, safe_effects)
        is_open = _is_open(search, position.zone, search.model.seen(position.facts), transition)
        after = _after(search, room, position.facts, transition) if is_open else None
        if after is None:
            return None
        room, facts = after
    return facts


def _is_open(search: Search, zone: frozenset[int], seen: Facts, transition: Transition) -> bool:
    if transition.room is not None and transition.room not in zone:
        return False
    if transition.effect is not None:
        return search.model.choices[transition.effect].when.holds(seen)
    if transition.direction is not None and transition.room is not None:
        return transition.direction in search.ways(transition.room, seen)
    return any(win.room == transition.room and win.when and win.when.holds(seen) for win in search.model.wins)


def _after(search: Search, room: int, facts: Facts, transition: Transition) -> tuple[int, Facts] | None:
    """Return the room and the facts after an open transition, or None if it is fatal."""
    model = search.model
    room = room if transition.room is None else transition.room
    if transition.direction is not None:
        return search.ways(room, model.seen(facts))[transition.direction], facts
    if transition.effect is None:
        return room, facts
    effect = model.choices[transition.effect]
    facts = model.after(effect, facts)
    landed, _, alive = (room, [], True) if effect.goes is None else landing(model.quest, effect.goes, model.seen(facts))
    if not alive or (effect.ends is None and is_lost(model.quest, landed, model.seen(facts))):
        return None
    return landed, facts
