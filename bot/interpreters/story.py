"""A story that has been read from its file."""

from typing import Literal

from msgspec import Struct

Kind = Literal["zcode", "glulx", "ink"]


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
    kind: Kind
    code: bytes
    title: str = ""
    author: str = ""
    headline: str = ""
    cover: int | None = None
    images: dict[int, Image] = {}
    resources: dict[int, Resource] = {}


class Unplayable(Exception):
    """`cause` says what the file is, and `fix` what to do."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(cause, fix)
        self.cause, self.fix = cause, fix
