"""Holds what every Glk call is given: Glk's own state, and the story's memory, resources and files."""

from collections.abc import Mapping
from typing import Protocol

from bot.interpreters.glk.display import Display
from bot.interpreters.glk.objects import FileRef, GlkState, Stream, Window
from bot.interpreters.storage import Files
from bot.interpreters.story import StoryFile


class Memory(Protocol):
    """Gives Glk the memory of the machine that calls it. Each method raises `Fault` where the story is wrong."""

    def read(self, at: int, length: int) -> bytes: ...

    def write(self, at: int, data: bytes) -> None: ...

    def string(self, at: int, width: int) -> bytes: ...

    def get(self, reference: int, count: int) -> list[int]: ...

    def put(self, reference: int, *values: int) -> None: ...

    def spend(self, fuel: int) -> None:
        """Count work against the turn's instructions."""


class Glk:
    """Holds Glk's state and its display for one turn."""

    def __init__(self, state: GlkState, memory: Memory, story: StoryFile, files: Files) -> None:
        self.state, self.memory, self.story, self.files = state, memory, story, files
        self.display = Display(state)
        self.drafts: dict[str, bytearray] = {}  # files that have been written to, and are not stored yet

    def next_object(self, objects: Mapping[int, Window | Stream | FileRef], after: int, rock_at: int) -> int:
        """Return the number of the object that follows `after`, or 0 if it was the last (Glk §1.6.2)."""
        self.memory.spend(5 * len(objects))
        found = next((number for number in objects if number > after), 0)
        self.memory.put(rock_at, objects[found].rock if found else 0)
        return found


def rock_of(objects: Mapping[int, Window | Stream | FileRef], number: int) -> int:
    return objects[number].rock if number in objects else 0


def signed(value: int) -> int:
    return (value ^ 0x80000000) - 0x80000000
