"""From transitions to an ordered plan: which safe deeds are worth doing, and when."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from bot.games.quest.conditions import Facts
from bot.games.quest.definition import Deed, Verb
from bot.games.quest.play.paths import paths_from
from bot.games.quest.play.rules import landing
from bot.games.quest.solver.model import is_lost
from bot.games.quest.solver.search import Budget, BudgetExceeded, Search, Transition


def needed_safe_deeds(
    search: Search,
    start: int,
    transitions: Sequence[Transition],
    safe_deeds: dict[int, Deed],
    keep: Collection[str],
    work: int,
) -> dict[int, Deed]:
    """The safe deeds that the transitions need or that gain a fact to `keep`. With too little work, a few more."""
    trial, facts = Search(search.model, Budget(work)), search.model.start
    safe_deeds = {index: deed for index, deed in safe_deeds.items() if deed.adds}
    with suppress(BudgetExceeded):
        gains = (_gains(trial, start, facts, transitions, safe_deeds) or frozenset()).intersection(keep)
        for index in sorted(safe_deeds, key=lambda index: (safe_deeds[index].verb is not Verb.FIGHT, -index)):
            without = {other: deed for other, deed in safe_deeds.items() if other != index}
            gained = _gains(trial, start, facts, transitions, without)
            if gained is not None and gained >= gains:
                safe_deeds = without
    return safe_deeds


def order_stops(
    search: Search, room: int, transitions: Sequence[Transition], safe_deeds: dict[int, Deed], fights_last: bool
) -> list[Transition]:
    """The transitions, with the safe deeds between them, nearest first. `fights_last` gathers weapons first."""
    facts, stops = search.model.start, []
    for number, transition in enumerate(transitions):
        while (
            index := _next_safe_deed(search, room, facts, transitions[number:], safe_deeds, fights_last)
        ) is not None:
            safe_deed = safe_deeds[index]
            stops.append(Transition(safe_deed.room, index))
            room, facts = room if safe_deed.room is None else safe_deed.room, safe_deed.applied(facts)
        stops.append(transition)
        room, facts = _after(search, room, facts, transition) or (room, facts)
    return stops


def _next_safe_deed(
    search: Search,
    room: int,
    facts: Facts,
    transitions: Sequence[Transition],
    safe_deeds: dict[int, Deed],
    fights_last: bool,
) -> int | None:
    """None when the next transition comes first: no safe deed is left, or it is nearer and they can wait."""
    zone, seen = search.saturate(room, facts, {}).zone, search.model.seen(facts)
    paths = paths_from(room, lambda origin: search.ways(origin, seen))
    search.budget.spend(2 * len(paths) + len(safe_deeds))

    def distance(target: int | None) -> int:
        return 0 if target is None else paths[target][0]

    ranked = [
        (fights_last and deed.verb is Verb.FIGHT, deed.verb is Verb.UNLOCK, distance(deed.room), index)
        for index, deed in safe_deeds.items()
        if (deed.room is None or deed.room in zone) and deed.when.holds(seen) and not facts.issuperset(deed.adds)
    ]
    if not ranked or room in search.model.final_rooms:
        return None
    *_, nearest, index = min(ranked)
    transition = transitions[0]
    if _is_open(search, zone, seen, transition) and (len(transitions) == 1 or distance(transition.room) < nearest):
        after = _after(search, room, facts, transition)
        if after and (len(transitions) == 1 or _gains(search, *after, transitions[1:], safe_deeds) is not None):
            return None
    return index


def _gains(
    search: Search, room: int, facts: Facts, transitions: Sequence[Transition], safe_deeds: dict[int, Deed]
) -> Facts | None:
    """The facts at the end, or None if these safe deeds are not enough to make every transition."""
    for transition in transitions:
        position = search.saturate(room, facts, safe_deeds)
        is_open = _is_open(search, position.zone, search.model.seen(position.facts), transition)
        after = _after(search, room, position.facts, transition) if is_open else None
        if after is None:
            return None
        room, facts = after
    return facts


def _is_open(search: Search, zone: frozenset[int], seen: Facts, transition: Transition) -> bool:
    if transition.room is not None and transition.room not in zone:
        return False
    if transition.deed is not None:
        return search.model.choices[transition.deed].when.holds(seen)
    if transition.direction is not None and transition.room is not None:
        return transition.direction in search.ways(transition.room, seen)
    return any(win.room == transition.room and win.when and win.when.holds(seen) for win in search.model.wins)


def _after(search: Search, room: int, facts: Facts, transition: Transition) -> tuple[int, Facts] | None:
    """The room and the facts after an open transition, or None if it is fatal."""
    model = search.model
    room = room if transition.room is None else transition.room
    if transition.direction is not None:
        return search.ways(room, model.seen(facts))[transition.direction], facts
    if transition.deed is None:
        return room, facts
    deed = model.choices[transition.deed]
    facts = model.after(deed, facts)
    landed, _, alive = (room, [], True) if deed.goes is None else landing(model.quest, deed.goes, model.seen(facts))
    if not alive or (deed.ends is None and is_lost(model.quest, landed, model.seen(facts))):
        return None
    return landed, facts
