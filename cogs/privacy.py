"""Declares `/privacy`, and notes which servers use the bot."""

import logging
from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from bot.app import Bot, Cog
from bot.discord_ui.dispatcher import has_only_commands
from bot.features.privacy import delete, export
from bot.storage.database import DATABASE_FAULTS

log = logging.getLogger(__name__)


class PrivacyCog(Cog):
    group = app_commands.Group(name="privacy", description="See or delete what is stored about you.")

    @group.command(name="export")
    async def export_data(self, interaction: discord.Interaction, part: app_commands.Range[int, 1, 999] = 1) -> None:
        """Get a file of all that is stored about you.

        Args:
            part: Only if you were told that there is more than one.
        """
        await self.dispatcher.serve(interaction, lambda request: export.export(request, part), timeout=export.TIMEOUT)

    @group.command(name="delete")
    async def delete_data(self, interaction: discord.Interaction) -> None:
        """Delete all that is stored about you. It asks first."""
        await self.dispatcher.serve(interaction, delete.ask_to_delete)

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener("on_guild_remove")
    async def note_presence(self, guild: discord.Guild) -> None:
        try:
            await self.app.retention.note_presence(guild.id, present=self.bot.get_guild(guild.id) is not None)
        except DATABASE_FAULTS as fault:
            log.warning("Joining or leaving a server will be noted later: %s", fault)

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Note each use by a server that has only the commands, since Discord never says when it removes them."""
        if interaction.guild_id and has_only_commands(interaction):
            with suppress(*DATABASE_FAULTS):  # its next command is noted instead
                await self.app.retention.note_use(interaction.guild_id)


async def setup(bot: Bot) -> None:
    await bot.add_cog(PrivacyCog(bot))
