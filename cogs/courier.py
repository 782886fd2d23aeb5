"""Carrying the daily post to a channel."""

import aiohttp
import discord

from bot.engine.screen import Screen
from bot.host.daily_post import Delayed, Undeliverable, lacking
from cogs.messages import message_of
from cogs.permissions import lacks_to_post

_GONE = "That channel no longer exists."


class DiscordCourier:
    def __init__(self, client: discord.Client) -> None:
        self._client = client

    def reaches(self, guild_id: int) -> bool:
        guild = self._client.get_guild(guild_id)
        return guild is not None and not guild.unavailable

    async def deliver(self, guild_id: int, channel_id: int, screen: Screen, key: str) -> None:
        guild = self._client.get_guild(guild_id)
        if guild is None or guild.unavailable:
            raise Delayed("the server is away")
        channel = guild.get_channel(channel_id)
        if not isinstance(channel, discord.TextChannel):
            raise Undeliverable(_GONE)
        if fault := lacking(lacks_to_post(guild, channel_id)):
            raise Undeliverable(fault)
        message = await message_of(screen)
        try:
            # Discord drops a message whose nonce it saw in the last few minutes, so a retry cannot double a post.
            await channel.send(embed=message.embed, view=message.view, nonce=key)
        except discord.NotFound:
            raise Undeliverable(_GONE) from None
        except discord.HTTPException as error:
            if error.status >= 500 or error.status == 429:
                raise Delayed(f"Discord answered {error.status}") from None
            needs = "I need View Channel, Send Messages and Embed Links in that channel."
            raise Undeliverable(f"Discord refused it, with error {error.code or error.status}. {needs}") from None
        except (aiohttp.ClientError, OSError) as error:
            raise Delayed(type(error).__name__) from None
