"""Defines a story between two turns: the machine's snapshot and all that its card needs, so showing it runs nothing."""

from typing import Literal

from msgspec import Struct

from bot.engine import Event

Asks = Literal["command", "line", "key", "menu", "choice", "event", "nothing"]  # a `command` follows the prompt `>`


class Thing(Struct, frozen=True):
    name: str  # as the story calls it, and as its parser takes it
    is_carried: bool = False


class Survey(Struct, frozen=True):
    """Holds what is in reach, and the commands that could be tried. `{}` in a command stands for a thing."""

    things: tuple[Thing, ...] = ()
    commands: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()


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
    saves: dict[int, str] = {}  # just after a save or a restore: the turn, the place and any name of each
    saves_full: bool = False  # a save was just refused, and there is still no room for one
    words: str = ""  # those seen that the story knows, the latest first
    words_here: int = 0  # how many of those have been seen since the player came to this place
    atlas: bytes = b""  # see `places`
    answers: tuple[str, ...] = ()  # those that the story offers, for as long as it asks what to do after an ending
    spellings: dict[str, str] = {}  # the story's word for each usual command that it lacks, or "" if it has none
    learned: tuple[str, ...] = ()  # commands that were typed or taught, as in `Survey`, the latest first
    topics: tuple[str, ...] = ()  # likewise
    last_line: str = ""  # for `again`, in a story that lacks it
    seed: str = ""  # of the dice that it began with
    outcome: str = ""  # `won`, `lost` or `ended`, if the story has just said so
    ending_name: str = ""  # and what it called that ending
    survey: Survey | None = None  # never stored

    @property
    def takes_line(self) -> bool:
        return self.asks in ("command", "line")

    @property
    def takes_key(self) -> bool:
        return self.asks in ("key", "menu")

    @property
    def takes_command(self) -> bool:
        """Return whether the story is at its usual prompt, where any command can be given."""
        return self.asks == "command" and not self.answers

    def spelled(self, command: str) -> str:
        """Return the story's own word for a usual command such as `north` or `look`, or "" if it has none."""
        return self.spellings.get(command, command)


class Pressed(Event, frozen=True):
    """Records what a button gave the story. A typed line is no event, so that it can be deleted with its writer."""

    text: str


class Printed(Event, frozen=True):
    text: str


class Chose(Event, frozen=True):
    """Records an Ink choice, and the last words before it."""

    passage: str
    choice: str


class NotUnderstood(Event, frozen=True):
    """Records that a parser did not understand the line that was typed."""


class ReachedEnding(Event, frozen=True):
    """Records that the story came to one of its endings, after which it may offer to go on."""


class SaveRefused(Event, frozen=True):
    """Records that there was no room for a save."""


class Saved(Event, frozen=True):
    """Records a save that the story itself knew nothing of."""


class WalkStopped(Event, frozen=True):
    """Records that a walk to a known room ended short of it."""


class SaveDeleted(Event, frozen=True):
    number: int


StoryEvent = Pressed | Printed | Chose | NotUnderstood | ReachedEnding | SaveRefused | SaveDeleted | Saved | WalkStopped
