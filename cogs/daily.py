"""Declares `/daily`, `/leaderboard` and `/profile`."""

from typing import Literal

import discord
from discord import app_commands

from bot.app import Bot, Cog
from bot.discord_ui.choices import Choices, offer
from bot.engine import printable
from bot.features.daily import entering
from bot.features.profile import page


class DailyCog(Cog):
    async def cog_load(self) -> None:
        offer(self.leaderboard, board=self.app.leaderboard.keys)

    @app_commands.command()
    async def daily(
        self, interaction: discord.Interaction, day: str = "", game: Literal["wumpus", "pvz"] = "wumpus"
    ) -> None:
        """Play today's hunt or siege, the same for everyone. You have one attempt.

        Args:
            day: A past date, as in 2027-01-31, to play unranked.
            game: The hunt, unless you choose the siege.
        """
        await self.dispatcher.serve(interaction, lambda request: entering.play(request, day, game))

    @daily.autocomplete("day")
    async def suggest_day(self, interaction: discord.Interaction, typed: str) -> Choices:
        return await self.dispatcher.suggest(interaction, lambda request: entering.suggest_days(request, typed))

    @app_commands.command()
    async def leaderboard(
        self,
        interaction: discord.Interaction,
        board: str | None = None,
        period: Literal["month", "all"] = "all",
        public: bool = False,
    ) -> None:
        """See who leads in this server.

        Args:
            board: Today's hunt, unless you choose another.
            period: This month's season, or all time, which is the default.
            public: Post it for the channel. For admins.
        """
        show = self.app.leaderboard.post if public else self.app.leaderboard.show
        await self.dispatcher.serve(interaction, lambda request: show(request, board, period))

    @app_commands.command()
    async def profile(self, interaction: discord.Interaction, member: discord.User | None = None) -> None:
        """See a record over all games, with bests and badges.

        Args:
            member: Whose. Leave it out for your own.
        """
        who = member or interaction.user
        await self.dispatcher.serve(
            interaction, lambda request: page.show(request, who.id, printable(who.display_name))
        )


async def setup(bot: Bot) -> None:
    await bot.add_cog(DailyCog(bot))
