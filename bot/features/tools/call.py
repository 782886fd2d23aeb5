"""Defines what a tool is given, and what it may need to know of the kind of play that it is used in."""

from collections.abc import Awaitable, Callable

from msgspec import Struct

from bot.host.card import Outcome
from bot.host.request import Request
from bot.host.screen import Screen
from bot.host.session import GameSession


class Variant(Struct, frozen=True, kw_only=True):
    """Holds what differs, for the tools, between a solo game, a daily game, a shared game and a race."""

    footer: Callable[[GameSession], str]
    # It is called with "hint" or "cheat" before either is given. It may raise `Refused`, or return a question to ask.
    before_hint_or_cheat: Callable[["ToolCall", str], Awaitable[Screen | None]]
    keeps_map: bool = True  # a map that was opened stays on the player's later cards
    coaches_map: bool = True  # after a hint, the map also shows what the coach has worked out
    command_prefix: str = ""  # what to type before a hint's command, if it is not the usual slash command


class ToolCall(Struct, frozen=True):
    """Holds one use of a tool in one game."""

    request: Request
    session: GameSession
    variant: Variant
    words: str = ""  # those after the tool's verb
    by_button: bool = False

    @property
    def footer(self) -> str:
        return self.variant.footer(self.session)


# A tool plays no turn, so it works from a card of any age. It returns an `Outcome` for the game's card, or a screen.
Tool = Callable[[ToolCall], Awaitable[Outcome | Screen]]
