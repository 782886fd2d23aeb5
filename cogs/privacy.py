"""A player's own data, and forgetting on time."""

import logging
import time

import discord
from discord import app_commands
from discord.ext import commands

from bot.host import export, privacy
from bot.host.crowd import RateLimit
from bot.host.host import DATABASE_FAULTS
from bot.host.retention import Retention
from cogs.base import Cog
from cogs.desk import Desk

log = logging.getLogger(__name__)

ROUND_SECONDS = 600


class Privacy(Cog):
    group = app_commands.Group(name="privacy", description="See or delete what is stored about you.")

    def __init__(self, bot: commands.AutoShardedBot, desk: Desk) -> None:
        super().__init__(bot, desk)
        self._exporter = export.Exporter(RateLimit(export.BURST, 1 / export.SECONDS_EACH, time.monotonic))
        self._retention = Retention(desk.host.services)

    async def cog_load(self) -> None:
        self.every(ROUND_SECONDS, self.forget_what_is_due)

    @group.command(name="export")
    async def export_data(self, interaction: discord.Interaction, part: app_commands.Range[int, 1, 999] = 1) -> None:
        """Get a file of all that is stored about you.

        Args:
            part: Only if you were told that there is more than one.
        """
        await self.desk.serve(interaction, lambda visit: self._exporter.export(visit, part), patience=export.PATIENCE)

    @group.command(name="delete")
    async def delete_data(self, interaction: discord.Interaction) -> None:
        """Delete all that is stored about you. It asks first."""
        await self.desk.serve(interaction, privacy.ask_to_delete)

    async def forget_what_is_due(self) -> None:
        await self._retention.review_servers({guild.id for guild in self.bot.guilds}, self._has_left)
        await self._retention.tidy()

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener("on_guild_remove")
    async def note_presence(self, guild: discord.Guild) -> None:
        try:
            await self._retention.note_presence(guild.id, present=self.bot.get_guild(guild.id) is not None)
        except DATABASE_FAULTS as fault:
            log.warning("Joining or leaving a server will be noted in the next round: %s", fault)

    def _has_left(self, guild_id: int) -> bool:
        """Only a shard that is ours and connected can tell. A server in an outage stays in the cache."""
        shard = self.bot.get_shard(self.shard_of(guild_id))
        return shard is not None and not shard.is_closed() and self.bot.get_guild(guild_id) is None
