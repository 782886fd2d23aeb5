"""The commands of Hunt the Wumpus."""

import discord
from discord import app_commands

from bot.host import leaderboard, suggestions
from cogs.base import Cog, choices
from cogs.desk import Choices


class Wumpus(Cog):
    @app_commands.command()
    async def shoot(self, interaction: discord.Interaction, cave: str) -> None:
        """Shoot an arrow into the next cave.

        Args:
            cave: Its number, or the direction of its tunnel.
        """
        await self.desk.type_line(interaction, f"shoot {cave}")

    @shoot.autocomplete("cave")
    async def suggest_cave(self, interaction: discord.Interaction, typed: str) -> Choices:
        return await self.desk.suggest(interaction, lambda visit: suggestions.words_for(visit, "shoot", typed))

    @app_commands.command()
    async def review(self, interaction: discord.Interaction) -> None:
        """Go over a finished hunt with the coach."""
        await self.desk.type_line(interaction, "review")

    @app_commands.command()
    async def daily(self, interaction: discord.Interaction) -> None:
        """Hunt in today's cave, the same for everyone. You have one attempt."""
        await self.desk.type_line(interaction, "daily")

    @app_commands.command()
    @app_commands.choices(board=choices(list(leaderboard.BOARDS)))
    async def leaderboard(self, interaction: discord.Interaction, board: str = "today") -> None:
        """See who leads in this server.

        Args:
            board: Today's hunt, unless you choose another.
        """
        await self.desk.serve(interaction, lambda visit: leaderboard.show(visit, board))
