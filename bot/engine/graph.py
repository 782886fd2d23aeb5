"""Breadth-first search, over any graph of rooms."""

from collections import defaultdict
from collections.abc import Callable, Iterable


def distances(origin: int, neighbours: Callable[[int], Iterable[int]]) -> dict[int, int]:
    """The fewest steps from `origin` to each room that it can reach, nearest first."""
    found, frontier = {origin: 0}, [origin]
    for room in frontier:
        for neighbour in neighbours(room):
            if neighbour not in found:
                found[neighbour] = found[room] + 1
                frontier.append(neighbour)
    return found


def entrances(rooms: Iterable[int], neighbours: Callable[[int], Iterable[int]]) -> defaultdict[int, list[int]]:
    """The graph reversed: for each room, those of `rooms` that lead into it."""
    found = defaultdict(list)
    for room in rooms:
        for neighbour in neighbours(room):
            found[neighbour].append(room)
    return found
