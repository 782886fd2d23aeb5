"""Declares `/shoot` and `/review`."""

import discord
from discord import app_commands

from bot.app import Bot, Cog
from bot.discord_ui.choices import Choices
from bot.features.play import suggestions


class WumpusCog(Cog):
    @app_commands.command()
    async def shoot(self, interaction: discord.Interaction, cave: str) -> None:
        """Shoot an arrow into the next cave.

        Args:
            cave: Its number, or the direction of its tunnel.
        """
        await self.dispatcher.run_command(interaction, "shoot", cave)

    @shoot.autocomplete("cave")
    async def suggest_cave(self, interaction: discord.Interaction, typed: str) -> Choices:
        return await self.dispatcher.suggest(
            interaction, lambda request: suggestions.words_for(request, "shoot", typed)
        )

    @app_commands.command()
    async def review(self, interaction: discord.Interaction) -> None:
        """Go over a finished hunt with the coach."""
        await self.dispatcher.run_command(interaction, "review")


async def setup(bot: Bot) -> None:
    await bot.add_cog(WumpusCog(bot))
