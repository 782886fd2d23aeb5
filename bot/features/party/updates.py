"""Reads and changes parties.

Updates that arrive together share one read and one commit, and each sees those before it. So a hundred ballots cost
about what a few do. Between processes, the party's revision decides whose commit stands.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial
from weakref import WeakValueDictionary

from msgspec.structs import replace

from bot.engine import Refused, _
from bot.engine.languages import Language, current_language, find_language, using
from bot.features.party.state import PartyRules, PartyState, Typing
from bot.features.party.tables import parties, party_cards
from bot.features.party.tables.parties import Mode
from bot.features.tools.things import surveyed
from bot.host.request import Services
from bot.host.session import load_session
from bot.storage.batching import Batcher
from bot.storage.database import CommitUnknown, Connection
from bot.storage.tables.saves import DamagedSave

# It returns the party as it should be, and commits nothing. To change nothing, it returns the object that it was given.
Update = Callable[[PartyState], Awaitable[PartyState]]


@dataclass(slots=True)
class _Pending:
    update: Update
    language: Language  # of its refusal
    is_applied: bool = False  # so it is in a commit that may yet take effect


class Parties:
    """Applies the updates of each party one after another, and commits them."""

    def __init__(self, services: Services, rules: Mapping[Mode, PartyRules]) -> None:
        self.services, self._rules = services, rules
        self.on_change: Callable[[], None] = lambda: None  # called when this process has changed a party
        self.typing = Typing()
        self._batchers: WeakValueDictionary[int, Batcher[_Pending, PartyState | Exception]] = WeakValueDictionary()

    async def apply(self, party_id: int, update: Update) -> PartyState:
        """Apply an update, and return the party once it is on disk. Raise whatever the update raises."""
        batcher = self._batchers.setdefault(party_id, Batcher(self.services.db, partial(self._apply_batch, party_id)))
        pending = _Pending(update, current_language.get())
        try:
            result = await batcher.submit(pending)
        except asyncio.CancelledError:
            if pending.is_applied:
                raise CommitUnknown from None
            raise
        if isinstance(result, Exception):
            raise result
        if result.party.things_on:  # after the batch, so that no other member's update waits for it
            return replace(result, session=await surveyed(self.services, result.party.guild_id, result.session))
        return result

    async def apply_if_open(self, party_id: int, update: Update) -> PartyState:
        """Do as `apply` does, but raise `Refused` if the party has ended."""

        async def if_open(state: PartyState) -> PartyState:
            state.require_open()
            return await update(state)

        return await self.apply(party_id, if_open)

    async def current(self, party_id: int) -> PartyState:
        """Return a party as it stands, once the updates before this call, and any deadline, have taken effect."""

        async def unchanged(state: PartyState) -> PartyState:
            return state

        return await self.apply(party_id, unchanged)

    async def _apply_batch(self, party_id: int, db: Connection, batch: list[_Pending]) -> list[PartyState | Exception]:
        """Apply updates in order, up to the first that plays a shared turn. The rest wait for its commit."""
        stored = await self._read(party_id)
        if stored.overdue(self.services.clock()):  # first, so that no press counts after a deadline
            stored = await self._commit(stored, self._revised(await stored.rules.expire(self.services, stored)))
        state = stored
        failures: list[Exception | None] = []
        for pending in batch:
            pending.is_applied = True
            try:
                with using(pending.language):
                    updated = await pending.update(state)
            except Exception as error:
                failures.append(error)
                continue
            failures.append(None)
            state = state if updated is state else self._revised(updated)
            if state.session is not stored.session:
                break
        if state is not stored:
            state = await self._commit(stored, state)
        if not state.is_race:
            state = replace(state, last_turn=await state.session.last_turns(db, 1))
        return [failure or state for failure in failures]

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
                session = await load_session(self.services.contents, save)
        except DamagedSave:
            async with db.transaction() as tx:
                await parties.mark_damaged(tx, party_id)
            raise
        return PartyState(
            party, await parties.members(db, party_id), session, self._rules[party.mode], typing=self.typing
        )

    async def _commit(self, stored: PartyState, state: PartyState) -> PartyState:
        """Commit all that differs from the stored party, and return the party as it then is."""
        party_id, has_ended = state.party.id, state.party.ended and not stored.party.ended
        if has_ended:
            state = await state.rules.after_ending(self.services, state)
            state = state.with_writes(parties.close_saves(party_id))
        if state.party.started and not stored.party.started and not state.is_race:
            state = state.with_writes(party_cards.post_again(party_id))  # a new message is what people notice
        changed_members = set(state.members) - set(stored.members)
        await self.services.commit(
            parties.revise(state.party, stored.party.revision),
            *map(parties.put_member, changed_members),
            *state.unsaved,
        )
        self.on_change()
        return await self._read(party_id) if has_ended else replace(state, unsaved=())
