"""Answering one interaction in one request, or in two when the answer is about to be late."""

import asyncio
import time
from contextlib import suppress

import discord

from bot.discord_ui.render.controls import modal_of
from bot.discord_ui.render.message import Message, message_of
from bot.host.screen import Delivery, Screen, Ticket

DEFER_AFTER = 2.0  # of the three seconds that Discord allows


class Reply:
    def __init__(self, interaction: discord.Interaction, pressed: Ticket | None) -> None:
        """`pressed` is the ticket of a game's own control, if one was pressed."""
        self._interaction, self._pressed = interaction, pressed
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER, self._start_deferring)
        self._deferring: asyncio.Task[None] | None = None
        # A direct message is private already, and there a card should outlast the app being closed.
        self._in_dm = interaction.context.dm_channel

    @property
    def late(self) -> bool:
        return self._deferring is not None

    async def send(self, screen: Screen) -> None:
        if screen.prompt and not self.late:
            self._timer.cancel()
            await self._interaction.response.send_modal(modal_of(screen.prompt, screen.ticket))
        elif screen.shared:
            await self._send_shared(screen)
        else:
            await self._send(screen)

    async def _send_shared(self, card: Screen) -> None:
        """Many people write to this one message, so an event tells how each write to it went."""
        pressed, began, made = self._interaction.message, time.monotonic(), None
        replaced = pressed if self._replaces(card) else None
        private = replaced.flags.ephemeral if replaced else self._hidden(card)
        try:
            made = await self._send(card)
        finally:
            if not private and (message_id := replaced.id if replaced else made):
                self._interaction.client.dispatch("shared_card", card, message_id, began, made is not None)

    async def _send(self, screen: Screen) -> int | None:
        """The id of the message that now shows the screen."""
        interaction = self._interaction
        can_attach = not screen.chart or interaction.guild_id is None or interaction.app_permissions.attach_files
        message = await message_of(screen, pictures=can_attach)
        self._timer.cancel()
        if self._deferring:
            await self._deferring  # never cancelled in flight: it may already have reached Discord
        if interaction.response.is_done():
            return await self._send_late(screen, message)
        if interaction.message and self._replaces(screen):
            await interaction.response.edit_message(**message.to_edit())
            return interaction.message.id
        sent = await interaction.response.send_message(**message.to_send(), ephemeral=self._hidden(screen))
        return sent.message_id

    async def _send_late(self, screen: Screen, message: Message) -> int:
        interaction = self._interaction
        placeholder = interaction.message is None
        if self._replaces(screen) or (placeholder and (self._in_dm or self._hidden(screen))):
            return (await interaction.edit_original_response(**message.to_edit())).id
        if placeholder:  # it is private, and cannot be made public
            await interaction.delete_original_response()
        sent = await interaction.followup.send(**message.to_send(), ephemeral=self._hidden(screen), wait=True)
        return sent.id

    def _replaces(self, screen: Screen) -> bool:
        """A public card gives way only to a public screen or one of its own game, since others look at it too."""
        pressed = self._interaction.message
        if pressed is None or screen.delivery in (Delivery.PRIVATE, Delivery.PUBLIC):
            return False
        if screen.delivery is Delivery.REPLACE_PRIVATE:
            return pressed.flags.ephemeral
        if self._in_dm or pressed.flags.ephemeral:
            return self._in_dm or self._pressed is not None or not screen.public
        same_game = self._pressed and screen.ticket and self._pressed.save == screen.ticket.save
        return bool(self._pressed and (screen.public or same_game))

    def _hidden(self, screen: Screen) -> bool:
        if screen.delivery in (Delivery.REPLACE, Delivery.REPLACE_PRIVATE):
            return not (screen.public or self._in_dm)
        return screen.delivery is Delivery.PRIVATE

    def _start_deferring(self) -> None:
        self._deferring = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        with suppress(discord.HTTPException, OSError):  # the answer itself will find out, and say so
            await self._interaction.response.defer(ephemeral=not self._in_dm)
