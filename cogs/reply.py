"""Answering one interaction in one request, or in two when the answer is about to be late."""

import asyncio
from contextlib import suppress

import discord

from bot.cards.controls import modal_of
from bot.engine.screen import Delivery, Screen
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
        interaction = self._interaction
        if screen.prompt and not self.late:
            self._timer.cancel()
            await interaction.response.send_modal(modal_of(screen.prompt, screen.ticket))
            return
        can_attach = not screen.chart or interaction.guild_id is None or interaction.app_permissions.attach_files
        message = await message_of(screen, pictures=can_attach)
        self._timer.cancel()
        if self._deferring:
            await self._deferring  # never cancelled in flight: it may already have reached Discord
        if interaction.response.is_done():
            await self._send_late(screen, message)
        elif self._replaces(screen):
            await interaction.response.edit_message(**message.to_edit())
        else:
            await interaction.response.send_message(**message.to_send(), ephemeral=self._hidden(screen))

    async def _send_late(self, screen: Screen, message: Message) -> None:
        interaction = self._interaction
        placeholder = interaction.message is None
        if self._replaces(screen) or (placeholder and (self._alone or self._hidden(screen))):
            await interaction.edit_original_response(**message.to_edit())
            return
        if placeholder:  # it is private, and cannot be made public
            await interaction.delete_original_response()
        await interaction.followup.send(**message.to_send(), ephemeral=self._hidden(screen))

    def _replaces(self, screen: Screen) -> bool:
        """A menu's control on a public message may be pressed by anyone, so it leaves that message alone."""
        pressed = self._interaction.message
        if pressed is None or screen.delivery is not Delivery.REPLACE:
            return False
        return self._on_card or self._alone or (pressed.flags.ephemeral and not screen.public)

    def _hidden(self, screen: Screen) -> bool:
        if screen.delivery is Delivery.REPLACE:
            return not (screen.public or self._alone)
        return screen.delivery is Delivery.PRIVATE

    def _start_deferring(self) -> None:
        self._deferring = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        with suppress(discord.HTTPException, OSError):  # the answer itself will find out, and say so
            await self._interaction.response.defer(ephemeral=not self._alone)
