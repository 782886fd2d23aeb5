"""Picks out the moves from what members write in a server. All the rest is chat, and is dropped unread."""

import re
from typing import NamedTuple

import discord

from bot.engine import printable
from bot.host.request import Caller

_WRITTEN = (discord.MessageType.default, discord.MessageType.reply)


class Move(NamedTuple):
    line: str
    is_mention: bool


def move_in(message: discord.Message, bot_id: int) -> Move | None:
    """Return the move in a message: one line that follows a mention of the bot or a `>`, or that replies to the bot."""
    text = message.content.strip()
    if not text or message.author.bot or message.webhook_id or message.type not in _WRITTEN:
        return None
    replied = message.reference.resolved if message.reference else None
    is_reply = isinstance(replied, discord.Message) and replied.author.id == bot_id
    has_prefix = text.startswith(">") and not text.startswith((">>", ">:", ">.<", ">_"))  # which start faces
    mention = re.match(rf"<@!?{bot_id}>[\s,:]*", text)
    if not mention and isinstance(message.channel, discord.TextChannel):
        return None  # it is no thread
    line = text[mention.end() if mention else 0 :].removeprefix(">").strip()
    return Move(line, bool(mention)) if (mention or is_reply or has_prefix) and line and "\n" not in line else None


def caller_of(message: discord.Message) -> Caller:
    """Return who wrote a message in a server."""
    author, guild, channel = message.author, message.guild, message.channel
    assert guild
    member = author if isinstance(author, discord.Member) else None
    return Caller(
        id=author.id,
        name=printable(author.display_name),
        request=message.id,
        guild=guild.id,
        channel=channel.id,
        parent_channel=channel.parent_id if isinstance(channel, discord.Thread) else 0,
        guild_locale=str(guild.preferred_locale),
        is_admin=bool(member and member.guild_permissions.manage_guild),
        has_role=lambda role: bool(member and member.get_role(role)),
        from_chat=True,
    )
