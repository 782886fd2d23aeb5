"""Does what a party needs when nobody presses: it keeps deadlines, edits the card, and posts turns and the end.

Answers can reach Discord in any order, so a card is trusted only if its last write was sent after every other had
finished, and showed the party's present revision. Any other card is edited. The revision that is known to be shown is
stored, so that a restart takes up the edits that were still due.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from msgspec import Struct

from bot.engine import Refused, _
from bot.engine.languages import find_language, using
from bot.features.party import history
from bot.features.party.tables import party_cards
from bot.features.party.tables.party_cards import CardMessage
from bot.features.party.updates import Parties
from bot.host.outbox import Delayed, EditResult, Outbox, Undeliverable
from bot.host.request import Conflict
from bot.host.screen import NOTHING_TO_SHOW, Screen, SharedCard
from bot.host.session import GameUnavailable
from bot.storage.database import DATABASE_FAULTS
from bot.storage.tables import turns
from bot.storage.tables.saves import DamagedSave
from bot.timing.limits import KeyedLock
from bot.workers.jobs import Busy, JobFailed

log = logging.getLogger(__name__)

SETTLE_DELAY = 0.5  # seconds for answers that are on their way to arrive
EDIT_INTERVAL = 1.2  # Discord allows about one edit a second in a channel
MAX_CONCURRENT_EDITS = 10  # and 50 requests a second in all
DEBOUNCE = 0.2  # so that a burst of presses is handled in one pass
RETRY_DELAY, DATABASE_RETRY_DELAY = 15.0, 2.0  # when Discord has failed, and when the database has

MAX_BACKLOG, MERGED_TURNS = 60, 5  # when a thread is further behind than the first, each message has so many turns
POLL_INTERVAL = 30.0  # for what no press here announces, such as a change by another process

_Job = Callable[[int], Awaitable[None]]  # on the party with this id


class _CardWrite(Struct, frozen=True):
    """Records the last write to a party's card."""

    message_id: int
    revision: int | None  # None if it may have failed or been overtaken
    at: float


class PartyScheduler:
    def __init__(self, parties: Parties, outbox: Outbox) -> None:
        self._parties, self._services, self._db, self._outbox = parties, parties.services, parties.services.db, outbox
        parties.on_change = self._wake_soon
        self._wake_at = 0.0
        self._sleep: asyncio.Timeout | None = None
        self._writes: dict[int, _CardWrite] = {}
        self._jobs: dict[tuple[_Job, int], asyncio.Task[None]] = {}
        self._channels, self._retiring = KeyedLock(), KeyedLock()
        self._editing = asyncio.Semaphore(MAX_CONCURRENT_EDITS)

    async def run(self) -> None:
        """Start what is due, and then sleep until more may be."""
        self._wake_at = asyncio.get_running_loop().time() + POLL_INTERVAL
        await self.run_due()
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(self._wake_at) as self._sleep:
                    await asyncio.sleep(POLL_INTERVAL)
        finally:
            self._sleep = None

    def wake_within(self, seconds: float) -> None:
        self._wake_at = min(self._wake_at, asyncio.get_running_loop().time() + seconds)
        if self._sleep and not self._sleep.expired():
            self._sleep.reschedule(self._wake_at)

    def card_written(self, card: SharedCard, message_id: int, began: float, *, succeeded: bool = True) -> None:
        """Note that a public message was given this card, by a request sent at `began` on the monotonic clock."""
        self._wake_soon()
        last = self._writes.get(card.id)
        alone = last is None or last.at <= began
        revision = card.revision if succeeded and alone else None
        self._writes[card.id] = _CardWrite(message_id, revision, time.monotonic())

    async def posted(self, party_id: int, message_id: int) -> None:
        """Make this message the party's card, unless a newer one is. The card before it loses its controls."""
        old = await party_cards.find(self._db, party_id)
        if old is None or message_id <= (old.message_id or 0):
            return
        async with self._db.transaction() as tx:
            await party_cards.move(tx, party_id, message_id)
        if old.message_id and old.editable:
            await self._retire(old, old.message_id)

    async def _retire(self, old: CardMessage, message_id: int) -> None:
        """Take the controls off a card that has been replaced. In a thread the rest of it stays, to be read."""
        with using(language := find_language(old.language)):
            text = _("Look further on in the channel, or use /party card.")
            moved = Screen(title=_("This party’s card has moved"), text=text, language=language)
        # Only one such edit queues for the channel at a time, so that a card under way waits for no more.
        async with self._retiring[old.channel_id], self._channels[old.channel_id], self._editing:
            await self._outbox.edit(
                old.guild_id, old.channel_id, message_id, NOTHING_TO_SHOW if old.in_thread else moved
            )
            await asyncio.sleep(EDIT_INTERVAL)

    async def run_due(self) -> None:
        """Start whatever is due, and wake again at the next deadline."""
        now, asked = int(self._services.clock()), set(self._writes)
        try:
            messages = await party_cards.due(self._db, now, asked)
            deadline = await party_cards.next_deadline(self._db, now)
        except DATABASE_FAULTS as fault:
            log.warning("Parties are put off, because the database did not answer: %s", fault)
            self.wake_within(DATABASE_RETRY_DELAY)
            return
        if deadline is not None:
            self.wake_within(deadline - self._services.clock())
        for gone in asked - {message.id for message in messages}:
            self._writes.pop(gone, None)
        for message in messages:
            if not self._outbox.serves(message.guild_id):
                continue
            if message.deadline is not None and message.deadline <= now:
                self._start(self._expire, message.id)
            elif message.to_post:
                self._start(self._sync_card, message.id)
            elif (self._sync_card, message.id) not in self._jobs:
                self._start(self._check_card, message.id)

    async def wait_until_idle(self) -> None:
        while self._jobs:
            await asyncio.wait(self._jobs.values())

    async def aclose(self) -> None:
        """Cancel the jobs under way. Whatever they had not finished is still due in the database."""
        jobs = list(self._jobs.values())
        for job in jobs:
            job.cancel()
        await asyncio.gather(*jobs, return_exceptions=True)

    def _wake_soon(self) -> None:
        self.wake_within(DEBOUNCE)

    def _start(self, work: _Job, party_id: int) -> None:
        """Start a job, unless the party has one of that kind. So a slow edit delays no deadline and no other party."""
        key = work, party_id
        if key not in self._jobs:
            self._jobs[key] = job = asyncio.create_task(self._guarded(work, party_id))
            job.add_done_callback(lambda _: self._jobs.pop(key))
            job.add_done_callback(lambda _: self._wake_soon())

    async def _guarded(self, work: _Job, party_id: int) -> None:
        try:
            await work(party_id)
        except GameUnavailable:
            await asyncio.sleep(POLL_INTERVAL)
        except (Conflict, Refused, DamagedSave):
            pass  # another process got there first, or the party is gone
        except (*DATABASE_FAULTS, Busy, JobFailed) as fault:
            log.warning("A party’s job is put off: %r", fault)
            await asyncio.sleep(DATABASE_RETRY_DELAY)
        except Delayed as delay:
            log.warning("A party’s message is put off: %s", delay)
            await asyncio.sleep(RETRY_DELAY)
        except Exception:
            log.exception("A job of party %s failed", party_id)
            await asyncio.sleep(RETRY_DELAY)

    async def _expire(self, party_id: int) -> None:
        await self._parties.current(party_id)
        self._start(self._sync_card, party_id)

    async def _check_card(self, party_id: int) -> None:
        write = self._writes.get(party_id)
        await asyncio.sleep(SETTLE_DELAY)
        if self._writes.get(party_id) is write:  # otherwise presses are still redrawing it
            self._start(self._sync_card, party_id)

    async def _sync_card(self, party_id: int) -> None:
        write = self._writes.get(party_id)
        if write:
            await self.posted(party_id, write.message_id)  # in case its id was lost in a crash
        message = await party_cards.find(self._db, party_id)
        if message is None:
            return
        if message.to_post:
            await self._post_turns(message)
            return
        if message.to_announce:
            await self._announce(message)
        shown = message.shown
        if write:
            shown = write.revision if write.message_id == message.message_id and write.revision is not None else -1
        if shown != message.revision and message.message_id and message.editable:
            await self._redraw(message, message.message_id)
        else:
            await self._mark_shown(party_id, message.revision, write)

    async def _post_turns(self, message: CardMessage) -> None:
        """Post the turns that have no message yet, in order. The latest is the card, and has the controls.

        What has been posted is stored, so that none is left out after a restart or after Discord has failed.
        """
        state = await self._parties.current(message.id)
        party, latest = state.party, state.session.save.turn
        first = message.posted + 1 if message.in_thread else latest
        step = 1 if latest - first <= MAX_BACKLOG else MERGED_TURNS
        try:
            for number in range(first, latest, step):
                rows = await turns.between(self._db, party.id, number, min(number + step, latest) - 1)
                screen = history.earlier_turns(state, rows)
                await self._outbox.post(party.guild_id, party.channel_id, screen, f"{party.id:x}-{number}")
                async with self._db.transaction() as tx:
                    await party_cards.mark_posted(tx, party.id, rows[-1].number)
            card, began = state.rules.public_card(state), time.monotonic()
            key = f"{party.id:x}-{latest if party.started else 'lobby'}"
            message_id = await self._outbox.post(party.guild_id, party.channel_id, card, key)
        except Undeliverable as fault:  # it is tried again after the next press
            log.warning("A party’s turn cannot be posted: %s", fault)
            self._writes.pop(party.id, None)
            await self._mark_shown(party.id, party.revision, None)
            return
        async with self._db.transaction() as tx:
            await party_cards.mark_posted(tx, party.id, latest)
            await party_cards.move(tx, party.id, message_id)
        self._writes.pop(party.id, None)
        self.card_written(state.shared_card, message_id, began)
        if message.message_id and message.message_id != message_id and message.editable:
            self._start(partial(self._retire, message), message.message_id)

    async def _announce(self, message: CardMessage) -> None:
        """Post the message that ends a party. If that is refused, its own card still has the result."""
        state = await self._parties.current(message.id)
        if screen := await state.rules.announcement(self._services, state):
            with suppress(Undeliverable):
                key = f"{message.id:x}-e{state.session.save.turn}"
                await self._outbox.post(message.guild_id, state.party.channel_id, screen, key)
        async with self._db.transaction() as tx:
            await party_cards.mark_announced(tx, message.id)

    async def _mark_shown(self, party_id: int, revision: int, write: _CardWrite | None) -> None:
        """Record that the card needs no more edits for this revision."""
        async with self._db.transaction() as tx:
            await party_cards.mark_shown(tx, party_id, revision)
        if write and self._writes.get(party_id) is write:
            del self._writes[party_id]

    async def _redraw(self, message: CardMessage, message_id: int) -> None:
        async with self._channels[message.channel_id], self._editing:
            latest = await party_cards.find(self._db, message.id)
            if latest is None or latest.message_id != message_id:
                return  # it was reposted while this waited
            state = await self._parties.current(message.id)
            if state.in_thread and state.session.save.turn != latest.posted:
                return  # that message is the record of an earlier turn
            card = state.rules.public_card(state)
            assert card.shared
            began = time.monotonic()
            outcome = await self._outbox.edit(message.guild_id, message.channel_id, message_id, card)
            self.card_written(card.shared, message_id, began, succeeded=outcome is not EditResult.FAILED)
            if outcome is EditResult.REFUSED:
                async with self._db.transaction() as tx:
                    await party_cards.mark_refused(tx, message.id, message_id)
            await asyncio.sleep(EDIT_INTERVAL)
        if outcome is EditResult.FAILED:
            await asyncio.sleep(RETRY_DELAY)
