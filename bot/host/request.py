"""One request from one person, with all that a handler needs to answer it."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, tzinfo
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import N_, Refused, _
from bot.engine.languages import Language, find_language
from bot.host.catalog import Catalog
from bot.host.content_cache import ContentCache
from bot.host.limits import Deadline
from bot.host.screen import Screen
from bot.host.zones import find_zone
from bot.storage.batching import WriteBatcher
from bot.storage.database import Database
from bot.storage.tables.changes import Change
from bot.storage.tables.contexts import PlayerContext
from bot.storage.tables.guilds import GuildSettings
from bot.storage.tables.players import Player
from bot.storage.tables.saves import Save
from bot.workers.jobs import USUAL_LIMITS, Limits
from bot.workers.pool import WorkerPool

if TYPE_CHECKING:
    from bot.host.controller import ControllerFactory, EndingHook
    from bot.host.turn import TurnHook

T = TypeVar("T")

BARRED = N_("An admin has barred you from this server’s boards, parties and public cards.")


class Caller(Struct, frozen=True, kw_only=True):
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
    invite: str = ""  # a link that adds the bot, where the server has only its commands
    scrolls: bool = False  # their front end needs no pages
    in_public: bool = False  # they pressed a message that others see
    from_modal: bool = False  # they typed this into a modal, which may have been open for a while

    @property
    def owner(self) -> int:
        """The id under which this caller's jobs queue for a worker."""
        return self.guild or self.id


@dataclass(slots=True, eq=False)
class Services:
    """What every request shares."""

    db: Database
    changes: WriteBatcher[Change, bool]
    catalog: Catalog
    contents: ContentCache
    workers: WorkerPool
    clock: Callable[[], float]
    zone: tzinfo  # whose midnight starts a day, where a server has not chosen its own
    controllers: list["ControllerFactory"] = field(default_factory=list)
    turn_hooks: list["TurnHook"] = field(default_factory=list)
    ending_hooks: list["EndingHook"] = field(default_factory=list)
    save_finders: list["SaveFinder"] = field(default_factory=list)
    turns_played: int = 0  # by this process

    def count_turns(self, committed: Iterable[Change]) -> None:
        self.turns_played += sum(1 for change in committed if change.turn and change.turn.number)

    def zone_called(self, name: str) -> tzinfo:
        return (name and find_zone(name)) or self.zone

    def today(self, zone_name: str = "") -> date:
        return datetime.fromtimestamp(self.clock(), self.zone_called(zone_name)).date()


class Conflict(Exception):
    """Something changed since this request read it. The host runs the request again."""


class WrongChannel(Refused):
    def __init__(self, allowed: tuple[int, ...]) -> None:
        super().__init__(_("Games are not played in this channel. Play in one of these, or in a direct message to me."))
        self.allowed = allowed


class Request(Struct, frozen=True):
    services: Services
    caller: Caller
    context: PlayerContext
    deadline: Deadline = Deadline(0)  # one that was never entered does nothing

    @property
    def db(self) -> Database:
        return self.services.db

    @property
    def catalog(self) -> Catalog:
        return self.services.catalog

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
        return find_language(self.player.language or self.caller.locale or self.player.discord_language)

    @property
    def shared_language(self) -> Language:
        """Of what everyone in the channel reads."""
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
        """From this server's boards, parties and public cards."""
        return self.settings.bars(self.caller.guild, self.caller.id)

    @property
    def manages_maps(self) -> bool:
        role = self.settings.map_role
        return self.caller.is_admin or (role is not None and self.caller.has_role(role))

    def as_plain_member(self) -> "Request":
        """With no permissions or roles, and so with no sight of drafts and secrets."""
        return replace(self, caller=Caller(id=self.caller.id, name=self.caller.name, guild=self.caller.guild))

    def require_play_channel(self) -> None:
        allowed, caller = self.settings.channels, self.caller
        if allowed and caller.channel not in allowed and caller.parent_channel not in allowed:
            raise WrongChannel(allowed)

    def require_admin(self) -> int:
        """The server. Checked on every press too, since Discord's own permission for a command is only a default."""
        if self.caller.guild is None:
            raise Refused(_("That belongs to a server that has added the bot. Use it there."))
        if not self.caller.is_admin:
            raise Refused(_("That needs the Manage Server permission. Ask an admin of this server."))
        return self.caller.guild

    async def commanded_save(self, verb: str = "") -> Save | None:
        """The game that a command with this verb goes to."""
        for find in self.services.save_finders:
            if save := await find(self, verb):
                return save
        return self.context.save()

    async def run(self, function: Callable[..., T], *args: Any, limits: Limits = USUAL_LIMITS) -> T:
        """Call a pure function in a worker, on the caller's account."""
        with self.deadline.paused():
            return await self.services.workers.run(self.caller.owner, function, *args, limits=limits)

    async def commit(self, change: Change) -> None:
        """Return once the change is on disk."""
        if not await self.services.changes.submit(change):
            raise Conflict
        self.services.count_turns([change])


Handler = Callable[[Request], Awaitable[Screen]]
Route = Callable[[Request, str], Awaitable[Screen]]  # answers a menu's control, given its words
SaveFinder = Callable[[Request, str], Awaitable[Save | None]]  # where a verb goes, if not to the current solo game
