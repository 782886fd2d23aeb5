"""The fields and controls of a card. Every string is plain text: front ends escape it."""

from collections.abc import Iterable
from enum import Enum, auto

from msgspec import Struct

from bot.engine.action import Action
from bot.engine.i18n import _

MAX_ACTION = 72
MAX_ROWS = 5
MAX_BUTTONS = 5
MAX_OPTIONS = 25


class Tone(Enum):
    """The mood of a card or a button, which front ends show as colour."""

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
    """An action on offer. `str(action)` is part of a Discord id, so it must fit `MAX_ACTION`."""

    label: str
    action: Action
    enabled: bool = True
    tone: Tone = Tone.PLAIN
    emoji: str = ""  # decoration only: plain mode drops it
    detail: str = ""  # a second line, shown in a menu

    def translated(self) -> "Button":
        """For a button that is defined on import, with its text marked by `N_`."""
        return Button(_(self.label), self.action, self.enabled, self.tone, self.emoji, _(self.detail))


class Menu(Struct, frozen=True):
    """A list to pick one from, which takes a whole row. With no options it is left out."""

    placeholder: str
    options: tuple[Button, ...]


Row = tuple[Button, ...] | Menu


class Prompt(Struct, frozen=True):
    """A box to type in. What is typed becomes the words of an action with this verb."""

    verb: str
    title: str
    label: str
    max_length: int


class Picture(Struct, frozen=True):
    extension: str  # png, jpg, gif or webp
    data: bytes
    alt_text: str


def buttons_in(rows: Iterable[Row]) -> list[Button]:
    """Every button, and every option of a menu."""
    return [button for row in rows for button in (row.options if isinstance(row, Menu) else row)]


def button_rows(buttons: Iterable[Button], width: int = MAX_BUTTONS) -> tuple[tuple[Button, ...], ...]:
    every = tuple(buttons)
    return tuple(every[at : at + width] for at in range(0, len(every), width))
