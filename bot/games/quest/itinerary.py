"""From leaps to an order of work: which chores are worth doing, and when."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress

from bot.engine.direction import Direction
from bot.engine.quest import Deed, Facts, Verb
from bot.games.quest.model import survived
from bot.games.quest.search import Budget, Leap, OutOfWork, Search

Paths = dict[int, tuple[int, int, Direction | None]]  # for each room: its distance, the room before, the way from there


def paths_from(start: int, ways: Callable[[int], Mapping[Direction, int]]) -> Paths:
    paths: Paths = {start: (0, start, None)}
    frontier = [start]
    for room in frontier:
        for direction, target in ways(room).items():
            if target not in paths:
                paths[target] = paths[room][0] + 1, room, direction
                frontier.append(target)
    return paths


def directions_to(paths: Paths, room: int) -> list[Direction]:
    _, before, direction = paths[room]
    directions = []
    while direction is not None:
        directions.append(direction)
        _, before, direction = paths[before]
    return directions[::-1]


def needed_chores(
    search: Search, start: int, leaps: Sequence[Leap], chores: dict[int, Deed], keep: Collection[str], work: int
) -> dict[int, Deed]:
    """The chores that the leaps need, and those that gain a fact to `keep`. With too little work, a few more."""
    trial = Search(search.model, Budget(work))
    with suppress(OutOfWork):
        gains = (_gains(trial, start, leaps, chores) or frozenset()).intersection(keep)
        for index in reversed(list(chores)):
            without = {other: deed for other, deed in chores.items() if other != index}
            facts = _gains(trial, start, leaps, without)
            if facts is not None and facts >= gains:
                chores = without
    return chores


def itinerary(search: Search, room: int, leaps: Sequence[Leap], chores: dict[int, Deed], wary: bool) -> list[Leap]:
    """The leaps, with the chores between them, nearest first. The `wary` leave each fight until they are equipped."""
    model, facts, stops = search.model, search.model.start, []
    for leap in leaps:
        while room not in model.final_rooms and (index := _next_chore(search, room, facts, chores, wary)) is not None:
            chore = chores[index]
            stops.append(Leap(chore.room, index))
            room, facts = room if chore.room is None else chore.room, chore.applied(facts)
        stops.append(leap)
        room, facts = _after(search, room, facts, leap)
    return stops


def _next_chore(search: Search, room: int, facts: Facts, chores: dict[int, Deed], wary: bool) -> int | None:
    zone, seen = search.settle(room, facts, {}).zone, search.model.seen(facts)
    paths = paths_from(room, lambda origin: search.ways(origin, seen))
    search.budget.spend(2 * len(paths) + len(chores))
    ranked = [
        (
            wary and deed.verb is Verb.FIGHT,
            deed.verb is Verb.UNLOCK,
            0 if deed.room is None else paths[deed.room][0],
            index,
        )
        for index, deed in chores.items()
        if (deed.room is None or deed.room in zone) and deed.when.holds(seen) and not facts.issuperset(deed.adds)
    ]
    return min(ranked)[-1] if ranked else None


def _gains(search: Search, room: int, leaps: Sequence[Leap], chores: dict[int, Deed]) -> Facts | None:
    """The facts at the end, or None if these chores are not enough to make every leap."""
    facts = search.model.start
    for leap in leaps:
        position = search.settle(room, facts, chores)
        facts, seen = position.facts, search.model.seen(position.facts)
        if leap.room is not None and leap.room not in position.zone:
            return None
        if leap.deed is not None:
            possible = search.model.choices[leap.deed].when.holds(seen)
        elif leap.direction is not None and leap.room is not None:
            possible = leap.direction in search.ways(leap.room, seen)
        else:
            possible = any(win.room == leap.room and win.when and win.when.holds(seen) for win in search.model.wins)
        room, facts = _after(search, room, facts, leap) if possible else (_NOWHERE, facts)
        if room == _NOWHERE:
            return None
    return facts


_NOWHERE = -1


def _after(search: Search, room: int, facts: Facts, leap: Leap) -> tuple[int, Facts]:
    model = search.model
    room = room if leap.room is None else leap.room
    if leap.direction is not None:
        return search.ways(room, model.seen(facts))[leap.direction], facts
    if leap.deed is None:
        return room, facts
    deed = model.choices[leap.deed]
    facts = deed.applied(facts)
    landed = room if deed.goes is None else survived(model.quest, deed.goes, model.seen(facts))
    return _NOWHERE if landed is None else landed, facts
