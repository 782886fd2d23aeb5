"""The commands of a quest."""

import discord
from discord import app_commands

from bot.host import suggestions
from cogs.base import Cog
from cogs.desk import Choices


class Quest(Cog):
    @app_commands.command()
    async def inventory(self, interaction: discord.Interaction) -> None:
        """See what you carry."""
        await self.desk.type_line(interaction, "inventory")

    @app_commands.command()
    async def take(self, interaction: discord.Interaction, item: str) -> None:
        """Pick something up.

        Args:
            item: Part of its name will do.
        """
        await self.desk.type_line(interaction, f"take {item}")

    @take.autocomplete("item")
    async def suggest_item_here(self, interaction: discord.Interaction, typed: str) -> Choices:
        return await self.desk.suggest(interaction, lambda visit: suggestions.words_for(visit, "take", typed))

    @app_commands.command()
    async def use(self, interaction: discord.Interaction, item: str, on: str | None = None) -> None:
        """Use something, by itself or on something else.

        Args:
            item: Part of its name will do.
            on: What to use it on.
        """
        await self.desk.type_line(interaction, f"use {item} on {on}" if on else f"use {item}")

    @use.autocomplete("item")
    async def suggest_item_carried(self, interaction: discord.Interaction, typed: str) -> Choices:
        return await self.desk.suggest(interaction, lambda visit: suggestions.items_to_use(visit, typed))

    @use.autocomplete("on")
    async def suggest_target(self, interaction: discord.Interaction, typed: str) -> Choices:
        item = interaction.namespace.item or ""
        return await self.desk.suggest(interaction, lambda visit: suggestions.things_to_use_on(visit, item, typed))
