"""Declares `/attack` and `/rest`."""

from typing import Literal

import discord
from discord import app_commands

from bot.app import Bot, Cog


class PvzCog(Cog):
    @app_commands.command()
    async def attack(self, interaction: discord.Interaction, kind: Literal["normal", "special"] = "normal") -> None:
        """Fight one round.

        Args:
            kind: A special attack hits harder, and you have few.
        """
        await self.dispatcher.run_command(interaction, "attack", kind)

    @app_commands.command()
    async def rest(self, interaction: discord.Interaction) -> None:
        """Regain health and special attacks in a peaceful room."""
        await self.dispatcher.run_command(interaction, "rest")


async def setup(bot: Bot) -> None:
    await bot.add_cog(PvzCog(bot))
