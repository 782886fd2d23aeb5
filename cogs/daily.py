"""The daily hunt, and the leaderboards."""

import discord
from discord import app_commands

from bot.app import Bot, Cog
from bot.discord_ui.choices import offer


class DailyCog(Cog):
    async def cog_load(self) -> None:
        offer(self.leaderboard, board=list(self.app.leaderboard.rankings))

    @app_commands.command()
    async def daily(self, interaction: discord.Interaction) -> None:
        """Hunt in today's cave, the same for everyone. You have one attempt."""
        await self.dispatcher.type_line(interaction, "daily")

    @app_commands.command()
    async def leaderboard(self, interaction: discord.Interaction, board: str = "today") -> None:
        """See who leads in this server.

        Args:
            board: Today's hunt, unless you choose another.
        """
        await self.dispatcher.serve(interaction, lambda request: self.app.leaderboard.show(request, board))


async def setup(bot: Bot) -> None:
    await bot.add_cog(DailyCog(bot))
