"""Declares `/inventory`, `/take` and `/use`."""

import discord
from discord import app_commands

from bot.app import Bot, Cog
from bot.discord_ui.choices import Choices
from bot.features.play import suggestions
from bot.host.request import Request
from bot.host.suggestions import Suggestion, among


class QuestCog(Cog):
    @app_commands.command()
    async def inventory(self, interaction: discord.Interaction) -> None:
        """See what you carry."""
        await self.dispatcher.run_command(interaction, "inventory")

    @app_commands.command()
    async def take(self, interaction: discord.Interaction, item: str) -> None:
        """Pick something up.

        Args:
            item: Part of its name will do.
        """
        await self.dispatcher.run_command(interaction, "take", item)

    @take.autocomplete("item")
    async def suggest_item_here(self, interaction: discord.Interaction, typed: str) -> Choices:
        return await self.dispatcher.suggest(interaction, lambda request: suggestions.words_for(request, "take", typed))

    @app_commands.command()
    async def use(self, interaction: discord.Interaction, item: str, on: str | None = None) -> None:
        """Use something, by itself or on something else.

        Args:
            item: Part of its name will do.
            on: What to use it on.
        """
        await self.dispatcher.run_command(interaction, "use", f"{item} on {on}" if on else item)

    @use.autocomplete("item")
    async def suggest_item_carried(self, interaction: discord.Interaction, typed: str) -> Choices:
        return await self.dispatcher.suggest(interaction, lambda request: _items(request, typed))

    @use.autocomplete("on")
    async def suggest_target(self, interaction: discord.Interaction, typed: str) -> Choices:
        item = interaction.namespace.item or ""
        return await self.dispatcher.suggest(interaction, lambda request: _targets(request, item, typed))


async def _items(request: Request, typed: str) -> list[Suggestion]:
    return among((item for item, _ in await _uses(request)), typed)


async def _targets(request: Request, item: str, typed: str) -> list[Suggestion]:
    return among((on for used, on in await _uses(request) if item.casefold() in used.casefold()), typed)


async def _uses(request: Request) -> list[tuple[str, str]]:
    """Return each item that can be used now, with the thing that it can be used on."""
    return [option.action.words.partition(" on ")[::2] for option in await suggestions.options(request, "use")]


async def setup(bot: Bot) -> None:
    await bot.add_cog(QuestCog(bot))
