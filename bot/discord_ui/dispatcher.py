"""Receives every interaction. Each is handled once, and gets one answer whatever happens."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

import aiohttp
import discord
from cachetools import FIFOCache

from bot.discord_ui.choices import Choices, as_choices
from bot.discord_ui.login import invite_link
from bot.discord_ui.outbox import lacks_to_post, open_thread
from bot.discord_ui.render.controls import read_control
from bot.discord_ui.render.message import message_of
from bot.discord_ui.reply import Reply
from bot.engine import Action, printable
from bot.engine.languages import current_language, find_language
from bot.host import errors
from bot.host.host import REQUEST_TIMEOUT, Host
from bot.host.outbox import Delayed, Undeliverable
from bot.host.request import Caller, Handler, Request
from bot.host.screen import Delivery, Screen, TurnRef
from bot.host.suggestions import Suggestion
from bot.timing.limits import RateLimit

log = logging.getLogger(__name__)

MAX_SEEN = 10_000  # interactions, since the gateway may deliver one twice
_INVALID_FORM_BODY, _AUTOMOD = 50035, (200000, 200001, 240000)  # Discord's error codes


class Dispatcher:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.on_answer: list[Callable[[float, bool], None]] = []  # told each answer's seconds, and if it was deferred
        self._seen: FIFOCache[int, None] = FIFOCache(MAX_SEEN)
        self._under_way = 0
        self._warnings = RateLimit(1, 0.2, time.monotonic)  # or a flood of messages would get a flood of answers

    async def run_command(self, interaction: discord.Interaction, verb: str, words: str = "") -> None:
        """Answer a slash command that stands for an action in the member's current game."""
        await self.answer(interaction, lambda caller: self.host.run_command(caller, Action(verb, words)))

    async def type_line(self, interaction: discord.Interaction, line: str) -> None:
        await self.answer(interaction, lambda caller: self.host.type_line(caller, line))

    async def serve(
        self, interaction: discord.Interaction, handler: Handler, *, timeout: float = REQUEST_TIMEOUT
    ) -> None:
        await self.answer(interaction, lambda caller: self.host.serve(caller, handler, timeout=timeout))

    async def press(self, interaction: discord.Interaction) -> None:
        action, turn_ref = read_control(interaction.data)
        await self.answer(interaction, lambda caller: self.host.press(caller, action, turn_ref), turn_ref)
        interaction.message = None  # an interaction is in a cycle, and would hold this until the next collection

    async def read(self, message: discord.Message) -> None:
        """Answer a direct message as a typed line."""
        author = message.author
        caller = Caller(
            id=author.id, name=printable(author.display_name), request=message.id, channel=message.channel.id
        )

        async def send(screen: Screen) -> None:
            answer = await message_of(screen, partial(self.host.services.workers.run, caller.owner))
            await message.channel.send(**answer.to_send())

        if message.content:
            await self.answer_message(caller, partial(self.host.type_line, caller, message.content), send)
        else:
            no_words = partial(self.host.serve, caller, lambda request: asyncio.sleep(0, errors.no_words()))
            await self.answer_message(caller, no_words, send)

    async def answer_message(
        self, caller: Caller, ask: Callable[[], Awaitable[Screen]], send: Callable[[Screen], Awaitable[object]]
    ) -> None:
        """Ask for the screen that answers a written message and send it, unless the message has been seen before."""
        if caller.request in self._seen:
            return
        self._seen[caller.request] = None
        self._under_way += 1
        try:
            screen = await ask()
            is_flood = screen == errors.slow_down() and not self._warnings.allows(caller.id)
            if screen.delivery is not Delivery.CLEAR and not is_flood:
                await send(screen)
        except (discord.HTTPException, aiohttp.ClientError, OSError, Undeliverable, Delayed) as error:
            log.warning("An answer did not reach Discord: %s", type(error).__name__)
        finally:
            self._under_way -= 1

    async def answer(
        self,
        interaction: discord.Interaction,
        ask: Callable[[Caller], Awaitable[Screen]],
        pressed: TurnRef | None = None,
    ) -> None:
        """Ask for an interaction's screen and send it, unless the interaction has been seen before."""
        if interaction.id in self._seen:
            return
        self._seen[interaction.id] = None
        began, caller = time.perf_counter(), caller_of(interaction)
        current_language.set(find_language(caller.locale))  # each interaction has a task of its own
        reply = Reply(interaction, pressed, partial(self.host.services.workers.run, caller.owner))
        self._under_way += 1
        try:
            try:
                await self._deliver(reply, await ask(caller))
            except Exception as error:
                await self._deliver(reply, errors.report_error(error))
        finally:
            self._under_way -= 1
        for callback in self.on_answer:
            callback(time.perf_counter() - began, reply.late)

    async def suggest(
        self, interaction: discord.Interaction, source: Callable[[Request], Awaitable[Sequence[Suggestion]]]
    ) -> Choices:
        return as_choices(await self.host.suggest(caller_of(interaction), source))

    async def finish(self, seconds: float) -> None:
        """Wait, no longer than this, until everything under way is answered."""
        self.host.stop_within(seconds * 0.7)  # the rest is for sending the answers
        until = time.monotonic() + seconds
        while True:
            await asyncio.sleep(0.02)  # first, for those that discord.py has received and not yet handed over
            if not self._under_way or time.monotonic() > until:
                return

    async def _deliver(self, reply: Reply, screen: Screen) -> None:
        """Send a screen. If Discord fails, the turn stands and `/look` shows it. A malformed message is our own bug."""
        try:
            await reply.send(screen)
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            status, code = getattr(error, "status", ""), getattr(error, "code", "")
            if code == _INVALID_FORM_BODY:
                raise
            log.warning("An answer did not reach Discord: %s %s, code %s", type(error).__name__, status, code)
            if code in _AUTOMOD and screen != errors.automod():
                await self._deliver(reply, errors.automod())


def caller_of(interaction: discord.Interaction) -> Caller:
    user, channel = interaction.user, interaction.channel
    # Installed by a user alone, the bot is no part of the server, which has neither maps nor settings for it.
    user_only = _is_user_only(interaction)
    return Caller(
        id=user.id,
        name=printable(user.display_name),
        request=interaction.id,
        guild=None if user_only else interaction.guild_id,
        channel=interaction.channel_id or 0,
        parent_channel=channel.parent_id if isinstance(channel, discord.Thread) else 0,
        locale=str(interaction.locale),
        guild_locale=str(interaction.guild_locale or ""),
        is_admin=not user_only and interaction.permissions.manage_guild,
        in_public=interaction.message is not None and not interaction.message.flags.ephemeral,
        from_modal=interaction.type is discord.InteractionType.modal_submit,
        has_role=lambda role: isinstance(user, discord.Member) and user.get_role(role) is not None,
        bot_lacks=lambda channel_id: lacks_to_post(interaction.guild, channel_id),
        open_thread=partial(open_thread, interaction),
        invite=invite_link(interaction.application_id) if has_only_commands(interaction) else "",
    )


def has_only_commands(interaction: discord.Interaction) -> bool:
    """Return whether the server has added the bot's commands but no bot user, as Discord's default link does."""
    client, guild_id = interaction.client, interaction.guild_id
    if guild_id is None or _is_user_only(interaction):
        return False
    return client.is_ready() and client.get_guild(guild_id) is None


def _is_user_only(interaction: discord.Interaction) -> bool:
    return interaction.is_user_integration() and not interaction.is_guild_integration()
