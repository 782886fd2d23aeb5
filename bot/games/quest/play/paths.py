"""Finds the shortest walks from a room, by whichever exits the caller allows."""

from collections.abc import Callable, Mapping

from bot.engine import Direction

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
