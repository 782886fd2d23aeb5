"""All that a front end needs to draw a room or a menu. Every string is plain text: front ends escape it."""

from enum import Enum, auto
from typing import Literal

from msgspec import Struct

from bot.engine.action import Action
from bot.engine.chart import Chart


class Tone(Enum):
    """The mood of a screen or a button, which front ends show as colour."""

    PLAIN = auto()
    LEAD = auto()
    GOOD = auto()
    WARY = auto()
    BAD = auto()


class Field(Struct, frozen=True):
    """A named figure. `gauge` is the full value of a bar, whose present value is `level`."""

    name: str
    value: str
    wide: bool = False
    level: int = 0
    gauge: int = 0
    moment: int = 0  # a time in seconds since 1970, shown after the value as "in a minute"


def meter(name: str, level: int, full: int) -> Field:
    return Field(name, str(level), level=level, gauge=full)


class Button(Struct, frozen=True):
    """An action on offer. `str(action)` travels in a Discord id, so it must fit `MAX_ACTION`."""

    label: str
    action: Action
    enabled: bool = True
    tone: Tone = Tone.PLAIN
    emoji: str = ""  # decoration only: plain mode drops it
    detail: str = ""  # a second line, shown in a menu


class Menu(Struct, frozen=True):
    """A list to pick one from, which takes a whole row. With no options it is shown disabled."""

    placeholder: str
    options: tuple[Button, ...]


class Picker(Struct, frozen=True):
    """A list of the server's channels or roles. The ids picked become the words of an action with this verb."""

    kind: Literal["channels", "roles"]
    placeholder: str
    verb: str
    chosen: tuple[int, ...] = ()
    most: int = 1


Row = tuple[Button, ...] | Menu | Picker

MAX_ACTION = 72
MAX_ROWS = 5
MAX_BUTTONS = 5
MAX_OPTIONS = 25


class Ticket(Struct, frozen=True):
    """The save and turn that a screen's controls belong to."""

    save: int
    turn: int


class Prompt(Struct, frozen=True):
    """A box to type in. What is typed becomes the words of an action with this verb."""

    verb: str
    title: str
    label: str
    max_length: int


class Download(Struct, frozen=True):
    name: str
    content: bytes


class Delivery(Enum):
    """Where a screen goes. A command has no message to replace, so there `REPLACE` is a new message."""

    REPLACE = auto()  # the message that was pressed; a new one is private unless the screen is public
    PRIVATE = auto()  # a new message for the asker alone
    PUBLIC = auto()  # a new message for the channel


class Screen(Struct, frozen=True, kw_only=True):
    title: str
    notice: str = ""  # why nothing happened, or what the host did
    happened: tuple[str, ...] = ()
    text: str = ""
    channels: tuple[int, ...] = ()  # to link to, after the text
    fields: tuple[Field, ...] = ()
    footer: str = ""
    tone: Tone = Tone.PLAIN
    rows: tuple[Row, ...] = ()
    ticket: Ticket | None = None
    chart: Chart | None = None
    poster: bool = False  # draw all of the chart, however large
    download: Download | None = None
    prompt: Prompt | None = None
    delivery: Delivery = Delivery.REPLACE
    public: bool = False
    plain: bool = False  # for screen readers: no bars, emoji or pictures
