"""What a party needs when nobody presses: deadlines kept, its card put right, and its rows cleared away in the end.

Answers can reach Discord in any order, so a card is trusted only if its last answer set out after every other had
landed, and showed the party's present revision. Any other card is edited. What is known to be shown is stored, so a
restart takes up the edits that were still owed.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from enum import Enum, auto

from msgspec import Struct

from bot.engine.action import Refused
from bot.engine.screen import Screen
from bot.host.crowd import Queues
from bot.host.host import DATABASE_FAULTS
from bot.host.party import cards, ledger
from bot.host.party.cards import PartyCard
from bot.host.visit import Conflict, Services
from bot.storage.tables import parties, party_cards
from bot.storage.tables.party_cards import CardMessage
from bot.storage.tables.saves import DamagedSave

log = logging.getLogger(__name__)

KEPT_DAYS = 14  # after a party was last played
GRACE = 0.5  # seconds for answers that are on their way to land
EDIT_GAP, EDITS_AT_ONCE = 1.2, 10  # Discord allows about one edit a second in a channel, and 50 requests in all
NEWS_GAP = 0.2  # so that a burst of presses is looked at once
RETRY_AFTER, FAULT_PAUSE = 15.0, 2.0  # when Discord has failed, and when the database has

MOVED = Screen(title="This party’s card has moved", text="Look further on in the channel, or use /party card.")


_Work = Callable[[int], Awaitable[None]]  # on the party with this id


class Edit(Enum):
    DONE = auto()
    FAILED = auto()  # for now
    DROPPED = auto()  # this edit cannot succeed, as in an archived thread, though a later one may
    REFUSED = auto()  # the message is gone or out of reach, and must not be tried again


class _Landing(Struct, frozen=True):
    """The last write to a party's card."""

    message_id: int
    revision: int | None  # None if it may have failed or been overtaken
    at: float


class Upkeep:
    def __init__(
        self,
        services: Services,
        edit: Callable[[int, int, Screen], Awaitable[Edit]],
        is_ours: Callable[[int], bool],
        look_in: Callable[[float], None],
    ) -> None:
        """`edit` takes a channel and a message. `is_ours` says whether a server is on this process's shards.

        `look_in` asks for `look_round` to be called within so many seconds.
        """
        self._services, self._db, self._edit, self._is_ours = services, services.db, edit, is_ours
        self._look_in = look_in
        ledger.watchers[services] = self._look_soon
        self._landings: dict[int, _Landing] = {}
        self._jobs: dict[tuple[_Work, int], asyncio.Task[None]] = {}
        self._channels, self._editing = Queues(), asyncio.Semaphore(EDITS_AT_ONCE)

    def landed(self, card: PartyCard, message_id: int, began: float, *, surely: bool = True) -> None:
        """A public message was given this card, by a request that set out at `began` on the monotonic clock."""
        self._look_soon()
        last = self._landings.get(card.party_id)
        alone = last is None or last.at <= began
        revision = card.revision if surely and alone else None
        self._landings[card.party_id] = _Landing(message_id, revision, time.monotonic())

    async def posted(self, party_id: int, message_id: int) -> None:
        """This message is now the party's card, unless a newer one is. The one before loses its controls."""
        old = await party_cards.find(self._db, party_id)
        if old is None or message_id <= (old.message_id or 0):
            return
        async with self._db.transaction() as tx:
            await party_cards.move(tx, party_id, message_id)
        if old.message_id and old.editable:
            async with self._channels[old.channel_id], self._editing:
                await self._edit(old.channel_id, old.message_id, MOVED)
                await asyncio.sleep(EDIT_GAP)

    async def look_round(self) -> None:
        """Start whatever is due, and ask to be called again at the next deadline."""
        now, asked = int(self._services.clock()), set(self._landings)
        try:
            postings = await party_cards.due(self._db, now, asked)
            deadline = await party_cards.next_deadline(self._db, now)
        except DATABASE_FAULTS as fault:
            log.warning("Parties are put off, because the database did not answer: %s", fault)
            self._look_in(FAULT_PAUSE)
            return
        if deadline is not None:
            self._look_in(deadline - self._services.clock())
        for gone in asked - {posting.id for posting in postings}:
            self._landings.pop(gone, None)
        for posting in postings:
            if not self._is_ours(posting.guild_id):
                continue
            if posting.deadline is not None and posting.deadline <= now:
                self._start(self._keep_deadline, posting.id)
            elif (self._put_right, posting.id) not in self._jobs:
                self._start(self._check_card, posting.id)

    async def clear_away(self) -> None:
        if await party_cards.exist(self._db):
            async with self._db.transaction() as tx:
                await parties.prune(tx, int(self._services.clock()) - KEPT_DAYS * 24 * 3600)

    async def channel_deleted(self, guild_id: int, channel_id: int) -> None:
        if await parties.nearest(self._db, guild_id, channel_id, 0):
            async with self._db.transaction() as tx:
                await parties.forget_channel(tx, guild_id, channel_id)

    async def until_idle(self) -> None:
        while self._jobs:
            await asyncio.wait(self._jobs.values())

    async def aclose(self) -> None:
        """Whatever was cut short is still owed in the database."""
        ledger.watchers.pop(self._services, None)
        jobs = list(self._jobs.values())
        for job in jobs:
            job.cancel()
        await asyncio.gather(*jobs, return_exceptions=True)

    def _look_soon(self) -> None:
        self._look_in(NEWS_GAP)

    def _start(self, work: _Work, party_id: int) -> None:
        """One job of a kind for a party, so that a slow edit holds up no deadline and no other party."""
        key = work, party_id
        if key not in self._jobs:
            self._jobs[key] = job = asyncio.create_task(self._guarded(work, party_id))
            job.add_done_callback(lambda _: self._jobs.pop(key))
            job.add_done_callback(lambda _: self._look_soon())

    async def _guarded(self, work: _Work, party_id: int) -> None:
        try:
            with suppress(Conflict, Refused, DamagedSave):  # another process got there first, or the party is no more
                await work(party_id)
        except DATABASE_FAULTS as fault:
            log.warning("A party’s upkeep is put off, because the database did not answer: %s", fault)
            await asyncio.sleep(FAULT_PAUSE)
        except Exception:
            log.exception("The upkeep of party %s failed", party_id)
            await asyncio.sleep(RETRY_AFTER)

    async def _keep_deadline(self, party_id: int) -> None:
        await ledger.current(self._services, party_id)
        self._start(self._put_right, party_id)

    async def _check_card(self, party_id: int) -> None:
        landing = self._landings.get(party_id)
        await asyncio.sleep(GRACE)
        if self._landings.get(party_id) is landing:  # otherwise presses are still redrawing it
            self._start(self._put_right, party_id)

    async def _put_right(self, party_id: int) -> None:
        landing = self._landings.get(party_id)
        if landing:
            await self.posted(party_id, landing.message_id)  # in case its id was lost in a crash
        posting = await party_cards.find(self._db, party_id)
        if posting is None:
            return
        shown = posting.shown
        if landing:
            shown = (
                landing.revision if landing.message_id == posting.message_id and landing.revision is not None else -1
            )
        if shown != posting.revision and posting.message_id and posting.editable:
            await self._redraw(posting, posting.message_id)
        else:
            await self._settle(party_id, posting.revision, landing)

    async def _settle(self, party_id: int, revision: int, landing: _Landing | None) -> None:
        """Nothing more is owed for this revision."""
        async with self._db.transaction() as tx:
            await party_cards.mark_shown(tx, party_id, revision)
        if landing and self._landings.get(party_id) is landing:
            del self._landings[party_id]

    async def _redraw(self, posting: CardMessage, message_id: int) -> None:
        async with self._channels[posting.channel_id], self._editing:
            latest = await party_cards.find(self._db, posting.id)
            if latest is None or latest.message_id != message_id:
                return  # it was reposted while this waited
            card = cards.public_card(await ledger.current(self._services, posting.id))
            began = time.monotonic()
            outcome = await self._edit(posting.channel_id, message_id, card)
            self.landed(card, message_id, began, surely=outcome is not Edit.FAILED)
            if outcome is Edit.REFUSED:
                async with self._db.transaction() as tx:
                    await party_cards.mark_refused(tx, posting.id, message_id)
            await asyncio.sleep(EDIT_GAP)
        if outcome is Edit.FAILED:
            await asyncio.sleep(RETRY_AFTER)
