"""Reading and changing a party.

Updates that arrive together are batched: one read, each update in the order that it came, and one write. So a hundred
presses cost about what a few do, and each sees those before it. Between processes, optimistic locking decides.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from weakref import WeakValueDictionary

from msgspec.structs import replace

from bot.engine import Refused, _
from bot.engine.languages import Language, current_language, find_language, using
from bot.features.party import credit, voting
from bot.features.party.state import PartyState
from bot.host.limits import RateLimit
from bot.host.request import Conflict, Services
from bot.host.session import load_session
from bot.storage.batching import ReadBatcher
from bot.storage.database import CommitUnknown, Connection, Write
from bot.storage.tables import changes, parties
from bot.storage.tables.saves import DamagedSave

REPOST_BURST, REPOST_SECONDS = 10, 10  # each repost costs an edit, of which a channel has few

Update = Callable[[PartyState], Awaitable[PartyState]]  # it writes nothing; the same object back changes nothing


@dataclass(slots=True)
class _Pending:
    update: Update
    language: Language  # of its refusal
    taken: bool = False  # into a write that may yet be committed
    failure: Exception | None = None


class Parties:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.on_change: Callable[[], None] = lambda: None  # called when this process has changed a party
        self.reposts = RateLimit(REPOST_BURST, 1 / REPOST_SECONDS, services.clock)  # by party
        self._batchers: WeakValueDictionary[int, ReadBatcher[_Pending, PartyState]] = WeakValueDictionary()

    async def apply(self, party_id: int, update: Update) -> PartyState:
        """The party once this update, and those batched with it, are on disk."""
        batcher = self._batchers.setdefault(party_id, ReadBatcher(self.services.db, partial(self._run, party_id)))
        pending = _Pending(update, current_language.get())
        try:
            state = await batcher.submit(pending)
        except asyncio.CancelledError:
            if pending.taken:
                raise CommitUnknown from None
            raise
        if pending.failure:
            raise pending.failure
        return state

    async def apply_if_open(self, party_id: int, update: Update) -> PartyState:
        async def if_open(state: PartyState) -> PartyState:
            state.require_open()
            return await update(state)

        return await self.apply(party_id, if_open)

    async def current(self, party_id: int) -> PartyState:
        async def unchanged(state: PartyState) -> PartyState:
            return state

        return await self.apply(party_id, unchanged)

    async def _run(self, party_id: int, db: Connection, batch: list[_Pending]) -> list[PartyState]:
        for pending in batch:
            pending.taken = True
        before = after = await self._read(party_id)
        if before.overdue(self.services.clock()):  # first, so that no press counts after a deadline
            after = self._revised(await voting.expire(self.services, before))
        for pending in batch:
            try:
                with using(pending.language):
                    updated = await pending.update(after)
            except Exception as error:
                pending.failure = error
            else:
                after = after if updated is after else self._revised(updated)
        if after is not before:
            writes: list[Write] = []
            if after.party.ended and not before.party.ended:
                after, writes = await credit.for_ending(db, after)
            elif before.party.ended and not after.party.ended:
                writes = credit.for_shared_game(before, sign=-1)
            await self._write(before, after, writes)
            after = await self._read(party_id) if after.party.ended else replace(after, unsaved=())
        return [after if after.racing else replace(after, last_turn=await after.session.rows(db, 1))] * len(batch)

    def _revised(self, state: PartyState) -> PartyState:
        now = int(self.services.clock())
        return state.with_turn_deadline().with_party(revision=state.party.revision + 1, played_at=now)

    async def _read(self, party_id: int) -> PartyState:
        db = self.services.db
        try:
            found = await parties.find(db, party_id)
            if found is None:
                raise Refused(_("That party is gone. Start another with /party start."))
            party, save = found
            with using(find_language(party.language)):
                return PartyState(party, await parties.members(db, party_id), await load_session(self.services, save))
        except DamagedSave:
            async with db.transaction() as tx:
                await parties.mark_damaged(tx, party_id)
            raise

    async def _write(self, before: PartyState, after: PartyState, writes: list[Write]) -> None:
        """All that differs, or nothing if the party or a save has changed since it was read."""
        party, unchanged = after.party, {id(member) for member in before.members}
        async with self.services.db.transaction() as tx:
            if not await parties.revise(tx, party, before.party.revision):
                raise Conflict
            if not all(await changes.apply(tx, after.unsaved)):
                raise Conflict
            await parties.put_members(tx, [member for member in after.members if id(member) not in unchanged])
            for write in writes:
                await write.run(tx)
            if party.ended:
                await parties.close_saves(tx, party.id)
        self.services.count_turns(after.unsaved)
        self.on_change()
