"""Connects to Discord, registers the slash commands, and stops cleanly."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from typing import Any

import discord
import msgspec
from discord import app_commands
from discord.ext import commands

from bot.discord_ui.chat import move_in
from bot.discord_ui.dispatcher import Dispatcher
from bot.discord_ui.login import ENDPOINT_SET, has_message_content, invite_link
from bot.discord_ui.translator import CommandTranslator, catalogues_digest
from bot.host import errors
from bot.host.host import Host
from bot.storage.database import Connection
from bot.storage.tables import installation

log = logging.getLogger(__name__)

_CONTROLS = (discord.InteractionType.component, discord.InteractionType.modal_submit)
_REGISTERING = 2  # a lock key


class Client(commands.AutoShardedBot):
    def __init__(self, host: Host, shard_ids: list[int] | None = None, shard_count: int | None = None) -> None:
        # Without Message Content, a server's messages come with no text unless they are meant for the bot.
        self._wanted_intents = discord.Intents(guilds=True, dm_messages=True, guild_messages=True)
        super().__init__(
            command_prefix=commands.when_mentioned,  # never used, but any other asks for a privileged intent
            help_command=None,
            intents=self._wanted_intents,
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            shard_ids=shard_ids,  # type: ignore[arg-type]
            shard_count=shard_count,
        )
        self.dispatcher = Dispatcher(host)
        self.tree.error(self._on_command_error)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in _CONTROLS:
            await self.dispatcher.press(interaction)

    async def on_message(self, message: discord.Message) -> None:
        if message.guild is None and not message.author.bot and not message.is_system():
            await self.dispatcher.read(message)
        elif message.guild and self.user and (move := move_in(message, self.user.id)):
            self.dispatch("chat_move", message, move)

    def follow_message_content_switch(self) -> bool:
        """Ask for the text of all messages if the owner allows it, and return whether. Call it before connecting."""
        assert self.application
        self._wanted_intents.message_content = has_message_content(self.application)
        return self._wanted_intents.message_content

    async def finish_turns(self) -> None:
        """Disconnect from Discord, and answer what is under way. It takes four seconds at the most."""
        with suppress(TimeoutError):
            async with asyncio.timeout(0.5):
                await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()), return_exceptions=True)
        await self.dispatcher.finish(3.5)

    async def unregistered_commands(self) -> list[str]:
        """Return the names of the commands that Discord lacks, has in another form, or has and should not."""
        ours = {_outline(command) for command in self.declared_commands()}
        theirs = {_outline(command.to_dict()) for command in await self.tree.fetch_commands()}
        return sorted({name for name, _ in ours ^ theirs})

    def follow_install_settings(self) -> None:
        """Declare only the kinds of install that the application allows, since Discord refuses any other."""
        application = self.application
        assert application
        by_user = application.user_integration_config is not None
        by_server = application.guild_integration_config is not None or not by_user
        self.tree.allowed_installs = app_commands.AppInstallationType(guild=by_server, user=by_user)
        self.tree.allowed_contexts = app_commands.AppCommandContext(
            guild=True, dm_channel=True, private_channel=by_user
        )
        for command in () if by_server else self.tree.get_commands():
            if command.allowed_installs and not command.allowed_installs.user:
                self.tree.remove_command(command.name)

    def declared_commands(self) -> list[dict[str, Any]]:
        return [command.to_dict(self.tree) for command in self.tree.get_commands()]

    async def register_commands(self) -> None:
        """Send the commands to Discord if they have changed, here or there. Only one process does so."""
        if self.application and self.application.interactions_endpoint_url:
            log.error(ENDPOINT_SET)
        log.info("To add the bot to a server, open %s", invite_link(self.application_id or 0))
        ours = self.declared_commands()
        fingerprint = sha256(
            msgspec.json.encode([self.application_id, ours, catalogues_digest()], order="sorted")
        ).hexdigest()
        db = self.dispatcher.host.services.db

        async def is_done(db: Connection) -> bool:
            return await installation.get(db, "commands") == fingerprint and not await self.unregistered_commands()

        if await is_done(db):
            return
        async with db.transaction() as tx:
            await tx.lock(_REGISTERING)
            if await is_done(tx):
                return
            await self.tree.set_translator(CommandTranslator())
            await self.tree.sync()
            await self.tree.set_translator(None)  # and its catalogues with it
            await installation.put(tx, "commands", fingerprint)
        log.info("Registered %d commands", len(ours))

    async def _on_command_error(self, interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
        """Answer a command that fails before it reaches a cog, such as one that an older release registered."""
        await self.dispatcher.answer(interaction, lambda _: asyncio.sleep(0, errors.report_error(error)))


def _outline(command: Mapping[str, Any]) -> tuple[str, object]:
    """Return the names of a command and its options, which Discord is sure to give back as they were sent."""
    return command["name"], tuple(_outline(option) for option in command.get("options") or ())
