"""Answers one interaction, in one request to Discord, or in two if it must first be acknowledged."""

import asyncio
import time
from contextlib import suppress

import aiohttp
import discord
from msgspec.structs import replace

from bot.discord_ui.render.controls import modal_of
from bot.discord_ui.render.message import Message, Runner, message_of
from bot.host.screen import Delivery, Screen, TurnRef

DEFER_AFTER = 2.0  # of the three seconds that Discord allows
SLOW_UPLINK = 32_000  # bytes a second, since uploading counts against them


class Reply:
    def __init__(self, interaction: discord.Interaction, pressed: TurnRef | None, run: Runner) -> None:
        """Start the timer that defers a slow answer. `pressed` names the game whose control was pressed, if one was."""
        self._interaction, self._pressed, self._run = interaction, pressed, run
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER, self._start_deferring, None)
        self._deferring: asyncio.Task[None] | None = None
        self._placeholder_hidden: bool | None = None  # None unless deferring made a "thinking" message
        # A direct message is private already, and there a card should outlast the app being closed.
        self._in_dm = interaction.context.dm_channel

    @property
    def late(self) -> bool:
        return self._deferring is not None

    async def send(self, screen: Screen) -> None:
        """Send a screen.

        A modal can only be a first response, and never to a modal, so otherwise its button is sent.
        """
        if screen.prompt and not self.late and self._interaction.type is not discord.InteractionType.modal_submit:
            self._timer.cancel()
            await self._interaction.response.send_modal(modal_of(screen.prompt, screen.turn_ref))
        elif screen.delivery is Delivery.CLEAR:
            await self._clear_controls()
        elif screen.shared and screen.plain:  # the others keep their card, and this member gets their own
            if screen.delivery is Delivery.PUBLIC:
                await self._send_shared(replace(screen, plain=False))
                self._placeholder_hidden = None
            await self._send(replace(screen, shared=None, public=False, delivery=Delivery.REPLACE_PRIVATE))
        elif screen.shared:
            await self._send_shared(screen)
        else:
            await self._send(screen)

    async def _clear_controls(self) -> None:
        self._timer.cancel()
        if self._deferring:
            await self._deferring
        response = self._interaction.response
        edit = self._interaction.edit_original_response if response.is_done() else response.edit_message
        await edit(view=None)

    async def _send_shared(self, card: Screen) -> None:
        """Send a card that many people write to, and dispatch an event that tells how the write went."""
        pressed, began, made = self._interaction.message, time.monotonic(), None
        replaced = pressed if self._replaces(card) else None
        private = replaced.flags.ephemeral if replaced else self._hidden(card)
        try:
            made = await self._send(card)
        finally:
            if not private and (message_id := replaced.id if replaced else made):
                self._interaction.client.dispatch("shared_card", card, message_id, began, made is not None)

    async def _send(self, screen: Screen) -> int | None:
        """Send a screen, and return the id of the message that now shows it."""
        interaction = self._interaction
        has_pictures = screen.chart or screen.pictures
        can_attach = not has_pictures or interaction.guild_id is None or interaction.app_permissions.attach_files
        message = await message_of(screen, self._run, can_attach=can_attach)
        self._timer.cancel()
        if not self.late and asyncio.get_running_loop().time() + message.file_bytes / SLOW_UPLINK > self._timer.when():
            self._start_deferring(screen)
        if self._deferring:
            await self._deferring  # never cancelled in flight: it may already have reached Discord
        if self._picked_from_list() and not self._replaces(screen):
            await self._clear_pick()
        if interaction.response.is_done():
            return await self._send_late(screen, message)
        if interaction.message and self._replaces(screen):
            await interaction.response.edit_message(**message.to_edit())
            return interaction.message.id
        sent = await interaction.response.send_message(**message.to_send(), ephemeral=self._hidden(screen))
        return sent.message_id

    async def _send_late(self, screen: Screen, message: Message) -> int:
        interaction, placeholder = self._interaction, self._placeholder_hidden
        if self._replaces(screen) or (placeholder is not None and (self._in_dm or placeholder == self._hidden(screen))):
            return (await interaction.edit_original_response(**message.to_edit())).id
        if placeholder is not None:  # who sees it cannot be changed
            await interaction.delete_original_response()
        sent = await interaction.followup.send(**message.to_send(), ephemeral=self._hidden(screen), wait=True)
        return sent.id

    def _picked_from_list(self) -> bool:
        return self._interaction.type is discord.InteractionType.component and "values" in (
            self._interaction.data or ()
        )

    async def _clear_pick(self) -> None:
        """Reset the menu that was used.

        Otherwise it would keep its pick, and picking the same again would send nothing.
        """
        response = self._interaction.response
        await (self._interaction.edit_original_response() if response.is_done() else response.edit_message())

    def _replaces(self, screen: Screen) -> bool:
        """Return whether the screen replaces the pressed message.

        Others look at a public card too, so only a public screen or one of the same game replaces that.
        """
        pressed = self._interaction.message
        if pressed is None or screen.delivery in (Delivery.PRIVATE, Delivery.PUBLIC):
            return False
        if screen.delivery is Delivery.REPLACE_PRIVATE:
            return pressed.flags.ephemeral
        if self._in_dm or pressed.flags.ephemeral:
            return self._in_dm or self._pressed is not None or not screen.public
        same_game = self._pressed and screen.turn_ref and self._pressed.save == screen.turn_ref.save
        return bool(self._pressed and (screen.public or same_game))

    def _hidden(self, screen: Screen) -> bool:
        if screen.delivery in (Delivery.REPLACE, Delivery.REPLACE_PRIVATE):
            return not (screen.public or self._in_dm)
        return screen.delivery is Delivery.PRIVATE

    def _start_deferring(self, screen: Screen | None) -> None:
        self._deferring = asyncio.create_task(self._defer(self._hidden(screen) if screen else not self._in_dm))

    async def _defer(self, hidden: bool) -> None:
        thinking = self._interaction.message is None
        with suppress(discord.HTTPException, aiohttp.ClientError, OSError):  # the answer itself will find out
            await self._interaction.response.defer(ephemeral=hidden, thinking=thinking)
            self._placeholder_hidden = hidden if thinking else None
