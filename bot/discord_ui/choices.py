"""Gives the options of slash commands their choices and suggestions."""

from collections.abc import Sequence
from typing import Any

import discord
from discord import app_commands

from bot.discord_ui.render.text import one_line
from bot.engine import MAX_OPTIONS, length
from bot.host.suggestions import Suggestion, among

MAX_CHOICE = 100

Choices = list[app_commands.Choice[str]]


def as_choices(found: Sequence[Suggestion]) -> Choices:
    return [
        app_commands.Choice(name=one_line(each.label, MAX_CHOICE), value=each.value)
        for each in found
        if length(each.value) <= MAX_CHOICE
    ]


def offer(command: app_commands.Command[Any, ..., None], **values: Sequence[str]) -> None:
    """Give options their values, which depend on the games installed. Past Discord's 25, they are suggested."""
    for option, names in values.items():
        if len(names) <= MAX_OPTIONS:
            choices = [app_commands.Choice(name=app_commands.locale_str(name), value=name) for name in names]
            app_commands.choices(**{option: choices})(command)
        else:
            _suggest(command, option, names)


def _suggest(command: app_commands.Command[Any, ..., None], option: str, names: Sequence[str]) -> None:
    @command.autocomplete(option)
    async def suggest(interaction: discord.Interaction, typed: str) -> Choices:
        return as_choices(among(names, typed))
