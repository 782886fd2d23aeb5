"""From leaps to an order of work: which chores are worth doing, and when."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from bot.engine.quest import Deed, Facts, Verb
from bot.games.quest.model import is_lost, survived
from bot.games.quest.paths import paths_from
from bot.games.quest.search import Budget, Leap, OutOfWork, Search


def needed_chores(
    search: Search, start: int, leaps: Sequence[Leap], chores: dict[int, Deed], keep: Collection[str], work: int
) -> dict[int, Deed]:
    """The chores that the leaps need, and those that gain a fact to `keep`. With too little work, a few more."""
    trial, facts = Search(search.model, Budget(work)), search.model.start
    chores = {index: deed for index, deed in chores.items() if deed.adds}
    with suppress(OutOfWork):
        gains = (_gains(trial, start, facts, leaps, chores) or frozenset()).intersection(keep)
        for index in sorted(chores, key=lambda index: (chores[index].verb is not Verb.FIGHT, -index)):
            without = {other: deed for other, deed in chores.items() if other != index}
            gained = _gains(trial, start, facts, leaps, without)
            if gained is not None and gained >= gains:
                chores = without
    return chores


def itinerary(search: Search, room: int, leaps: Sequence[Leap], chores: dict[int, Deed], wary: bool) -> list[Leap]:
    """The leaps, with the chores between them, nearest first. The `wary` leave each fight until they are equipped."""
    facts, stops = search.model.start, []
    for number, leap in enumerate(leaps):
        while (index := _next_chore(search, room, facts, leaps[number:], chores, wary)) is not None:
            chore = chores[index]
            stops.append(Leap(chore.room, index))
            room, facts = room if chore.room is None else chore.room, chore.applied(facts)
        stops.append(leap)
        room, facts = _after(search, room, facts, leap) or (room, facts)
    return stops


def _next_chore(
    search: Search, room: int, facts: Facts, leaps: Sequence[Leap], chores: dict[int, Deed], wary: bool
) -> int | None:
    """None when it is time for the next leap: no chore is left, or the leap is nearer and the chores can wait."""
    zone, seen = search.settle(room, facts, {}).zone, search.model.seen(facts)
    paths = paths_from(room, lambda origin: search.ways(origin, seen))
    search.budget.spend(2 * len(paths) + len(chores))

    def distance(target: int | None) -> int:
        return 0 if target is None else paths[target][0]

    ranked = [
        (wary and deed.verb is Verb.FIGHT, deed.verb is Verb.UNLOCK, distance(deed.room), index)
        for index, deed in chores.items()
        if (deed.room is None or deed.room in zone) and deed.when.holds(seen) and not facts.issuperset(deed.adds)
    ]
    if not ranked or room in search.model.final_rooms:
        return None
    *_, nearest, index = min(ranked)
    leap = leaps[0]
    if _is_open(search, zone, seen, leap) and (len(leaps) == 1 or distance(leap.room) < nearest):
        after = _after(search, room, facts, leap)
        if after and (len(leaps) == 1 or _gains(search, *after, leaps[1:], chores) is not None):
            return None
    return index


def _gains(search: Search, room: int, facts: Facts, leaps: Sequence[Leap], chores: dict[int, Deed]) -> Facts | None:
    """The facts at the end, or None if these chores are not enough to make every leap."""
    for leap in leaps:
        position = search.settle(room, facts, chores)
        is_open = _is_open(search, position.zone, search.model.seen(position.facts), leap)
        after = _after(search, room, position.facts, leap) if is_open else None
        if after is None:
            return None
        room, facts = after
    return facts


def _is_open(search: Search, zone: frozenset[int], seen: Facts, leap: Leap) -> bool:
    if leap.room is not None and leap.room not in zone:
        return False
    if leap.deed is not None:
        return search.model.choices[leap.deed].when.holds(seen)
    if leap.direction is not None and leap.room is not None:
        return leap.direction in search.ways(leap.room, seen)
    return any(win.room == leap.room and win.when and win.when.holds(seen) for win in search.model.wins)


def _after(search: Search, room: int, facts: Facts, leap: Leap) -> tuple[int, Facts] | None:
    """The room and the facts after an open leap, or None if it is fatal."""
    model = search.model
    room = room if leap.room is None else leap.room
    if leap.direction is not None:
        return search.ways(room, model.seen(facts))[leap.direction], facts
    if leap.deed is None:
        return room, facts
    deed = model.choices[leap.deed]
    facts = deed.applied(facts)
    landed = room if deed.goes is None else survived(model.quest, deed.goes, model.seen(facts))
    if landed is None or (deed.ends is None and is_lost(model.quest, landed, model.seen(facts))):
        return None
    return landed, facts
