"""A checked map. Rules name a room by its index in `World.rooms`; people name it by its `id`."""

from collections import deque
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from bot.engine.direction import Direction
from bot.engine.quest import Quest


class Room(Struct, frozen=True):
    id: str
    name: str
    text: str
    exits: dict[Direction, int]


class Grid(Struct, frozen=True):
    """The shape of a world whose rooms lie row by row. Its wrapping is already in the rooms' exits."""

    width: int
    height: int
    wraps: bool

    def location(self, room: int) -> str:
        return f"{room % self.width},{room // self.width}"


class World(Struct, frozen=True, dict=True, omit_defaults=True):
    format: str
    rooms: tuple[Room, ...]
    start: int
    title: str = ""
    grid: Grid | None = None
    quest: Quest | None = None

    @cached_property
    def directions(self) -> frozenset[Direction]:
        return frozenset(direction for room in self.rooms for direction in room.exits)

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        """Where each room's exits lead. Hashable, so it also serves as a cache key for the world's shape."""
        return tuple(tuple(room.exits.values()) for room in self.rooms)

    def distances(self, origin: int) -> dict[int, int]:
        """The fewest moves from `origin` to each room that it can reach, nearest first."""
        found, frontier = {origin: 0}, deque([origin])
        while frontier:
            room = frontier.popleft()
            for neighbour in self.neighbours[room]:
                if neighbour not in found:
                    found[neighbour] = found[room] + 1
                    frontier.append(neighbour)
        return found


class RoomSet(Struct, frozen=True, array_like=True):
    """Rooms as one bit each, so that a save's size is bounded by its map and not by its length."""

    bits: bytes = b""

    def __contains__(self, room: int) -> bool:
        return room // 8 < len(self.bits) and bool(self.bits[room // 8] >> room % 8 & 1)

    def __len__(self) -> int:
        return int.from_bytes(self.bits).bit_count()

    def __iter__(self) -> Iterator[int]:
        return (room for room in range(len(self.bits) * 8) if room in self)

    def plus(self, room: int) -> "RoomSet":
        bits = bytearray(self.bits.ljust(room // 8 + 1, b"\0"))
        bits[room // 8] |= 1 << room % 8
        return RoomSet(bytes(bits))
