"""Defines a checked map of rooms. Rules name a room by its index in `World.rooms`, and people by its `id`."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from bot.engine.content import Content, Credits
from bot.engine.direction import Direction
from bot.engine.graph import distances
from bot.engine.i18n import N_, _, labelled, ngettext
from bot.engine.text import shortened

NO_DESCRIPTION = N_("The map says nothing more about this place.")
_DEFAULT_NAMES = {"Cave": N_("Cave {cave}"), "Room": N_("Room {room}"), "Area": N_("Area {area}")}
_DEFAULT_NAME = re.compile(r"(Cave|Room|Area) ([\d,]+)")


class Room(Struct, frozen=True):
    id: str
    name: str
    text: str
    exits: dict[Direction, int]


class Grid(Struct, frozen=True):
    """Describes a map whose rooms lie row by row. Any wrapping at its edges is already in the rooms' exits."""

    width: int
    height: int
    wraps: bool

    def location(self, room: int) -> str:
        return f"{room % self.width},{room // self.width}"


class World(Content, frozen=True):
    """Holds a map's rooms, and says where play starts."""

    rooms: tuple[Room, ...]
    start: int
    title: str = ""
    grid: Grid | None = None

    @cached_property
    def directions(self) -> frozenset[Direction]:
        return frozenset(direction for room in self.rooms for direction in room.exits)

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        """Return where each room's exits lead. It is hashable, so it also serves as a cache key for the map's shape."""
        return tuple(tuple(room.exits.values()) for room in self.rooms)

    def distances(self, origin: int) -> dict[int, int]:
        """Return the fewest moves from `origin` to each room that it can reach, the nearest first."""
        return distances(origin, self.neighbours.__getitem__)

    def credits(self) -> Credits:
        return Credits(self.title)

    def translated(self, translate: Callable[[str], str]) -> Self:
        def translated_room(room: Room) -> Room:
            name = room.name if _DEFAULT_NAME.fullmatch(room.name) else translate(room.name)
            return replace(room, name=name, text=room.text and translate(room.text))

        return replace(self, rooms=tuple(map(translated_room, self.rooms)), title=self.title and translate(self.title))

    def with_default_names_translated(self) -> Self:
        """Return the map with names such as "Cave 7", which a reader gave, in the reader's language."""
        rooms = tuple(
            replace(room, name=_(_DEFAULT_NAMES[found[1]], cave=found[2], room=found[2], area=found[2]))
            if (found := _DEFAULT_NAME.fullmatch(room.name))
            else room
            for room in self.rooms
        )
        rooms = tuple(replace(room, text=_(room.text)) if room.text == NO_DESCRIPTION else room for room in rooms)
        return self if rooms == self.rooms else replace(self, rooms=rooms)

    def summary(self) -> list[str]:
        exits = sum(len(room.exits) for room in self.rooms)
        lines = [
            _(
                "Read as the {format} format: {rooms} and {exits}.",
                format=self.format,
                rooms=ngettext("{count} room", "{count} rooms", len(self.rooms)),
                exits=ngettext("{count} exit", "{count} exits", exits),
            )
        ]
        if self.title:
            lines.append(labelled(_("Title"), shortened(self.title, 100)))
        if grid := self.grid:
            edges = _("wraps around") if grid.wraps else _("stops at the edge")
            lines.append(
                _(
                    "The grid is {width} wide and {height} high, and {edges}.",
                    width=grid.width,
                    height=grid.height,
                    edges=edges,
                )
            )
        return [*lines, _("Start: {room}", room=shortened(self.rooms[self.start].name, 100))]


class RoomSet(Struct, frozen=True, array_like=True):
    """Holds a set of rooms as one bit each, so that a save grows with its map and not with its length."""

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
