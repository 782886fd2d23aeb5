"""Where every interaction comes in: once each, with one answer, whatever happens."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Sequence

import aiohttp
import discord
from discord import app_commands

from bot.cards.controls import read_control
from bot.cards.text import length, one_line
from bot.engine.screen import Screen
from bot.engine.text import printable
from bot.host import notices
from bot.host.host import PATIENCE, Host
from bot.host.suggestions import Suggestion
from bot.host.visit import Handler, Visit, Visitor
from cogs.permissions import lacks_to_post
from cogs.reply import Reply

log = logging.getLogger(__name__)

REMEMBERED = 10_000  # interactions, since the gateway may deliver one twice
MAX_CHOICE = 100

Choices = list[app_commands.Choice[str]]


class Desk:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.watchers: list[Callable[[float, bool], None]] = []  # told each answer's seconds, and if it was deferred
        self._seen: OrderedDict[int, None] = OrderedDict()
        self._in_hand = 0

    async def type_line(self, interaction: discord.Interaction, line: str) -> None:
        await self.answer(interaction, lambda visitor: self.host.type_line(visitor, line))

    async def serve(self, interaction: discord.Interaction, handler: Handler, *, patience: float = PATIENCE) -> None:
        await self.answer(interaction, lambda visitor: self.host.serve(visitor, handler, patience=patience))

    async def press(self, interaction: discord.Interaction) -> None:
        action, ticket = read_control(interaction.data)
        await self.answer(interaction, lambda visitor: self.host.press(visitor, action, ticket), on_card=bool(ticket))
        interaction.message = None  # an interaction is in a cycle, and would hold this until the next collection

    async def answer(
        self, interaction: discord.Interaction, ask: Callable[[Visitor], Awaitable[Screen]], *, on_card: bool = False
    ) -> None:
        if not self._is_new(interaction):
            return
        began, reply = time.perf_counter(), Reply(interaction, on_card=on_card)
        self._in_hand += 1
        try:
            try:
                await self._deliver(reply, await ask(visitor_of(interaction)))
            except Exception as error:
                await self._deliver(reply, notices.report_error(error))
        finally:
            self._in_hand -= 1
        for watcher in self.watchers:
            watcher(time.perf_counter() - began, reply.late)

    async def suggest(
        self, interaction: discord.Interaction, source: Callable[[Visit], Awaitable[Sequence[Suggestion]]]
    ) -> Choices:
        return as_choices(await self.host.suggest(visitor_of(interaction), source))

    async def finish(self, seconds: float) -> None:
        """Wait, no longer than this, until everything in hand is answered."""
        self.host.hurry(seconds * 0.7)  # the rest is for the answers to travel
        until = time.monotonic() + seconds
        while True:
            await asyncio.sleep(0.02)  # first, for those that discord.py has received and not yet handed over
            if not self._in_hand or time.monotonic() > until:
                return

    def _is_new(self, interaction: discord.Interaction) -> bool:
        if interaction.id in self._seen:
            return False
        self._seen[interaction.id] = None
        if len(self._seen) > REMEMBERED:
            self._seen.popitem(last=False)
        return True

    async def _deliver(self, reply: Reply, screen: Screen) -> None:
        """If Discord fails, the turn stands and `/look` shows it. A message that it refuses is our own mistake."""
        try:
            await reply.send(screen)
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            if isinstance(error, discord.HTTPException) and error.code == 50035:  # Invalid Form Body
                raise
            log.warning("An answer did not reach Discord: %s %s", type(error).__name__, getattr(error, "status", ""))


def visitor_of(interaction: discord.Interaction) -> Visitor:
    user, channel = interaction.user, interaction.channel
    # Installed by a user alone, the bot is no part of the server, which has neither maps nor settings for it.
    guest = interaction.is_user_integration() and not interaction.is_guild_integration()
    return Visitor(
        id=user.id,
        name=printable(user.display_name),
        request=interaction.id,
        guild=None if guest else interaction.guild_id,
        channel=interaction.channel_id or 0,
        parent_channel=channel.parent_id if isinstance(channel, discord.Thread) else 0,
        manages=not guest and interaction.permissions.manage_guild,
        has_role=lambda role: isinstance(user, discord.Member) and user.get_role(role) is not None,
        bot_lacks=lambda channel_id: lacks_to_post(interaction.guild, channel_id),
    )


def as_choices(found: Sequence[Suggestion]) -> Choices:
    return [
        app_commands.Choice(name=one_line(each.label, MAX_CHOICE), value=each.value)
        for each in found
        if length(each.value) <= MAX_CHOICE
    ]
