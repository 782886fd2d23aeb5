"""Runs the baseline: discord.py alone, which answers everything with one constant card of eight buttons."""

import os
import re
from typing import Any

import discord
from discord import ui

DIRECTIONS = ("West", "North", "South", "East")


class AnyButton(ui.DynamicItem[ui.Button[Any]], template=r"\w+"):
    @classmethod
    async def from_custom_id(cls, interaction: discord.Interaction, item: Any, match: re.Match[str]) -> "AnyButton":
        return cls(item)

    async def callback(self, interaction: discord.Interaction) -> None:
        await interaction.response.edit_message(**constant_card())


def constant_card() -> dict[str, Any]:
    embed, view = discord.Embed(title="Hall", description="Nothing happens here. " * 13), ui.View(timeout=None)
    for name in ("Exits", "Location"):
        embed.add_field(name=name, value="North, East, South, West")
    for label in (*DIRECTIONS, "Map", "Log", "Stats", "Quit"):
        view.add_item(AnyButton(ui.Button(label=label, custom_id=label)))
    return {"embed": embed, "view": view}


def main() -> None:
    client = discord.Client(intents=discord.Intents(guilds=True), max_messages=None)
    client.add_dynamic_items(AnyButton)

    @client.event
    async def on_interaction(interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.application_command:
            await interaction.response.send_message(**constant_card())

    client.run(os.environ["DISCORD_TOKEN"])


if __name__ == "__main__":
    main()
