"""Defines what features need of a front end, to send a message that nobody asked for."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Protocol

from bot.host.screen import Screen

SEND_INTERVAL = 0.1  # seconds between two of a kind: a fifth of the 50 requests a second that Discord allows a bot


class Undeliverable(Exception):
    """Signals that trying again will not help. Its message is `gone`, `lacks PERMISSION,…` or `refused CODE`."""


class Delayed(Exception):
    """Signals that Discord or the network has failed, and may soon work again."""


class EditResult(Enum):
    DONE = auto()
    FAILED = auto()  # for now
    DROPPED = auto()  # this edit cannot succeed, as in an archived thread, though a later one may
    REFUSED = auto()  # the message is gone or out of reach, and must not be tried again


class Outbox(Protocol):
    def serves(self, guild_id: int) -> bool:
        """Return whether the server is on this process's shards."""

    def reaches(self, guild_id: int) -> bool:
        """Return whether this process is connected to the server now."""

    def locale_of(self, guild_id: int) -> str:
        """Return the server's language on Discord."""

    async def post(self, guild_id: int, channel_id: int, screen: Screen, key: str) -> int:
        """Return the message's id, or raise `Undeliverable` or `Delayed`. Every try at one post has the same `key`."""

    async def tell(self, player_id: int, screen: Screen, key: str) -> None:
        """Send a direct message, or raise as `post` does."""

    async def edit(self, guild_id: int, channel_id: int, message_id: int, screen: Screen) -> EditResult:
        """Replace a message with a screen. One whose delivery is `CLEAR` only takes the message's controls away."""


def lacking(permissions: Sequence[str]) -> str | None:
    """Return the message of `Undeliverable` for a channel where the bot lacks these permissions, if it lacks any."""
    return f"lacks {','.join(permissions)}" if permissions else None
