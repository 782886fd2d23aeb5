"""Declares `/moderate`. It takes users and not members, so that someone who has left can be named by their id."""

from collections.abc import Awaitable, Callable

import discord
from discord import app_commands

from bot.app import Bot, Cog
from bot.discord_ui.choices import offer
from bot.engine import printable
from bot.host.request import Request
from bot.host.screen import Screen


class ModerationCog(Cog):
    moderate = app_commands.Group(
        name="moderate",
        description="Deal with a cheat or a nuisance. All of it can be undone.",
        default_permissions=discord.Permissions(manage_guild=True),
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=False, private_channel=False),
        allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
    )

    async def cog_load(self) -> None:
        offer(self.reset, board=self.app.leaderboard.keys)

    @moderate.command()
    async def strike(self, interaction: discord.Interaction, member: discord.User) -> None:
        """Take a member's daily result of today off this server's boards, or choose another result.

        Args:
            member: Whose result.
        """
        await self._about(interaction, self.app.moderation.strike, member)

    @moderate.command()
    async def bar(self, interaction: discord.Interaction, member: discord.User) -> None:
        """Keep a member off this server's boards, parties and public cards.

        Args:
            member: Who. For someone who has left, paste their id.
        """
        await self._about(interaction, self.app.moderation.bar, member)

    @moderate.command()
    async def unbar(self, interaction: discord.Interaction, member: discord.User) -> None:
        """Let a barred member back.

        Args:
            member: Who. For someone who has left, paste their id.
        """
        await self._about(interaction, self.app.moderation.unbar, member)

    @moderate.command()
    async def reset(self, interaction: discord.Interaction, board: str) -> None:
        """Start a board again from nothing.

        Args:
            board: Which board.
        """
        await self.dispatcher.serve(interaction, lambda request: self.app.moderation.ask_to_reset(request, board))

    @moderate.command(name="list")
    async def show_list(self, interaction: discord.Interaction) -> None:
        """See what is struck, reset or barred here, and undo it."""
        await self.dispatcher.serve(interaction, self.app.moderation.show_list)

    async def _about(
        self, interaction: discord.Interaction, act: Callable[[Request, int, str], Awaitable[Screen]], who: discord.User
    ) -> None:
        await self.dispatcher.serve(interaction, lambda request: act(request, who.id, printable(who.display_name)))


async def setup(bot: Bot) -> None:
    await bot.add_cog(ModerationCog(bot))
