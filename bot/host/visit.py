"""One request from one person, with all that a handler needs to answer it."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, tzinfo

from msgspec import Struct

from bot.engine.action import Refused
from bot.engine.screen import Screen
from bot.host.crowd import RateLimit
from bot.host.shelf import Shelf
from bot.storage.batching import WriteBatcher
from bot.storage.database import Database
from bot.storage.tables.changes import Change
from bot.storage.tables.contexts import PlayerContext
from bot.storage.tables.guilds import GuildSettings


def _no_roles(role: int) -> bool:
    return False


def _lacks_nothing(channel: int) -> Sequence[str]:
    return ()


class Visitor(Struct, frozen=True, kw_only=True):
    id: int
    name: str
    request: int = 0  # the interaction's id, if there is one
    guild: int | None = None  # None outside a server that has the bot
    channel: int = 0
    parent_channel: int = 0  # of a thread
    manages: bool = False  # has Manage Server
    has_role: Callable[[int], bool] = _no_roles
    bot_lacks: Callable[[int], Sequence[str]] = _lacks_nothing  # the permissions to post in a channel here


@dataclass(slots=True, eq=False)
class Services:
    """What every visit shares."""

    db: Database
    changes: WriteBatcher[Change, bool]
    shelf: Shelf
    clock: Callable[[], float]
    zone: tzinfo  # whose calendar the daily hunt follows
    shares: RateLimit  # so that a doubled press posts a result once
    turns_played: int = 0  # by this process

    def count_turns(self, committed: Iterable[Change]) -> None:
        self.turns_played += sum(1 for change in committed if change.turn and change.turn.number)

    def today(self) -> date:
        return datetime.fromtimestamp(self.clock(), self.zone).date()


class Conflict(Exception):
    """Something changed since this visit read it. The host starts the visit again."""


class Visit(Struct, frozen=True):
    services: Services
    visitor: Visitor
    seat: PlayerContext

    @property
    def db(self) -> Database:
        return self.services.db

    @property
    def settings(self) -> GuildSettings:
        return self.seat.settings

    @property
    def now(self) -> int:
        return int(self.services.clock())

    @property
    def today(self) -> date:
        return self.services.today()

    @property
    def manages_maps(self) -> bool:
        role = self.settings.map_role
        return self.visitor.manages or (role is not None and self.visitor.has_role(role))

    def require_play_channel(self) -> None:
        allowed, visitor = self.settings.channels, self.visitor
        if allowed and visitor.channel not in allowed and visitor.parent_channel not in allowed:
            raise WrongChannel(allowed)

    async def commit(self, change: Change) -> None:
        """Return once the change is on disk."""
        if not await self.services.changes.submit(change):
            raise Conflict
        self.services.count_turns([change])


class WrongChannel(Refused):
    def __init__(self, allowed: tuple[int, ...]) -> None:
        super().__init__("Games are not played in this channel. Play in one of these, or in a direct message to me.")
        self.allowed = allowed


Handler = Callable[[Visit], Awaitable[Screen]]
Route = Callable[[Visit, str], Awaitable[Screen]]  # answers a menu's control, given its words
