"""What every cog is given, and its chores."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence

from discord import app_commands
from discord.ext import commands

from bot.host.host import DATABASE_FAULTS
from cogs.desk import Choices, Desk

log = logging.getLogger(__name__)


class Cog(commands.Cog):
    def __init__(self, bot: commands.AutoShardedBot, desk: Desk) -> None:
        self.bot, self.desk = bot, desk
        self._chores: list[asyncio.Task[None]] = []

    def every(self, seconds: float, chore: Callable[[], Awaitable[object]]) -> None:
        """Call from `cog_load`. The chore runs when the bot is ready and after each pause, whatever it raises."""
        self._chores.append(asyncio.create_task(self._repeat(seconds, chore)))

    def shard_of(self, guild_id: int) -> int:
        return (guild_id >> 22) % (self.bot.shard_count or 1)

    async def cog_unload(self) -> None:
        for chore in self._chores:
            chore.cancel()

    async def _repeat(self, seconds: float, chore: Callable[[], Awaitable[object]]) -> None:
        await self.bot.wait_until_ready()
        while self.bot.get_cog(self.qualified_name) is self:  # a cancelled commit raises `CommitUnknown` instead
            try:
                await chore()
            except DATABASE_FAULTS as fault:
                log.warning("A chore is put off, because the database did not answer: %s", fault)
            except Exception:
                log.exception("A chore failed")
            await asyncio.sleep(seconds)


def choices(names: Sequence[str]) -> Choices:
    return [app_commands.Choice(name=name, value=name) for name in names]
