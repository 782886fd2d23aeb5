"""Declares `/settings`, `/plain` and `/language`."""

import asyncio
from typing import Literal

import discord
from discord import app_commands

from bot.app import Bot, Cog
from bot.discord_ui.choices import Choices
from bot.features.preferences import language, plain
from bot.features.settings import server


class SettingsCog(Cog):
    @app_commands.command()
    @app_commands.default_permissions(manage_guild=True)
    @app_commands.allowed_installs(guilds=True, users=False)
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    async def settings(self, interaction: discord.Interaction) -> None:
        """Choose where and how this server plays, and set up a daily post."""
        await self.dispatcher.serve(interaction, server.show)

    @app_commands.command(name="plain")
    async def plain_mode(self, interaction: discord.Interaction, mode: Literal["on", "off"] = "on") -> None:
        """Get cards for a screen reader: no bars, emoji or pictures.

        Args:
            mode: On, unless you choose off.
        """
        await self.dispatcher.serve(interaction, lambda request: plain.choose(request, mode))

    @app_commands.command(name="language")
    @app_commands.rename(code="language")
    async def choose_language(self, interaction: discord.Interaction, code: str = "") -> None:
        """Choose the language that I use with you.

        Args:
            code: With auto, I follow your Discord.
        """
        await self.dispatcher.serve(interaction, lambda request: language.choose(request, code))

    @choose_language.autocomplete("code")
    async def suggest_language(self, interaction: discord.Interaction, typed: str) -> Choices:
        return await self.dispatcher.suggest(interaction, lambda _: asyncio.sleep(0, language.suggestions(typed)))


async def setup(bot: Bot) -> None:
    await bot.add_cog(SettingsCog(bot))
