"""Answering one interaction in one request, or in two when the answer is about to be late."""

import asyncio
import time
from contextlib import suppress

import discord

from bot.cards.controls import modal_of, read_control
from bot.engine.screen import Delivery, Screen
from bot.host.party.cards import PartyCard, Whisper
from cogs.messages import Message, message_of

DEFER_AFTER = 2.0  # of the three seconds that Discord allows


class Reply:
    def __init__(self, interaction: discord.Interaction, *, on_card: bool) -> None:
        """`on_card` says that a game's own control was pressed, and not a menu's."""
        self._interaction, self._on_card = interaction, on_card
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER, self._start_deferring)
        self._deferring: asyncio.Task[None] | None = None
        # A direct message is private already, and there a card should outlast the app being closed.
        self._alone = interaction.context.dm_channel

    @property
    def late(self) -> bool:
        return self._deferring is not None

    async def send(self, screen: Screen) -> None:
        if screen.prompt and not self.late:
            self._timer.cancel()
            await self._interaction.response.send_modal(modal_of(screen.prompt, screen.ticket))
        elif isinstance(screen, PartyCard):
            await self._send_party_card(screen)
        else:
            await self._send(screen)

    async def _send_party_card(self, card: PartyCard) -> None:
        """Many people write to this one message, so the party's cog is told how each write to it went."""
        pressed, began, made = self._interaction.message, time.monotonic(), None
        replaced = pressed if self._replaces(card) else None
        private = replaced.flags.ephemeral if replaced else self._hidden(card)
        try:
            made = await self._send(card)
        finally:
            if not private and (message_id := replaced.id if replaced else made):
                self._interaction.client.dispatch("party_card", card, message_id, began, made is not None)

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
            message.release()
            return interaction.message.id
        sent = await interaction.response.send_message(**message.to_send(), ephemeral=self._hidden(screen))
        message.release()
        return sent.message_id

    async def _send_late(self, screen: Screen, message: Message) -> int:
        interaction = self._interaction
        placeholder = interaction.message is None
        if self._replaces(screen) or (placeholder and (self._alone or self._hidden(screen))):
            return (await interaction.edit_original_response(**message.to_edit())).id
        if placeholder:  # it is private, and cannot be made public
            await interaction.delete_original_response()
        sent = await interaction.followup.send(**message.to_send(), ephemeral=self._hidden(screen), wait=True)
        return sent.id

    def _replaces(self, screen: Screen) -> bool:
        """A public card gives way only to a public screen or one of its own game, since others look at it too."""
        pressed = self._interaction.message
        if pressed is None or screen.delivery is not Delivery.REPLACE:
            return False
        if isinstance(screen, Whisper):
            return pressed.flags.ephemeral
        if self._alone or pressed.flags.ephemeral:
            return self._alone or self._on_card or not screen.public
        return self._on_card and (screen.public or self._of_the_pressed_game(screen))

    def _of_the_pressed_game(self, screen: Screen) -> bool:
        _, pressed = read_control(self._interaction.data)
        return bool(pressed and screen.ticket and pressed.save == screen.ticket.save)

    def _hidden(self, screen: Screen) -> bool:
        if screen.delivery is Delivery.REPLACE:
            return not (screen.public or self._alone)
        return screen.delivery is Delivery.PRIVATE

    def _start_deferring(self) -> None:
        self._deferring = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        with suppress(discord.HTTPException, OSError):  # the answer itself will find out, and say so
            await self._interaction.response.defer(ephemeral=not self._alone)
