"""Reading and changing a party.

All who ask at once are served together: one read, their steps in the order that they came, and one write. So a hundred
presses cost about what a few do, and each sees those before it. Between processes, the party's revision decides.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from weakref import WeakValueDictionary

from msgspec.structs import replace

from bot.engine.action import Refused
from bot.host.party import choosing
from bot.host.party.gathering import Gathering
from bot.host.sitting import sit
from bot.host.visit import Conflict, Services
from bot.storage.batching import ReadBatcher
from bot.storage.database import CommitUnknown, Connection
from bot.storage.tables import changes, parties
from bot.storage.tables.saves import DamagedSave

Step = Callable[[Gathering], Awaitable[Gathering]]  # it writes nothing, and returns the same object to change nothing


@dataclass(slots=True)
class _Request:
    step: Step
    taken: bool = False  # into a write that may yet land
    failure: Exception | None = None


_lines: WeakValueDictionary[tuple[Services, int], ReadBatcher[_Request, Gathering]] = WeakValueDictionary()
watchers: dict[Services, Callable[[], None]] = {}  # told when this process has changed a party


async def apply(services: Services, party_id: int, step: Step) -> Gathering:
    """The party once this step, and those taken with it, are on disk."""
    line = _lines.setdefault((services, party_id), ReadBatcher(services.db, partial(_serve, services, party_id)))
    request = _Request(step)
    try:
        gathering = await line.submit(request)
    except asyncio.CancelledError:
        if request.taken:
            raise CommitUnknown from None
        raise
    if request.failure:
        raise request.failure
    return gathering


async def update(services: Services, party_id: int, step: Step) -> Gathering:
    """The same, for a step that only an open party can take."""

    async def if_open(gathering: Gathering) -> Gathering:
        gathering.require_open()
        return await step(gathering)

    return await apply(services, party_id, if_open)


async def current(services: Services, party_id: int) -> Gathering:
    async def unchanged(gathering: Gathering) -> Gathering:
        return gathering

    return await apply(services, party_id, unchanged)


async def _serve(services: Services, party_id: int, db: Connection, requests: list[_Request]) -> list[Gathering]:
    for request in requests:
        request.taken = True
    before = after = await _read(services, party_id)
    if before.overdue(services.clock()):  # first, so that no press slips in after a deadline
        after = _revised(services, await choosing.run_out(services, before))
    for request in requests:
        try:
            stepped = await request.step(after)
        except Exception as error:
            request.failure = error
        else:
            after = after if stepped is after else _revised(services, stepped)
    if after is not before:
        await _write(services, before, after)
        after = await _read(services, party_id) if after.party.ended else replace(after, unsaved=())
    if not after.racing:
        after = replace(after, happened=tuple(await after.sitting.recall(db, 1)))
    return [after] * len(requests)


def _revised(services: Services, gathering: Gathering) -> Gathering:
    return gathering.with_party(revision=gathering.party.revision + 1, played_at=int(services.clock()))


async def _read(services: Services, party_id: int) -> Gathering:
    try:
        found = await parties.find(services.db, party_id)
        if found is None:
            raise Refused("That party is gone. Start another with /party start.")
        party, save = found
        return Gathering(party, await parties.members(services.db, party_id), await sit(services, save))
    except DamagedSave:
        async with services.db.transaction() as tx:
            await parties.mark_damaged(tx, party_id)
        raise


async def _write(services: Services, before: Gathering, after: Gathering) -> None:
    """All that differs, or nothing if the party or a save has changed since it was read."""
    party, unchanged = after.party, {id(member) for member in before.members}
    async with services.db.transaction() as tx:
        if not await parties.revise(tx, party, before.party.revision):
            raise Conflict
        if not all(await changes.apply(tx, after.unsaved)):
            raise Conflict
        await parties.put_members(tx, [member for member in after.members if id(member) not in unchanged])
        if party.ended:
            await parties.close_saves(tx, party.id)
    services.count_turns(after.unsaved)
    if watcher := watchers.get(services):
        watcher()
