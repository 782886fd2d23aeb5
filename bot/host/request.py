"""Describes one request from one person, and gives its handler all that it needs to answer."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import date, datetime, tzinfo
from typing import Any, TypeVar

from cachetools import LRUCache
from msgspec import Struct
from msgspec.structs import replace

from bot.content.cache import ContentCache
from bot.content.catalog import Catalog
from bot.content.maps import MapFinder
from bot.engine import Action, AnyGame, Refused, _
from bot.engine.languages import Language, find_language
from bot.host.screen import Screen, TurnRef
from bot.host.session import PendingTurn
from bot.storage import commit
from bot.storage.batching import Batcher, TransactionBatcher
from bot.storage.database import Database, Unavailable, Write
from bot.storage.tables import contexts, guilds, turns
from bot.storage.tables.guilds import GuildSettings
from bot.storage.tables.players import Player
from bot.timing.limits import Deadline, Rate, RateLimit
from bot.timing.zones import find_zone
from bot.workers.jobs import USUAL_LIMITS, Limits
from bot.workers.pool import WorkerPool

log = logging.getLogger(__name__)

T = TypeVar("T")

BEST_EFFORT_TIMEOUT = 3.0

Handler = Callable[["Request"], Awaitable[Screen]]
Route = Callable[["Request", str], Awaitable[Screen]]  # answers a menu's control, given the words of its action
TurnHook = Callable[["Request", PendingTurn], Awaitable[PendingTurn]]  # lets a feature add to every turn's commit


class Caller(Struct, frozen=True, kw_only=True):
    """Says who is asking, and from where. A front end fills it in."""

    id: int
    name: str
    request: int = 0  # the interaction's id, if there is one
    guild: int | None = None  # None outside a server that has the bot
    channel: int = 0
    parent_channel: int = 0  # of a thread
    locale: str = ""  # of their Discord, which a direct message does not give
    guild_locale: str = ""
    is_admin: bool = False  # has Manage Server
    has_role: Callable[[int], bool] = lambda role: False
    bot_lacks: Callable[[int], Sequence[str]] = lambda channel: ()  # the permissions to post in a channel here
    open_thread: Callable[[str], Awaitable[int]] | None = None  # makes one here with a name, or raises `Undeliverable`
    invite: str = ""  # a link that adds the bot, where the server has only its commands
    in_terminal: bool = False  # earlier cards stay in sight there, and long text needs no pages
    in_public: bool = False  # they pressed a message that others see
    from_chat: bool = False  # they wrote this in a server's channel, so nothing can be answered in private
    from_modal: bool = False  # they typed this into a modal, which may have been open for a while

    @property
    def owner(self) -> int:
        """Return the id under which this caller's jobs queue for a worker."""
        return self.guild or self.id


class Command(Struct, frozen=True):
    """Holds what a player sent, by slash command, by button or as a typed line."""

    action: Action  # of a line, only the usual reading: the game that gets it may read it differently
    line: str | None = None  # None for a button
    turn_ref: TurnRef | None = None  # the card that it came from. Without one it goes to the player's current game


class Conflict(Exception):
    """Signals that a row has changed since this request read it. The host runs the request again."""


class WrongChannel(Refused):
    """Signals that the server does not allow games in this channel."""

    def __init__(self, allowed: tuple[int, ...]) -> None:
        super().__init__(_("Games are not played in this channel. Play in one of these, or in a direct message to me."))
        self.allowed = allowed


class Services:
    """Holds what all requests share: the database, the games, the workers and the clock."""

    def __init__(
        self,
        db: Database,
        catalog: Catalog,
        workers: WorkerPool,
        clock: Callable[[], float],
        zone: tzinfo,
        turn_hooks: Sequence[TurnHook],
    ) -> None:
        self.db, self.catalog, self.workers, self.clock, self.turn_hooks = db, catalog, workers, clock, turn_hooks
        self.zone = zone  # whose midnight starts a day, where a server has not chosen its own
        self.contents = ContentCache(db, catalog, workers)
        self.recent_actions: LRUCache[tuple[int, int], tuple[Action, ...]] = LRUCache(2000)  # by player and save
        self.turns_played = 0  # by this process
        self._contexts = Batcher(db, contexts.find)
        self._commits = TransactionBatcher(db, commit.apply)
        self._rate_limits: dict[Rate, RateLimit] = {}

    async def new_request(
        self,
        caller: Caller,
        turn_ref: TurnRef | None = None,
        deadline: Deadline | None = None,
        held: AsyncExitStack | None = None,
    ) -> "Request":
        """Read the caller's player, server and save in one query, and return their request."""
        key = contexts.ContextKey(caller.id, caller.guild, turn_ref.save if turn_ref else None, caller.request)
        return Request(
            self, caller, await self._contexts.submit(key), deadline or Deadline(0), held or AsyncExitStack()
        )

    async def commit(self, *writes: Write) -> None:
        """Write all of these rows or none of them, and return once they are on disk.

        Commits that come together share one transaction. Raise `Conflict` if a row that they revise has changed.
        """
        if not await self._commits.submit(writes):
            raise Conflict
        self.turns_played += turns.count_played(writes)

    def allows(self, rate: Rate, key: Hashable) -> bool:
        """Count one use of a rate limit under this key, and return whether it is within the limit."""
        if rate not in self._rate_limits:
            self._rate_limits[rate] = RateLimit(rate.burst, 1 / rate.seconds_each, self.clock)
        return self._rate_limits[rate].allows(key)

    def zone_called(self, name: str) -> tzinfo:
        """Return the time zone with this name, or the bot's own if there is none."""
        return (name and find_zone(name)) or self.zone

    def today(self, zone_name: str = "") -> date:
        return datetime.fromtimestamp(self.clock(), self.zone_called(zone_name)).date()

    async def aclose(self) -> None:
        await self.workers.aclose()
        await self._contexts.close()
        await self._commits.close()


class Request(Struct, frozen=True):
    """Holds one caller's request, with their rows as they stood when it began."""

    services: Services
    caller: Caller
    context: contexts.PlayerContext
    deadline: Deadline  # one that was never entered does nothing
    held: AsyncExitStack  # the lock that keeps the caller's later requests waiting

    @property
    def db(self) -> Database:
        return self.services.db

    @property
    def catalog(self) -> Catalog:
        return self.services.catalog

    @property
    def maps(self) -> MapFinder:
        caller = self.caller
        return MapFinder(self.services.contents, caller.guild, caller.id, self.manages_maps, self.settings.default_maps)

    @property
    def settings(self) -> GuildSettings:
        return self.context.settings

    @property
    def now(self) -> int:
        return int(self.services.clock())

    @property
    def player(self) -> Player:
        return self.context.player

    @property
    def language(self) -> Language:
        """Return the language of what only the caller reads."""
        return find_language(self.player.language or self.caller.locale or self.player.discord_language)

    @property
    def shared_language(self) -> Language:
        """Return the language of what everyone in the channel reads."""
        locale = self.settings.language or self.caller.guild_locale
        return find_language(locale) if self.caller.guild else self.language

    @property
    def zone_name(self) -> str:
        return self.settings.time_zone if self.caller.guild else self.player.time_zone

    @property
    def today(self) -> date:
        return self.services.today(self.zone_name)

    @property
    def is_barred(self) -> bool:
        """Return whether an admin has barred the caller from all that this server shows in public."""
        return self.settings.bars(self.caller.guild, self.caller.id)

    @property
    def manages_maps(self) -> bool:
        role = self.settings.map_role
        return self.caller.is_admin or (role is not None and self.caller.has_role(role))

    def as_plain_member(self) -> "Request":
        """Return the request without the caller's permissions and roles, so that it sees no drafts or secrets."""
        return replace(self, caller=Caller(id=self.caller.id, name=self.caller.name, guild=self.caller.guild))

    def require_play_channel(self) -> None:
        """Raise `WrongChannel` unless the server allows games in the caller's channel."""
        allowed, caller = self.settings.channels, self.caller
        if allowed and caller.channel not in allowed and caller.parent_channel not in allowed:
            raise WrongChannel(allowed)

    def require_on(self, name: str) -> None:
        """Raise `Refused` if an admin has turned this game or feature off in the caller's server."""
        if name in self.settings.off:
            raise Refused(_("That is turned off in this server. An admin can turn it on in /settings."))

    def turned_on(self, games: list[AnyGame]) -> list[AnyGame]:
        """Return those of the games that are turned on here, or raise `Refused` if there are some and all are off."""
        found = [game for game in games if game.about.name not in self.settings.off]
        if games and not found:
            self.require_on(games[0].about.name)
        return found

    def require_admin(self) -> int:
        """Return the server's id, or raise `Refused` unless the caller has Manage Server there.

        Call it for every press too. The permission that Discord has for a command is only a default.
        """
        if self.caller.guild is None:
            raise Refused(_("That belongs to a server that has added the bot. Use it there."))
        if not self.caller.is_admin:
            raise Refused(_("That needs the Manage Server permission. Ask an admin of this server."))
        return self.caller.guild

    async def change_settings(self, change: Callable[[GuildSettings], GuildSettings]) -> GuildSettings:
        """Change the server's settings and return them, or raise `Refused` unless the caller has Manage Server."""
        guild_id = self.require_admin()
        async with self.db.transaction() as tx:
            return await guilds.change_settings(tx, guild_id, change)

    async def run(self, function: Callable[..., T], *args: Any, limits: Limits = USUAL_LIMITS) -> T:
        """Call a pure function in a worker. The time that it takes does not count toward the request's deadline."""
        with self.deadline.paused():
            return await self.services.workers.run(self.caller.owner, function, *args, limits=limits)

    @asynccontextmanager
    async def slow_work(self) -> AsyncIterator[None]:
        """Run a block that may take long and has a time limit of its own, such as a download.

        The request's deadline is paused, and the caller's later requests no longer wait for this one.
        """
        await self.held.aclose()
        with self.deadline.paused():
            yield

    @asynccontextmanager
    async def best_effort(self) -> AsyncIterator[None]:
        """Run a block whose reads the answer can go without, and give it up if the database is slow or away.

        Use it after a commit: from then on, nothing may make the host tell the player that their turn was not played.
        """
        self.deadline.lift()
        try:
            async with asyncio.timeout(BEST_EFFORT_TIMEOUT):
                yield
        except (Refused, Unavailable, TimeoutError) as fault:
            log.warning("A card goes without its map or its figures: %r", fault)
