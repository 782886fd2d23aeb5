"""What a game is played on, and how a game declares its own file formats and bundled files."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import Struct

from bot.engine.problem import Problem
from bot.engine.screen import Picture


class Credits(Struct, frozen=True):
    """What `/maps` shows of a file."""

    title: str = ""
    author: str = ""
    cover: Picture | None = None


class Content(Struct, frozen=True, dict=True, omit_defaults=True):
    """What was read from a file. It is stored as JSON, and never changes."""

    format: str

    def summary(self) -> list[str]:
        """Lines for the report on the file."""
        return [f"Read as the {self.format} format."]

    def credits(self) -> Credits:
        return Credits()


class ReadOptions(Struct, frozen=True):
    width: int | None = None  # of a grid, which is otherwise square
    wrap: bool = False  # whether a grid's edges lead to the other side
    format: str | None = None  # where the file itself does not settle it


class Reading(Struct, frozen=True):
    """There is `content` unless errors kept the file from being read. With neither, it is not in this format."""

    format: str
    content: Content | None = None
    errors: tuple[Problem, ...] = ()
    warnings: tuple[Problem, ...] = ()


class TextFormat(Struct, frozen=True, kw_only=True):
    """A file is read in the format that most of its lines match or, if none does, by its extension."""

    name: str
    content_type: type[Content]
    read: Callable[[str], Reading]
    matches_line: Callable[[str], object]
    extension: str = ""


class BinaryFormat(Struct, frozen=True, kw_only=True):
    """Files that are told by their bytes and their name, before any is read as text. They count toward a quota."""

    names: tuple[str, ...]  # what `Content.format` can be
    content_type: type[Content]
    recognises: Callable[[bytes, str], bool]
    read: Callable[[bytes, str], Reading]
    max_bytes: int


class BundledMap(Struct, frozen=True):
    """A file that ships with a game. Every game that it suits can be played on it."""

    name: str
    path: Path
    blurb: str
    options: ReadOptions = ReadOptions()
    order: int = 100  # in lists of maps
    translated: Callable[[Any, Callable[[str], str]], Content] | None = None  # a copy on which any save plays the same
