"""Sends the daily post to the servers that asked for it, and keeps it up to date.

A post stays due until Discord has taken it, so a process that is killed while sending tries again when it is back.
Every try has the same nonce, by which Discord drops a message that it already has.
"""

import asyncio
import logging
from datetime import UTC, date, datetime

from msgspec.structs import replace

from bot.engine import N_, _, listed, sentences
from bot.engine.languages import find_language, using
from bot.features.daily.days import DAILIES
from bot.features.daily.post_card import post_card
from bot.features.daily.tables import daily_posts
from bot.features.daily.tables.daily_posts import DailyPost
from bot.features.leaderboard.rankings import Scope
from bot.host.outbox import SEND_INTERVAL, Delayed, EditResult, Outbox, Undeliverable
from bot.host.request import Services
from bot.host.screen import Screen
from bot.storage.tables import guilds
from bot.storage.tables.guilds import GuildSettings
from bot.storage.tables.streaks import DAY

log = logging.getLogger(__name__)

CHECK_INTERVAL = 30
EDIT_INTERVAL = 10  # seconds between two edits of one post, however many hunt
CLAIM_SECONDS = 10  # for which no other process tries the same post
RETRY_DELAY, MAX_RETRY_DELAY = 60, 3600
_PERMISSIONS = {
    "view_channel": N_("View Channel"),
    "send_messages": N_("Send Messages"),
    "embed_links": N_("Embed Links"),
}


def explain_fault(fault: str) -> str:
    """Return words for an admin about a fault that `Undeliverable` gave."""
    kind, _space, detail = fault.partition(" ")
    if kind == "lacks":
        names = listed(_(_PERMISSIONS.get(flag, flag)) for flag in detail.split(","))
        return _("I lack {permissions} in that channel.", permissions=names)
    if kind == "refused":
        needs = _("I need View Channel, Send Messages and Embed Links in that channel.")
        return sentences(_("Discord refused it, with error {code}.", code=detail), needs)
    return _("That channel no longer exists.")


def is_off(settings: GuildSettings) -> bool:
    """Return whether a server has turned off all that the post is about."""
    return "daily" in settings.off or settings.off.issuperset(DAILIES)


async def post_all(services: Services, outbox: Outbox, interval: float = SEND_INTERVAL) -> None:
    now = int(services.clock())
    latest_day = datetime.fromtimestamp(now, UTC).date() + DAY  # no time zone is further ahead
    for guild_id, settings, post in await daily_posts.maybe_due(services.db.long_reads, latest_day.isoformat(), now):
        today = services.today(settings.time_zone)
        if post.is_due(today.isoformat(), now) and outbox.reaches(guild_id) and not is_off(settings):
            await _post(services, outbox, replace(Scope.in_guild(services, guild_id, settings), today=today))
            await asyncio.sleep(interval)


async def edit_all(services: Services, outbox: Outbox, interval: float = SEND_INTERVAL) -> None:
    for guild_id in await daily_posts.stale(services.db):
        if outbox.reaches(guild_id):
            await _edit(services, outbox, guild_id)
            await asyncio.sleep(interval)


async def _card(outbox: Outbox, scope: Scope) -> Screen:
    language = find_language(scope.settings.language or outbox.locale_of(scope.guild_id))
    with using(language):
        return replace(await post_card(scope), language=language)


async def _edit(services: Services, outbox: Outbox, guild_id: int) -> None:
    db = services.db
    async with db.transaction() as tx:
        post = await daily_posts.claim_edit(tx, guild_id)
    if not (post.channel_id and post.message_id):
        return
    scope = Scope.in_guild(services, guild_id, await guilds.settings_of(db, guild_id))
    scope = replace(scope, today=date.fromisoformat(post.posted_on))
    outcome = await outbox.edit(guild_id, post.channel_id, post.message_id, await _card(outbox, scope))
    if outcome is EditResult.FAILED:
        await services.commit(daily_posts.stale_in(guild_id))
    elif outcome is EditResult.REFUSED:
        async with db.transaction() as tx:
            await daily_posts.set_message(tx, guild_id, replace(post, message_id=None))


async def _post(services: Services, outbox: Outbox, scope: Scope) -> None:
    guild_id, today, now = scope.guild_id, scope.today, int(services.clock())
    screen = await _card(outbox, scope)
    async with services.db.transaction() as tx:
        claim = await daily_posts.claim(tx, guild_id, today.isoformat(), now, now + CLAIM_SECONDS)
    if claim is None:
        return
    channel_id, tries = claim
    try:
        message_id = await outbox.post(guild_id, channel_id, screen, f"{guild_id:x}-{today.toordinal():x}")
        async with services.db.transaction() as tx:
            await daily_posts.mark_sent(tx, guild_id)
            await daily_posts.set_message(tx, guild_id, DailyPost(channel_id, today.isoformat(), message_id=message_id))
        return
    except Undeliverable as refusal:
        log.info("The daily post of server %d is paused: %s", guild_id, refusal)
        retry_at, fault = now, str(refusal)
    except Delayed as delay:
        log.warning("The daily post of server %d failed, on try %d: %s", guild_id, tries, delay)
        retry_at, fault = now + min(RETRY_DELAY * 2 ** (tries - 1), MAX_RETRY_DELAY), None
    async with services.db.transaction() as tx:
        await daily_posts.release(tx, guild_id, channel_id, retry_at, fault)
