"""Defines `Screen`, which holds all that a front end needs to draw a card or a menu."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import (
    MAX_BUTTONS,
    MAX_OPTIONS,
    N_,
    Action,
    Button,
    Chart,
    Field,
    Menu,
    Picture,
    Prompt,
    Row,
    Tone,
    _,
    button_rows,
)
from bot.engine.languages import Language

CONFIRMED = "confirm"  # the words of an action that was asked about
NO_PICTURE = N_("The map could not be drawn just now. Try again in a moment.")


class Picker(Struct, frozen=True):
    """Offers a list of the server's channels or roles. The ids picked become the words of an action with this verb."""

    kind: Literal["channels", "roles"]
    placeholder: str
    verb: str
    chosen: tuple[int, ...] = ()
    most: int = 1


class TurnRef(Struct, frozen=True):
    """Identifies the save and the turn that a screen's controls belong to."""

    save: int
    turn: int


class Link(Struct, frozen=True):
    """Names a web page to link to. Its address is always one that we built, and never a user's text."""

    label: str
    url: str


class Download(Struct, frozen=True):
    name: str
    content: bytes


class Delivery(Enum):
    """Says where a screen goes. A slash command has no message to replace, so it always gets a new one."""

    REPLACE = auto()  # the message that was pressed; a new one is private unless the screen is public
    REPLACE_PRIVATE = auto()  # the same, but a public message is left as it is
    PRIVATE = auto()  # a new message for the caller alone
    PUBLIC = auto()  # a new message for the channel
    CLEAR = auto()  # nowhere. The pressed message loses its controls, and another message will show the result


class SharedCard(Struct, frozen=True):
    """Says what a message that many people press is showing, so that one which is out of date can be found."""

    id: int
    revision: int


class Screen(Struct, frozen=True, kw_only=True):
    """Describes one answer as plain data. Every string is plain text, which the front end escapes."""

    title: str
    notice: str = ""  # why nothing happened, or what the host did
    happened: tuple[str, ...] = ()
    text: str = ""
    styled: bool = False  # `text` has the marks of `engine.styles`
    channels: tuple[int, ...] = ()  # to link to, after the text
    links: tuple[Link, ...] = ()  # after the text
    fields: tuple[Field, ...] = ()
    footer: str = ""
    tone: Tone = Tone.PLAIN
    rows: tuple[Row | Picker, ...] = ()
    turn_ref: TurnRef | None = None
    chart: Chart | None = None
    poster: bool = False  # draw all of the chart, however large
    pictures: tuple[Picture, ...] = ()
    download: Download | None = None
    prompt: Prompt | None = None
    delivery: Delivery = Delivery.REPLACE
    public: bool = False
    shared: SharedCard | None = None
    is_question: bool = False
    literal: bool | None = None  # on a game's card: whether the game now takes lines as they are typed
    language: Language | None = None  # of what a front end adds to it. None is English
    plain: bool = False  # for screen readers: no bars, emoji or pictures


NOTHING_TO_SHOW = Screen(title="", delivery=Delivery.CLEAR)


def menu_button() -> Button:
    return Button(_("Menu"), Action("menu.main"))


def invite_links(url: str) -> tuple[Link, ...]:
    """Return the link that adds the bot to a server, or none if the address is empty."""
    return (Link(_("Add the bot to this server"), url),) if url else ()


def notice(title: str, text: str, *buttons: Button, tone: Tone = Tone.WARY) -> Screen:
    """Return a private message, which leaves the pressed card as it was."""
    return Screen(title=title, text=text, rows=button_rows(buttons), tone=tone, delivery=Delivery.PRIVATE)


def question(title: str, text: str, confirm: Action, cancel: Action, turn_ref: TurnRef | None = None) -> Screen:
    """Return a screen that asks for Confirm or Cancel before something final."""
    buttons = Button(_("Confirm"), confirm, tone=Tone.BAD), Button(_("Cancel"), cancel)
    return Screen(title=title, text=text, tone=Tone.WARY, rows=(buttons,), turn_ref=turn_ref, is_question=True)


def prompt_screen(prompt: Prompt, reopen: Action, turn_ref: TurnRef | None = None) -> Screen:
    """Return a screen that opens a modal. Its text and its button are shown where a modal cannot open at once."""
    return Screen(
        title=prompt.title,
        text=_("Press the button to type."),
        rows=((Button(prompt.title, reopen, tone=Tone.LEAD),),),
        prompt=prompt,
        turn_ref=turn_ref,
        delivery=Delivery.PRIVATE,
    )


def tabs(choices: Sequence[tuple[str, Action]], current: int) -> Row:
    """Return one row for any number of choices: buttons, or else a menu with the page that holds `current`."""
    buttons = tuple(
        Button(label, action, tone=Tone.LEAD if index == current else Tone.PLAIN)
        for index, (label, action) in enumerate(choices)
    )
    if len(buttons) <= MAX_BUTTONS:
        return buttons
    if len(buttons) <= MAX_OPTIONS:
        return Menu(buttons[current].label, buttons)
    first = current - current % (MAX_OPTIONS - 1)
    after = first + MAX_OPTIONS - 1
    more = Button(_("More…"), buttons[after if after < len(buttons) else 0].action)
    return Menu(buttons[current].label, (*buttons[first:after], more))


def without_features(screen: Screen, off: frozenset[str]) -> Screen:
    """Return a screen without the buttons of features that are turned off, whose names begin their verbs."""

    def is_on(button: Button) -> bool:
        return not button.action.is_menu or button.action.verb.partition(".")[0] not in off

    rows = (tuple(filter(is_on, row)) if isinstance(row, tuple) else row for row in screen.rows)
    return replace(screen, rows=tuple(filter(None, rows)))
