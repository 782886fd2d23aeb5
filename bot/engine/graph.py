"""Searches a graph of rooms, breadth first."""

from collections import defaultdict
from collections.abc import Callable, Iterable


def distances(origin: int, neighbours: Callable[[int], Iterable[int]]) -> dict[int, int]:
    """Return the fewest steps from `origin` to each room that it can reach, the nearest first."""
    found, frontier = {origin: 0}, [origin]
    for room in frontier:
        for neighbour in neighbours(room):
            if neighbour not in found:
                found[neighbour] = found[room] + 1
                frontier.append(neighbour)
    return found


def entrances(rooms: Iterable[int], neighbours: Callable[[int], Iterable[int]]) -> defaultdict[int, list[int]]:
    """Return, for each room, those of `rooms` that have an exit into it."""
    found = defaultdict(list)
    for room in rooms:
        for neighbour in neighbours(room):
            found[neighbour].append(room)
    return found
