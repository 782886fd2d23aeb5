"""The daily post: yesterday's results and a Play button, once a day, in the servers that asked for it.

A day is claimed before its post is sent. So a process killed in between loses one post, and none is ever doubled.
"""

import asyncio
import logging
from collections.abc import Sequence
from datetime import date
from typing import Protocol

from bot.engine.action import Action
from bot.engine.screen import Button, Delivery, Field, Screen, Tone
from bot.engine.text import listed
from bot.host import leaderboard
from bot.host.daily import LEADERBOARD
from bot.host.streaks import DAY
from bot.host.visit import Services
from bot.storage.database import Connection
from bot.storage.tables import daily_posts

log = logging.getLogger(__name__)

PACE = 0.1  # seconds between posts: a fifth of the 50 requests a second that Discord allows a bot
TRIES_A_DAY = 3
RETRY_SECONDS = 60
PLACES = 5
PLAY = Button("Play", Action("daily.play"), tone=Tone.GOOD)


class Undeliverable(Exception):
    """Trying again will not help. The message tells an admin what would."""


class Delayed(Exception):
    """Discord or the network failed, and may soon work again."""


class Courier(Protocol):
    def reaches(self, guild_id: int) -> bool:
        """Whether this process is connected to the server now."""

    async def deliver(self, guild_id: int, channel_id: int, screen: Screen, key: str) -> None:
        """Post, or raise `Undeliverable` or `Delayed`. Every try at one post has the same `key`."""


def lacking(permissions: Sequence[str]) -> str | None:
    """The fault to show an admin, if the bot is without these permissions in the post's channel."""
    return f"I lack {listed(permissions)} in that channel." if permissions else None


async def post_all(services: Services, courier: Courier, pace: float = PACE) -> None:
    for guild_id in await daily_posts.due(services.db, services.today().isoformat(), int(services.clock())):
        if courier.reaches(guild_id):
            await _post(services, courier, guild_id)
            await asyncio.sleep(pace)


async def _post(services: Services, courier: Courier, guild_id: int) -> None:
    today, now = services.today(), int(services.clock())
    screen = await _announcement(services.db, guild_id, today)
    async with services.db.transaction() as tx:
        claim = await daily_posts.claim(tx, guild_id, today.isoformat(), now)
    if claim is None:
        return
    channel_id, tries = claim
    try:
        await courier.deliver(guild_id, channel_id, screen, f"{guild_id:x}-{today.toordinal():x}")
        return
    except Undeliverable as refusal:
        log.info("The daily post of server %d is paused: %s", guild_id, refusal)
        retry_at, fault = now, str(refusal)
    except Delayed as delay:
        log.warning("The daily post of server %d failed, on try %d of %d: %s", guild_id, tries, TRIES_A_DAY, delay)
        if tries >= TRIES_A_DAY:
            return
        retry_at, fault = now + RETRY_SECONDS, None
    async with services.db.transaction() as tx:
        await daily_posts.release(tx, guild_id, channel_id, retry_at, fault)


async def _announcement(db: Connection, guild_id: int, today: date) -> Screen:
    lines = leaderboard.places(await leaderboard.daily_entries(db, guild_id, today - DAY))
    if len(lines) > PLACES:
        lines[PLACES:] = [f"…and {len(lines) - PLACES:,} more."]
    return Screen(
        title=f"Daily hunt, {today.isoformat()}",
        text="A new cave is open, the same for everyone. You have one attempt, and only you see your game.",
        fields=(Field("Yesterday", "\n".join(lines) or "Nobody here had a ranked win.", wide=True),),
        tone=Tone.LEAD,
        rows=((PLAY, LEADERBOARD),),
        delivery=Delivery.PUBLIC,
    )
