"""Finds out from a story's objects whether the player has changed rooms, since two rooms can have one name.

No format says which object is the player. But every parser keeps the current room in a global variable, even in the
dark. So a move is a global that changed from one object to another, while something moved between the two.
"""

import struct
from collections.abc import Iterator, Sequence
from typing import Protocol

_MAX_DEPTH, _MAX_CHILDREN = 8, 200  # a damaged tree can have a loop
_ZCODE_GLOBALS, _GLULX_GLOBALS = 240, 256  # Glulx has no limit, but Inform's library declares its own first
_GLULX_OBJECT = 0x70
_ATTRIBUTE_SIZES = range(7, 40, 4)  # that Inform allows


class ObjectTree(Protocol):
    """Reads the objects and the global variables in a copy of a machine's memory."""

    def variables(self) -> Sequence[int]: ...

    def relatives(self, thing: int) -> tuple[int, int, int] | None:
        """Return an object's parent, sibling and child, or None if the value is no object."""


def find_move(before: ObjectTree, after: ObjectTree) -> tuple[int, int] | None:
    """Return the rooms that the player left and entered in one turn, or None if they seem to have stayed."""
    for old, new in zip(before.variables(), after.variables(), strict=True):
        if old == new or not (left := after.relatives(old)) or not (entered := after.relatives(new)):
            continue
        are_rooms = left[0] == entered[0] and len(list(_ancestors(after, new))) <= 1  # Infocom's share one parent
        if are_rooms and any(old in _ancestors(before, thing) for thing in _children(after, new)):
            return old, new
    return None


def _ancestors(tree: ObjectTree, thing: int) -> Iterator[int]:
    for _depth in range(_MAX_DEPTH):
        if not (thing := (tree.relatives(thing) or (0,))[0]):
            return
        yield thing


def _children(tree: ObjectTree, parent: int) -> Iterator[int]:
    thing = (tree.relatives(parent) or (0, 0, 0))[2]
    for _count in range(_MAX_CHILDREN):
        if not (relatives := tree.relatives(thing)):
            return
        yield thing
        thing = relatives[1]


class ZCodeTree:
    """Reads Z-code's dynamic memory (Standard §6.2 and §12.3)."""

    def __init__(self, memory: bytes) -> None:
        self._memory = memory.ljust(64, b"\0")
        table, self._globals = struct.unpack_from(">2H", self._memory, 0x0A)
        is_small = self._memory[0] == 3
        self._entry = struct.Struct(">4x3BH" if is_small else ">6x4H")
        self._first = table + (62 if is_small else 126)

    def variables(self) -> Sequence[int]:
        size = 2 * _ZCODE_GLOBALS
        return struct.unpack(f">{_ZCODE_GLOBALS}H", self._memory[self._globals :][:size].ljust(size, b"\0"))

    def relatives(self, thing: int) -> tuple[int, int, int] | None:
        end = self._first + self._entry.size * thing
        # The table does not say how long it is, but the first object's properties follow it.
        if not thing or end > len(self._memory) or end > self._entry.unpack_from(self._memory, self._first)[3]:
            return None
        return self._entry.unpack_from(self._memory, end - self._entry.size)[:3]


class GlulxTree:
    """Reads the RAM of a Glulx story that Inform made. Its objects lie in a row, and each points to the next."""

    def __init__(self, ram: bytes, ram_start: int) -> None:
        self._ram, self._start = ram, ram_start

    def variables(self) -> Sequence[int]:
        size = 4 * _GLULX_GLOBALS
        return struct.unpack(f">{_GLULX_GLOBALS}I", self._ram[:size].ljust(size, b"\0"))

    def relatives(self, thing: int) -> tuple[int, int, int] | None:
        at = thing - self._start
        if not 0 <= at < len(self._ram) - 64 or self._ram[at] != _GLULX_OBJECT:
            return None
        for size in _ATTRIBUTE_SIZES:
            following, _name, _properties, *relatives = struct.unpack_from(">6I", self._ram, at + 1 + size)
            is_last = not following and at >= size + 25 and self._ram[at - size - 25] == _GLULX_OBJECT
            if following == thing + size + 25 or is_last:
                return relatives[0], relatives[1], relatives[2]
        return None
