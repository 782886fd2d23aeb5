"""The way from the start to the boss, and whether a map has room for one."""

from collections import defaultdict

from bot.engine.action import Refused
from bot.engine.text import counted, shortened
from bot.engine.world import World

FEWEST_ROOMS = 12
SHORTEST_TRAIL, LONGEST_TRAIL = 5, 40  # in moves


def lay_trail(world: World) -> tuple[int, ...]:
    """A shortest way to the farthest room, both ends included, or a refusal that says what the map lacks."""
    distances = world.distances(world.start)
    lair = max(distances, key=distances.__getitem__)
    if len(distances) < FEWEST_ROOMS:
        raise Refused(f"A siege needs at least {FEWEST_ROOMS} rooms within reach, and this map has {len(distances)}.")
    if not SHORTEST_TRAIL <= distances[lair] <= LONGEST_TRAIL:
        raise Refused(
            f"A siege needs its farthest room {SHORTEST_TRAIL} to {LONGEST_TRAIL} moves from the start, and here it "
            f"is {counted(distances[lair], 'move')} away."
        )
    onward = _steps_toward(world, lair)
    for room in distances:
        if room not in onward:
            raise Refused(
                f"A siege could get stuck on this map: no way leads from {_named(world, room)} to the boss in "
                f"{_named(world, lair)}. Add an exit, or play the classic mode."
            )
    trail = [world.start]
    while trail[-1] != lair:
        trail.append(onward[trail[-1]])
    return tuple(trail)


def _steps_toward(world: World, goal: int) -> dict[int, int]:
    """The next room on a shortest way to `goal`, for each room that has one. Exits may be one-way."""
    entrances = defaultdict(list)
    for room, neighbours in enumerate(world.neighbours):
        for neighbour in neighbours:
            entrances[neighbour].append(room)
    onward, reached = {goal: goal}, [goal]
    for room in reached:
        for earlier in entrances[room]:
            if earlier not in onward:
                onward[earlier] = room
                reached.append(earlier)
    return onward


def _named(world: World, room: int) -> str:
    return f"room {shortened(world.rooms[room].id)} ({shortened(world.rooms[room].name)})"
