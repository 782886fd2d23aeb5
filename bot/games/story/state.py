"""Defines a story between two turns: the machine's snapshot and all that its card needs, so showing it runs nothing."""

from typing import Literal

from msgspec import Struct

from bot.engine import Event

Asks = Literal["command", "line", "key", "menu", "choice", "event", "nothing"]  # a `command` follows the prompt `>`


class Position(Struct, frozen=True, omit_defaults=True):
    snapshot: bytes = b""
    turns: int = 0
    asks: Asks = "nothing"
    text: str = ""  # styled
    place: str = ""
    status: str = ""
    pictures: tuple[int, ...] = ()
    choices: tuple[str, ...] = ()
    links: dict[int, str] = {}
    has_timer: bool = False
    ran_out: bool = False  # it ended only because its author wrote no more
    saves: dict[int, str] = {}  # just after a save or a restore: the turn and the place of each
    saves_full: bool = False  # a save was just refused, and there is still no room for one
    words: str = ""  # those seen that the story knows, the latest first
    atlas: bytes = b""  # see `places`

    @property
    def takes_line(self) -> bool:
        return self.asks in ("command", "line")

    @property
    def takes_key(self) -> bool:
        return self.asks in ("key", "menu")


class Pressed(Event, frozen=True):
    """Records what a button gave the story. A typed line is no event, so that it can be deleted with its writer."""

    text: str


class Printed(Event, frozen=True):
    text: str


class SaveRefused(Event, frozen=True):
    """Records that there was no room for a save."""


class SaveDeleted(Event, frozen=True):
    number: int


StoryEvent = Pressed | Printed | SaveRefused | SaveDeleted
