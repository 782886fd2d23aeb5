"""Finds the way from the start to the boss, and checks that a map has room for one."""

from bot.engine import N_, Refused, World, _, ngettext, shortened
from bot.engine.graph import entrances

FEWEST_ROOMS = 12
SHORTEST_TRAIL, LONGEST_TRAIL = 5, 40  # in moves


def lay_trail(world: World) -> tuple[int, ...]:
    """Return a shortest way to the farthest room, with both ends. Raise `Refused` with what the map lacks."""
    distances = world.distances(world.start)
    lair = max(distances, key=distances.__getitem__)
    if len(distances) < FEWEST_ROOMS:
        few = N_("A siege needs at least {least} rooms within reach, and this map has {count}.")
        raise Refused(_(few, least=FEWEST_ROOMS, count=len(distances)))
    if not SHORTEST_TRAIL <= distances[lair] <= LONGEST_TRAIL:
        problem = ngettext(
            "A siege needs its farthest room {least} to {most} moves from the start, and here it is {count} move away.",
            "A siege needs its farthest room {least} to {most} moves from the start, and here it is {count} moves "
            "away.",
            distances[lair], least=SHORTEST_TRAIL, most=LONGEST_TRAIL,
        )  # fmt: skip
        raise Refused(problem)
    onward = _steps_toward(world, lair)
    if stuck := [room for room in distances if room not in onward]:
        problem = N_(
            "A siege could get stuck on this map: no way leads from room {room} to the boss in room {lair}. "
            "Add an exit, or play the classic mode."
        )
        raise Refused(_(problem, room=_named(world, stuck[0]), lair=_named(world, lair)))
    trail = [world.start]
    while trail[-1] != lair:
        trail.append(onward[trail[-1]])
    return tuple(trail)


def _steps_toward(world: World, goal: int) -> dict[int, int]:
    """Return the next room on a shortest way to `goal`, for each room that has one. Exits may be one-way."""
    into = entrances(range(len(world.rooms)), world.neighbours.__getitem__)
    onward, reached = {goal: goal}, [goal]
    for room in reached:
        for earlier in into[room]:
            if earlier not in onward:
                onward[earlier] = room
                reached.append(earlier)
    return onward


def _named(world: World, room: int) -> str:
    return f"{shortened(world.rooms[room].id)} ({shortened(world.rooms[room].name)})"
