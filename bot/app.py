"""Wires games, features, storage and Discord together. No other file does."""

import asyncio
import pkgutil
import time
from collections.abc import Awaitable, Callable, Iterable
from datetime import UTC, tzinfo
from functools import partial
from pkgutil import resolve_name

from discord.ext import commands

from bot.content.catalog import Catalog
from bot.discord_ui.client import Client
from bot.discord_ui.outbox import DiscordOutbox
from bot.engine import AnyGame
from bot.features.daily import boards, entering, post, reminders
from bot.features.leaderboard.boards import Leaderboard
from bot.features.library import manage as library
from bot.features.library.upload import Uploader
from bot.features.moderation.actions import Moderation
from bot.features.party import evening, shared
from bot.features.party import manage as party
from bot.features.party.scheduler import PartyScheduler
from bot.features.party.state import Typing
from bot.features.party.tables.parties import Mode
from bot.features.party.updates import Parties
from bot.features.preferences import language, plain
from bot.features.privacy import delete, retention
from bot.features.profile import awards, page, record
from bot.features.race import rules as race_rules
from bot.features.race.start import play_on
from bot.features.report import recording
from bot.features.routing import Router
from bot.features.settings import server
from bot.features.stories import shelf
from bot.features.stories.adding import StoryAdder
from bot.features.stories.search import StorySearch
from bot.features.stories.sites import Sites
from bot.games.registry import installed_games
from bot.host.host import FLOOD_BURST, FLOOD_RATE, Host
from bot.host.request import Route, Services
from bot.storage.database import Database
from bot.timing.periodic import repeat
from bot.workers.pool import WorkerPool

# Each is called for every opening, turn and quit, in this order, and may add rows to its commit.
TURN_HOOKS = (
    entering.refresh_posts,
    awards.award_in_play,
    record.store_result,
    recording.record_turn,
    language.note_discord_language,
)


class App:
    """Builds the host with every game and feature. Discord and the terminal are its two front ends."""

    def __init__(
        self,
        db: Database,
        *,
        games: Iterable[AnyGame] | None = None,
        zone: tzinfo = UTC,
        flood_burst: int = FLOOD_BURST,
        flood_rate: float = FLOOD_RATE,
        clock: Callable[[], float] = time.time,
        workers: WorkerPool | None = None,
        sites: Sites | None = None,
    ) -> None:
        self.catalog = Catalog(games or installed_games())
        self.services = Services(db, self.catalog, workers or WorkerPool(), clock, zone, TURN_HOOKS)
        self.leaderboard = Leaderboard(self.catalog, boards.RANKINGS)
        self.parties = Parties(self.services, dict.fromkeys(Mode, shared.RULES) | {Mode.RACE: race_rules.RULES})
        self.moderation = Moderation(self.leaderboard, self.parties)
        self.uploader, self.retention = Uploader(), retention.Retention(self.services)
        sites = sites or Sites()
        self.story_adder = StoryAdder(sites, self.uploader)
        self.stories = StorySearch(sites, self.story_adder)
        routes: dict[str, Route] = {
            **entering.ROUTES,
            **library.ROUTES,
            **page.ROUTES,
            **server.ROUTES,
            **plain.ROUTES,
            **language.ROUTES,
            **party.routes(self.parties),
            **evening.routes(self.parties),
            **self.leaderboard.routes,
            **self.moderation.routes,
            **self.uploader.routes,
            **self.stories.routes,
            "stories.together": partial(shelf.play_together, self.parties),
            "party.next": partial(party.by_id, self.parties, play_on),
            "privacy.delete": partial(delete.delete, self.parties),
            "privacy.keep": delete.keep,
        }
        self.router = Router(routes, self.parties)
        self.host = Host(self.services, self.router.answer, flood_burst, flood_rate)

    async def aclose(self) -> None:
        await self.services.aclose()


class Bot(Client):
    """Runs the Discord client, with its cogs and its periodic jobs."""

    def __init__(self, app: App, shard_ids: list[int] | None = None, shard_count: int | None = None) -> None:
        super().__init__(app.host, shard_ids, shard_count)
        self.app, self.outbox = app, DiscordOutbox(self, app.services.workers)
        self.scheduler = PartyScheduler(app.parties, self.outbox)
        self._jobs: list[asyncio.Task[None]] = []

    async def setup_hook(self) -> None:
        await self.prepare_commands()
        await self.register_commands()
        services = self.app.services
        self.app.parties.typing = Typing(self.user.name if self.user else "", self.follow_message_content_switch())
        self.every(0, self.scheduler.run)
        self.every(post.CHECK_INTERVAL, partial(post.post_all, services, self.outbox))
        self.every(post.EDIT_INTERVAL, partial(post.edit_all, services, self.outbox))
        self.every(reminders.CHECK_INTERVAL, partial(reminders.send_all, services, self.outbox))
        self.every(retention.INTERVAL, self.prune)
        self.every(retention.INTERVAL, partial(library.update_suits, services))

    async def prepare_commands(self) -> None:
        await self.load_cogs()
        self.follow_install_settings()

    async def load_cogs(self) -> None:
        for module in pkgutil.iter_modules(resolve_name("cogs").__path__):
            await self.load_extension(f"cogs.{module.name}")

    def every(self, seconds: float, job: Callable[[], Awaitable[object]]) -> None:
        """Repeat a job from when the bot is ready until it closes."""

        async def when_ready() -> None:
            await self.wait_until_ready()
            await repeat(seconds, job)

        self._jobs.append(asyncio.create_task(when_ready()))

    async def prune(self) -> None:
        await self.app.retention.sync_servers({guild.id for guild in self.guilds}, self.outbox.has_left)
        await self.app.retention.prune()

    async def close(self) -> None:
        for job in self._jobs:
            job.cancel()
        await self.scheduler.aclose()
        await super().close()


class Cog(commands.Cog):
    def __init__(self, bot: Bot) -> None:
        self.bot, self.app, self.dispatcher = bot, bot.app, bot.dispatcher
