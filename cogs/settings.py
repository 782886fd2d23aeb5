"""A server's settings and its daily post, and a player's plain mode."""

import discord
from discord import app_commands

from bot.host import daily_post, plain, server_settings
from cogs.base import Cog, choices
from cogs.courier import DiscordCourier

POST_CHECK_SECONDS = 30


class Settings(Cog):
    async def cog_load(self) -> None:
        self.every(POST_CHECK_SECONDS, self.post_daily)

    async def post_daily(self) -> None:
        await daily_post.post_all(self.desk.host.services, DiscordCourier(self.bot))

    @app_commands.command()
    @app_commands.default_permissions(manage_guild=True)
    @app_commands.allowed_installs(guilds=True, users=False)
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    async def settings(self, interaction: discord.Interaction) -> None:
        """Choose where and how this server plays, and set up a daily post."""
        await self.desk.serve(interaction, server_settings.show)

    @app_commands.command(name="plain")
    @app_commands.choices(mode=choices(("on", "off")))
    async def plain_mode(self, interaction: discord.Interaction, mode: str = "on") -> None:
        """Get cards for a screen reader: no bars, emoji or pictures.

        Args:
            mode: On, unless you choose off.
        """
        await self.desk.serve(interaction, lambda visit: plain.choose(visit, mode))
