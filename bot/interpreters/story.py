"""Defines a story that has been read from its file."""

import unicodedata
from urllib.parse import unquote

from msgspec import Struct

from bot.engine.i18n import _

MAX_NAME, MAX_DESCRIPTION = 100, 1000  # characters


class Image(Struct, frozen=True):
    extension: str
    data: bytes
    width: int
    height: int
    description: str = ""


class Resource(Struct, frozen=True):
    data: bytes
    is_text: bool


class StoryFile(Struct, frozen=True, kw_only=True, omit_defaults=True, dict=True):
    kind: str  # a key of `files.FORMATS`
    code: bytes
    title: str = ""
    author: str = ""
    blurb: str = ""
    cover: int | None = None
    images: dict[int, Image] = {}
    image_numbers: dict[str, int] = {}  # in Ink, by the `image_key` of a picture's path
    resources: dict[int, Resource] = {}


class Unplayable(Exception):
    """Signals that a file cannot be played. `cause` says what the file is, and `fix` what to do."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(cause, fix)
        self.cause, self.fix = cause, fix


def damaged(what: str) -> Unplayable:
    """Return the refusal of a damaged file. `what` names its kind, as in "a Glulx story"."""
    return Unplayable(
        _("The file is {what}, but it is cut short or damaged.", what=what), _("Download or export it again.")
    )


def one_line(text: str, most: int = MAX_NAME) -> str:
    """Return text from a story's metadata as one printable line of at most this many characters."""
    line = "".join(filter(str.isprintable, " ".join(text[: 10 * most].split())))
    return line if len(line) <= most else line[: most - 1].rstrip() + "…"


def image_key(path: str) -> str:
    """Return the form in which the path in an Ink story's IMAGE tag is compared with the paths in its zip."""
    return unicodedata.normalize("NFC", unquote(path.strip())).replace("\\", "/").removeprefix("./").casefold()
