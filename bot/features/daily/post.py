"""The daily post: yesterday's results and a Play button, once a day, in the servers that asked for it.

A day is claimed before its post is sent. So a process killed in between loses one post, and none is ever doubled.
"""

import asyncio
import logging
from datetime import date

from bot.engine import N_, Action, Button, Field, Tone, _, listed, number, sentences
from bot.features.daily.boards import TODAY
from bot.features.daily.hunt import leaderboard_button
from bot.host.outbox import Delayed, Outbox, Undeliverable
from bot.host.request import Services
from bot.host.screen import Delivery, Screen
from bot.storage.database import Connection
from bot.storage.tables import daily_posts
from bot.storage.tables.streaks import DAY

log = logging.getLogger(__name__)

CHECK_INTERVAL = 30
POST_INTERVAL = 0.1  # seconds between posts: a fifth of the 50 requests a second that Discord allows a bot
TRIES_PER_DAY = 3
RETRY_DELAY = 60
PLACES = 5
_PERMISSIONS = {
    "view_channel": N_("View Channel"),
    "send_messages": N_("Send Messages"),
    "embed_links": N_("Embed Links"),
}


def explain_fault(fault: str) -> str:
    """What to tell an admin of a fault that `Undeliverable` gave."""
    match fault.partition(" "):
        case ("gone", _, _):
            return _("That channel no longer exists.")
        case ("lacks", _, flags):
            names = listed(_(_PERMISSIONS.get(flag, flag)) for flag in flags.split(","))
            return _("I lack {permissions} in that channel.", permissions=names)
        case ("refused", _, code):
            needs = _("I need View Channel, Send Messages and Embed Links in that channel.")
            return sentences(_("Discord refused it, with error {code}.", code=code), needs)
    return fault  # the first format stored the sentence itself


async def post_all(services: Services, outbox: Outbox, interval: float = POST_INTERVAL) -> None:
    for guild_id in await daily_posts.due(services.db, services.today().isoformat(), int(services.clock())):
        if outbox.reaches(guild_id):
            await _post(services, outbox, guild_id)
            await asyncio.sleep(interval)


async def _post(services: Services, outbox: Outbox, guild_id: int) -> None:
    today, now = services.today(), int(services.clock())
    screen = await _announcement(services.db.long_reads, guild_id, today)
    async with services.db.transaction() as tx:
        claim = await daily_posts.claim(tx, guild_id, today.isoformat(), now)
    if claim is None:
        return
    channel_id, tries = claim
    try:
        await outbox.post(guild_id, channel_id, screen, f"{guild_id:x}-{today.toordinal():x}")
        return
    except Undeliverable as refusal:
        log.info("The daily post of server %d is paused: %s", guild_id, refusal)
        retry_at, fault = now, str(refusal)
    except Delayed as delay:
        log.warning("The daily post of server %d failed, on try %d of %d: %s", guild_id, tries, TRIES_PER_DAY, delay)
        if tries >= TRIES_PER_DAY:
            return
        retry_at, fault = now + RETRY_DELAY, None
    async with services.db.transaction() as tx:
        await daily_posts.release(tx, guild_id, channel_id, retry_at, fault)


async def _announcement(db: Connection, guild_id: int, today: date) -> Screen:
    wins = await TODAY.entries(db, guild_id, today - DAY)
    lines = TODAY.lines(wins, range(len(wins))[:PLACES])
    if len(wins) > PLACES:
        lines.append(_("…and {count} more.", count=number(len(wins) - PLACES)))
    return Screen(
        title=_("Daily hunt, {date}", date=today),
        text=_("A new cave is open, the same for everyone. You have one attempt, and only you see your game."),
        fields=(Field(_("Yesterday"), "\n".join(lines) or _("Nobody here had a ranked win."), wide=True),),
        tone=Tone.LEAD,
        rows=((Button(_("Play"), Action("daily.play"), tone=Tone.GOOD), leaderboard_button()),),
        delivery=Delivery.PUBLIC,
    )
