"""The whole bot in a Discord server that simcord mocks."""

import asyncio
import contextvars
from contextlib import asynccontextmanager
from unittest.mock import patch

import discord
import simcord

from bot.app import Bot


@asynccontextmanager
async def serving(harness):
    """simcord must end in the task where it began, and a fixture's two halves run in two, so it gets its own."""
    started, finished = asyncio.get_running_loop().create_future(), asyncio.Event()

    async def hold_open():
        with patch("bot.features.daily.post.EDIT_INTERVAL", 30):  # simcord waits out any sleep under its timeout
            async with simcord.run(Bot(harness.app, shard_count=1), settle_timeout=20) as env:
                started.set_result((env, contextvars.copy_context()))
                await finished.wait()

    holder = asyncio.create_task(hold_open())
    await asyncio.wait([holder, started], return_when=asyncio.FIRST_COMPLETED)
    env, context = (holder if holder.done() else started).result()
    for variable, value in context.items():
        variable.set(value)
    try:
        yield Server(env, harness)
    finally:
        finished.set()
        await holder


class Server:
    def __init__(self, env, harness):
        self.env, self.harness = env, harness
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("games")

    def member(self, name="player", *, admin=False):
        roles = [self.guild.create_role("admin", permissions=discord.Permissions(manage_guild=True))] if admin else []
        return Member(self.guild.add_member(self.env.create_user(name), roles=roles), self.channel)

    async def restart(self):
        await self.harness.restart()
        await self.env.restart_bot(Bot(self.harness.app, shard_count=1))


class Member:
    def __init__(self, actor, channel):
        self.actor, self.channel = actor, channel

    async def slash(self, command, /, **options):
        return Card(await self.actor.slash(self.channel, command, **options))

    async def suggestions(self, command, option, typed="", **filled):
        found = await self.actor.autocomplete(self.channel, command, option, typed, **filled)
        return [choice["value"] for choice in found]

    async def press(self, card, label):
        return Card(await self.actor.click(card.message, custom_id=card.control(label)["custom_id"]), card.message)

    async def pick(self, card, placeholder, *values):
        """Choose in a menu: options by their place in it, or channels and roles by their handles."""
        menu = card.control(placeholder)
        values = [menu["options"][value]["value"] if isinstance(value, int) else value for value in values]
        return Card(await self.actor.select(card.message, values, custom_id=menu["custom_id"]), card.message)

    async def submit(self, opened, text):
        return Card(await self.actor.submit_modal(opened.result, {"words": text}), opened.message)


class Card:
    """What an interaction left on the screen, as it stood then."""

    def __init__(self, result, pressed=None):
        assert result.acknowledged
        self.result = result
        self.message = (result.followups or [result.response or pressed])[-1]
        self.embed = self.message.embeds[0]
        self.fields = {field.name: field.value for field in self.embed.fields}
        self.controls = [each for row in self.message.components for each in row["components"]]
        self.files = {file.filename: file for file in self.message.attachments}
        self.private = self.message.ephemeral
        self.text = "\n".join([self.embed.title, self.embed.description or "", *self.fields.values()])

    def control(self, label):
        named = {each.get("label") or each.get("placeholder"): each for each in self.controls}
        found = [each for name, each in named.items() if name.startswith(label)]
        assert found, f"no {label!r} among {list(named)}"
        return named.get(label, found[0])
