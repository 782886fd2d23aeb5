"""Defines the fields and the controls of a card. Every string is plain text, which front ends escape."""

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
    """Names the mood of a card or a button, which front ends show as a colour."""

    PLAIN = auto()
    LEAD = auto()
    GOOD = auto()
    WARY = auto()
    BAD = auto()


class Field(Struct, frozen=True):
    """Holds a named figure on a card. If `gauge` is set, a bar shows `level` out of that."""

    name: str
    value: str
    wide: bool = False
    level: int = 0
    gauge: int = 0
    moment: int = 0  # a time in seconds since 1970, shown after the value as "in a minute"


def meter(name: str, level: int, full: int) -> Field:
    """Return a field that shows a number and a bar, as for health."""
    return Field(name, str(level), level=level, gauge=full)


class Button(Struct, frozen=True):
    """Offers an action on a card. `str(action)` becomes part of a Discord id, so it must fit in `MAX_ACTION`."""

    label: str
    action: Action
    enabled: bool = True
    tone: Tone = Tone.PLAIN
    emoji: str = ""  # decoration only: plain mode drops it
    detail: str = ""  # a second line, shown in a menu

    def translated(self) -> "Button":
        """Return the button in the reader's language. Use it for one whose text was marked with `N_` on import."""
        return Button(_(self.label), self.action, self.enabled, self.tone, self.emoji, _(self.detail))


class Menu(Struct, frozen=True):
    """Offers a list to pick one action from. It takes a whole row, and is left out if it has no options."""

    placeholder: str
    options: tuple[Button, ...]


Row = tuple[Button, ...] | Menu


class Prompt(Struct, frozen=True):
    """Describes a modal to type in. What is typed becomes the words of an action with this verb."""

    verb: str
    title: str
    label: str
    max_length: int


class Picture(Struct, frozen=True):
    """Holds an image file for a card, and a description for those who cannot see it."""

    extension: str  # png, jpg, gif or webp
    data: bytes
    alt_text: str


def buttons_in(rows: Iterable[Row]) -> list[Button]:
    """Return every button in these rows, and every option of a menu."""
    return [button for row in rows for button in (row.options if isinstance(row, Menu) else row)]


def button_rows(buttons: Iterable[Button], width: int = MAX_BUTTONS) -> tuple[tuple[Button, ...], ...]:
    """Return the buttons in rows of `width`."""
    every = tuple(buttons)
    return tuple(every[at : at + width] for at in range(0, len(every), width))
