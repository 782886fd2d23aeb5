"""Small worlds built in code, for rules that need a map of a particular shape."""

from bot.engine import Direction, Room, World


def world_of(*exits):
    return World("rooms", tuple(Room(str(n), f"Room {n}", "Bare walls.", ways) for n, ways in enumerate(exits)), 0)


def corridor_exits(length):
    return [
        {way: room + step for way, step in ((Direction.EAST, 1), (Direction.WEST, -1)) if 0 <= room + step < length}
        for room in range(length)
    ]


def corridor(length):
    return world_of(*corridor_exits(length))
