"""Sends a direct message on each day that a player has not yet hunted, to those who ask.

A reminder is claimed before it is sent. So a process killed in between loses one, and none is ever doubled.
"""

import asyncio
import logging

from msgspec.structs import replace

from bot.engine import Action, Button, Field, Tone, _, sentences
from bot.engine.languages import find_language, using
from bot.features.daily import days
from bot.features.daily.boards import days_in_words
from bot.features.daily.tables import attempts, reminders
from bot.features.daily.tables.reminders import Reminder
from bot.host.outbox import Delayed, Outbox, Undeliverable
from bot.host.request import Request, Services
from bot.host.screen import Screen, notice
from bot.storage.tables import players, streaks
from bot.storage.tables.streaks import DAY

log = logging.getLogger(__name__)

CHECK_INTERVAL = 30
SEND_INTERVAL = 0.5  # Discord limits how fast a bot may open direct messages
RETRY_DELAY = 30
MAX_IGNORED = 3
_DAY_SECONDS, _HOUR_SECONDS = 86_400, 3600


async def button(request: Request) -> Button:
    return _switch(is_on=await reminders.is_on(request.db, request.caller.id))


async def choose(request: Request, words: str) -> Screen:
    """Turn a player's reminder on or off. It comes at about the hour when it was asked for, which likely suits them."""
    if words == "off":
        async with request.db.transaction() as tx:
            await reminders.delete(tx, request.caller.id)
        return notice(
            _("Reminders are off"), _("I will not write to you again."), _switch(is_on=False), tone=Tone.PLAIN
        )
    # Many ask at the same moment, just after the daily post, so each is moved by up to an hour.
    due_at = request.now + _DAY_SECONDS - request.caller.id % _HOUR_SECONDS
    await request.services.commit(reminders.put(Reminder(request.caller.id, due_at)))
    text = _(
        "You get a direct message at about this hour, on days when you have not hunted yet. "
        "They stop if you ignore {count} in a row, or if your privacy settings block them.",
        count=MAX_IGNORED,
    )
    return notice(_("Reminders are on"), text, _switch(is_on=True), tone=Tone.GOOD)


async def send_all(services: Services, outbox: Outbox, interval: float = SEND_INTERVAL) -> None:
    """Send the reminders that are due. If Discord puts one off, the rest wait for the next run."""
    while due := await reminders.due(services.db, int(services.clock())):
        for reminder in due:
            try:
                await _send(services, outbox, reminder)
            except Delayed as delay:
                log.warning("A reminder is put off: %s", delay)
                return
            await asyncio.sleep(interval)


async def _send(services: Services, outbox: Outbox, old: Reminder) -> None:
    db, player_id, now = services.db, old.player_id, int(services.clock())
    player = await players.find(db, player_id)
    today = services.today(player.time_zone)
    hunted_today, hunted_yesterday = [
        await attempts.taken(db, day.isoformat(), await days.attempt_mark(services, day, player_id))
        for day in (today, today - DAY)
    ]
    ignored = 0 if hunted_today else 1 if hunted_yesterday else old.ignored + 1
    new = Reminder(player_id, now + _DAY_SECONDS - (now - old.due_at) % _DAY_SECONDS, ignored)
    async with db.transaction() as tx:
        claimed = await reminders.claim(tx, old, new)
        if claimed and ignored > MAX_IGNORED:
            await reminders.delete(tx, player_id)
    if not claimed or hunted_today or ignored > MAX_IGNORED:
        return
    with using(find_language(player.language or player.discord_language)):
        screen = _screen((await streaks.find(db, player_id)).on(today), ignored == MAX_IGNORED)
    try:
        await outbox.tell(player_id, screen, f"{player_id:x}-{today.toordinal():x}")
    except Delayed:
        wait = min(max(RETRY_DELAY, now - old.due_at), _HOUR_SECONDS)  # the later it is, the longer the wait
        async with db.transaction() as tx:
            await reminders.claim(tx, new, replace(old, retry_at=now + wait))
        raise
    except Undeliverable:
        async with db.transaction() as tx:
            await reminders.delete(tx, player_id)


def _screen(streak: int, is_last: bool) -> Screen:
    last = _("Unless you hunt today, this is the last reminder.") if is_last else ""
    return Screen(
        title=_("Today’s cave is open"),
        text=sentences(_("You asked to be reminded of the daily hunt."), last),
        fields=(Field(_("Streak"), days_in_words(streak)),) if streak else (),
        tone=Tone.LEAD,
        rows=((Button(_("Play"), Action("daily.play"), tone=Tone.GOOD), _switch(is_on=True)),),
    )


def _switch(*, is_on: bool) -> Button:
    if is_on:
        return Button(_("Turn reminders off"), Action("daily.remind", "off"))
    return Button(_("Remind me"), Action("daily.remind", "on"))
