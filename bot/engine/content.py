"""Defines what a game is played on, and how a game declares its own file formats and bundled files."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import Struct

from bot.engine.i18n import _
from bot.engine.problem import Problem
from bot.engine.screen import Picture


class Credits(Struct, frozen=True):
    """Holds the title, author, cover and blurb that `/maps` and `/stories` show for a file."""

    title: str = ""
    author: str = ""
    cover: Picture | None = None
    blurb: str = ""


class Content(Struct, frozen=True, dict=True, omit_defaults=True):
    """Holds what was read from a file, such as a map or a story. It is stored as JSON, and never changes."""

    format: str

    @property
    def is_for_one_game(self) -> bool:
        """Return whether only the game that read this can play it, even if it is also a `World`."""
        return False

    def summary(self) -> list[str]:
        """Return the lines that describe this content in the report on an uploaded file."""
        return [_("Read as the {format} format.", format=self.format)]

    def credits(self) -> Credits:
        return Credits()


class ReadOptions(Struct, frozen=True):
    """Holds the options that an uploader can give for reading a file."""

    width: int | None = None  # of a grid, which is otherwise square
    wrap: bool = False  # whether a grid's edges lead to the other side
    format: str | None = None  # where the file itself does not settle it
    inside: str | None = None  # which of the works in a zip, if it has several


class Reading(Struct, frozen=True):
    """Holds the result of reading a file: its content, or the errors that kept it from being read.

    A reading with neither says that the file is not in this format.
    """

    format: str
    content: Content | None = None
    errors: tuple[Problem, ...] = ()
    warnings: tuple[Problem, ...] = ()
    choices: tuple[str, ...] = ()  # the works in a zip, where one must be chosen


class TextFormat(Struct, frozen=True, kw_only=True):
    """Describes a game's own format of text file.

    A file is read in the format that most of its lines match or, if no format does, in the one that has its extension.
    """

    name: str
    content_type: type[Content]
    read: Callable[[str], Reading]
    matches_line: Callable[[str], object]
    extension: str = ""


class BinaryFormat(Struct, frozen=True, kw_only=True):
    """Describes a game's own format that is recognised by a file's bytes and name, before any is read as text.

    Files in such a format count toward their server's quota.
    """

    names: tuple[str, ...]  # what `Content.format` can be
    content_type: type[Content]
    recognises: Callable[[bytes, str], bool]
    read: Callable[[bytes, str], Reading]  # given the file's name, or the one of `Reading.choices` that was chosen
    max_bytes: int
    explain: Callable[[bytes, str], Problem | None] | None = None  # says what a file is, if no format could read it


class BundledMap(Struct, frozen=True):
    """Describes a file that is installed with a game. Every game that it suits can be played on it."""

    name: str
    path: Path
    blurb: str
    options: ReadOptions = ReadOptions()
    order: int = 100  # in lists of maps
    translated: Callable[[Any, Callable[[str], str]], Content] | None = None  # a copy on which any save plays the same
