"""Defines badges, which a profile keeps for things worth doing.

A game with a hint, a cheat or a chosen seed earns none.
"""

from collections.abc import Callable
from typing import Any

from msgspec import Struct


class Finish(Struct, frozen=True, kw_only=True):
    """Describes how a game ended or was quit, for a badge's test."""

    mode: str
    won: bool
    score: int
    turns: int
    par: int | None = None
    lucky: bool = False  # won with a step that was not proven safe
    wins: int = 0  # the player's unaided wins in this mode, with this one
    bundled_map: str = ""  # empty on any other map, or where an old result does not say
    state: Any = None  # None for an old result whose save is gone


class Badge(Struct, frozen=True, kw_only=True):
    """Describes a badge, which is earned when either of its two tests holds.

    Its key is stored, so it must never change. Start the key with the game's name, as in `wumpus.first_win`.
    """

    key: str
    title: str
    description: str  # what to do
    finish: Callable[[Finish], object] | None = None
    event: Callable[[Any], object] | None = None  # of each event of every turn, so it must be quick
