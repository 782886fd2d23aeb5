"""The one place that wires games, features, storage and Discord together."""

import asyncio
import pkgutil
import time
from collections.abc import Awaitable, Callable, Iterable
from datetime import UTC, tzinfo
from functools import partial
from pkgutil import resolve_name

from discord.ext import commands

from bot.discord_ui.client import Client
from bot.discord_ui.outbox import DiscordOutbox
from bot.engine import AnyGame
from bot.features.daily import boards, hunt, post, reminders
from bot.features.leaderboard.boards import Leaderboard
from bot.features.library import manage as library
from bot.features.library.upload import Uploader
from bot.features.moderation.actions import Moderation
from bot.features.party import manage as party
from bot.features.party.scheduler import PartyScheduler
from bot.features.party.updates import Parties
from bot.features.play import feature as play
from bot.features.privacy import delete, retention
from bot.features.privacy.export import Exporter
from bot.features.profile import feature as profile
from bot.features.report import recording
from bot.features.settings import language, plain, server
from bot.games.registry import installed_games
from bot.host.catalog import Catalog
from bot.host.content_cache import ContentCache
from bot.host.host import FLOOD_BURST, FLOOD_RATE, Host
from bot.host.periodic import repeat
from bot.host.request import Services
from bot.storage.batching import WriteBatcher
from bot.storage.database import Database
from bot.storage.tables import changes
from bot.workers.pool import WorkerPool


class App:
    """The host with every game and feature. Discord and the terminal are its two front ends."""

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
    ) -> None:
        self.catalog = catalog = Catalog(games or installed_games())
        workers = workers or WorkerPool()
        contents = ContentCache(db, catalog, workers)
        self.services = Services(db, WriteBatcher(db, changes.apply), catalog, contents, workers, clock, zone)
        self.leaderboard = Leaderboard(catalog, boards.RANKINGS)
        self.parties = Parties(self.services)
        self.moderation = Moderation(self.leaderboard, self.parties)
        self.uploader, self.exporter = Uploader(), Exporter(clock)
        features = (
            play.feature(clock),
            party.feature(self.parties),
            self.leaderboard.feature,
            self.moderation.feature,
            self.uploader.feature,
            *(module.FEATURE for module in (hunt, library, profile, recording, server, plain, language)),
            delete.feature(self.parties),
        )
        self.host = Host(self.services, features, flood_burst, flood_rate)
        self.retention = retention.Retention(self.services)

    async def aclose(self) -> None:
        await self.host.aclose()


class Bot(Client):
    """The Discord client, with its cogs and its periodic jobs."""

    def __init__(self, app: App, shard_ids: list[int] | None = None, shard_count: int | None = None) -> None:
        super().__init__(app.host, shard_ids, shard_count)
        self.app, self.outbox = app, DiscordOutbox(self, app.services.workers)
        self.scheduler = PartyScheduler(app.parties, self.outbox)
        self._jobs: list[asyncio.Task[None]] = []

    async def setup_hook(self) -> None:
        await self.prepare_commands()
        await self.register_commands()
        services = self.app.services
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
