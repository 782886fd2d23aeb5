"""Sends all that the bot sends unasked: posts to a channel, reminders, and edits of a shared card."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus

import aiohttp
import discord
from cachetools import TTLCache

from bot.discord_ui.render.message import Message, message_of
from bot.discord_ui.render.text import one_line
from bot.host.outbox import Delayed, EditResult, Undeliverable, lacking
from bot.host.screen import Delivery, Screen
from bot.timing.limits import KeyedLock
from bot.workers.pool import WorkerPool

log = logging.getLogger(__name__)

POSTS_IN_WINDOW, POST_WINDOW = 5, 5.0  # what Discord allows in one channel: so many posts in so many seconds
_FOR_THREADS = ("view_channel", "create_public_threads", "send_messages_in_threads", "embed_links")
_TO_POST = ("view_channel", "send_messages", "embed_links")
_FINAL = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)
_NO_DIRECT_MESSAGES = (10013, 50007, 50278)  # Discord's codes for a user who is gone, or who cannot be written to


class DiscordOutbox:
    def __init__(self, client: discord.AutoShardedClient, workers: WorkerPool) -> None:
        self._client, self._workers = client, workers
        self._posting = KeyedLock()  # by channel, so that posts keep their order
        self._post_times: TTLCache[int, deque[float]] = TTLCache(10_000, POST_WINDOW)

    def serves(self, guild_id: int) -> bool:
        return self._client.shard_ids is None or self._shard_of(guild_id) in self._client.shard_ids

    def reaches(self, guild_id: int) -> bool:
        guild = self._client.get_guild(guild_id)
        return guild is not None and not guild.unavailable

    def locale_of(self, guild_id: int) -> str:
        guild = self._client.get_guild(guild_id)
        return str(guild.preferred_locale) if guild else ""

    def has_left(self, guild_id: int) -> bool:
        """Return whether the bot has surely left a server.

        Only one of our own shards can tell, while it is connected.
        """
        shard = self._client.get_shard(self._shard_of(guild_id))
        return shard is not None and not shard.is_closed() and self._client.get_guild(guild_id) is None

    async def post(self, guild_id: int, channel_id: int, screen: Screen, key: str) -> int:
        guild = self._client.get_guild(guild_id)
        if guild is None or guild.unavailable:
            raise Delayed("the server is away")
        channel = self._client.get_partial_messageable(channel_id)  # an archived thread is not in the cache
        if fault := lacking(lacks_to_post(guild, channel_id)):
            raise Undeliverable(fault)
        can_attach = not lacks_to_post(guild, channel_id, ("attach_files",))
        async with self._posting[channel_id]:
            message = await self._render(guild_id, screen, can_attach)
            times = self._post_times.get(channel_id) or deque(maxlen=POSTS_IN_WINDOW)
            if len(times) == POSTS_IN_WINDOW:
                await asyncio.sleep(times[0] + POST_WINDOW - time.monotonic())
            try:
                with _as_outbox_faults():
                    # Discord drops a message whose nonce it saw in the last few minutes, so a retry doubles no post.
                    files = message.files if can_attach else []
                    return (await channel.send(embed=message.embed, view=message.view, files=files, nonce=key)).id
            finally:
                times.append(time.monotonic())
                self._post_times[channel_id] = times

    async def tell(self, player_id: int, screen: Screen, key: str) -> None:
        message = await self._render(player_id, screen)
        try:
            channel = await self._client.create_dm(discord.Object(player_id))
            await channel.send(embed=message.embed, view=message.view, nonce=key)
        except discord.HTTPException as error:
            # Any other refusal passes. Code 40003, for one, comes as a 403 and only means "not so fast".
            fault = Undeliverable if error.code in _NO_DIRECT_MESSAGES else Delayed
            raise fault(f"refused {error.code or error.status}") from None
        except (aiohttp.ClientError, OSError) as error:
            raise Delayed(type(error).__name__) from None

    async def edit(self, guild_id: int, channel_id: int, message_id: int, screen: Screen) -> EditResult:
        """Edit a message by its id, which unlike an interaction's token never expires and is no secret."""
        lacks = lacks_to_post(self._client.get_guild(guild_id), channel_id, ("embed_links", "attach_files"))
        if "embed_links" in lacks:
            return EditResult.DROPPED  # Discord would take the edit, and strip the card from the message
        message = self._client.get_partial_messageable(channel_id).get_partial_message(message_id)
        try:
            if screen.delivery is Delivery.CLEAR:
                await message.edit(view=None)
            else:
                await message.edit(**(await self._render(guild_id, screen, "attach_files" not in lacks)).to_edit())
        except discord.HTTPException as error:
            log.warning("Discord did not take the edit of a shared card: %s, code %s", error.status, error.code)
            if error.status in _FINAL:
                return EditResult.REFUSED
            return EditResult.DROPPED if error.status == HTTPStatus.BAD_REQUEST else EditResult.FAILED
        except (aiohttp.ClientError, OSError) as error:
            log.warning("The edit of a shared card did not reach Discord: %s", type(error).__name__)
            return EditResult.FAILED
        return EditResult.DONE

    async def _render(self, guild_id: int, screen: Screen, can_attach: bool = True) -> Message:
        return await message_of(screen, partial(self._workers.run, guild_id), can_attach=can_attach)

    def _shard_of(self, guild_id: int) -> int:
        return (guild_id >> 22) % (self._client.shard_count or 1)


async def open_thread(interaction: discord.Interaction, name: str) -> int:
    """Make a public thread in an interaction's channel and return its id, or raise `Undeliverable` or `Delayed`."""
    channel = interaction.channel
    if fault := lacking([flag for flag in _FOR_THREADS if not getattr(interaction.app_permissions, flag)]):
        raise Undeliverable(fault)
    if not isinstance(channel, discord.TextChannel):
        raise Undeliverable("gone")
    kind = discord.ChannelType.news_thread if channel.is_news() else discord.ChannelType.public_thread
    with _as_outbox_faults():
        return (await channel.create_thread(name=one_line(name, 100), type=kind, auto_archive_duration=10080)).id


@contextmanager
def _as_outbox_faults() -> Iterator[None]:
    try:
        yield
    except discord.NotFound:
        raise Undeliverable("gone") from None
    except discord.HTTPException as error:
        if error.status >= 500 or error.status == 429:
            raise Delayed(f"Discord answered {error.status}") from None
        raise Undeliverable(f"refused {error.code or error.status}") from None
    except (aiohttp.ClientError, OSError) as error:
        raise Delayed(type(error).__name__) from None


def lacks_to_post(guild: discord.Guild | None, channel_id: int, needed: Sequence[str] = _TO_POST) -> list[str]:
    """Return the permissions that the bot is known to lack in a channel. Of an uncached channel nothing is known."""
    channel = guild and guild.get_channel_or_thread(channel_id)
    if not (guild and guild.me and channel):
        return []
    try:
        granted = channel.permissions_for(guild.me)
    except discord.ClientException:  # a thread whose channel is not in the cache
        return []
    if isinstance(channel, discord.Thread):  # where Send Messages does nothing
        needed = ["send_messages_in_threads" if flag == "send_messages" else flag for flag in needed]
    return [flag for flag in needed if not getattr(granted, flag)]
