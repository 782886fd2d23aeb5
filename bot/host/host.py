"""The one door to the games. Whatever goes wrong behind it, a Screen comes back that tells the truth."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, tzinfo

from msgspec.structs import replace

from bot.engine.action import Action, Refused
from bot.engine.screen import Screen, Ticket
from bot.host import notices, routes
from bot.host.crowd import Queues, RateLimit
from bot.host.shelf import Shelf
from bot.host.suggestions import Suggestion
from bot.host.visit import Conflict, Handler, Services, Visit, Visitor
from bot.storage.batching import ReadBatcher, WriteBatcher
from bot.storage.database import CommitUnknown, Database, Unavailable
from bot.storage.tables import changes, contexts, saves
from bot.storage.tables.contexts import ContextKey

log = logging.getLogger(__name__)

PATIENCE = 8.0  # seconds until a player is told that the database has not answered
SUGGESTION_PATIENCE = 2.0  # autocomplete cannot be deferred
FLOOD_BURST, FLOOD_RATE = 60, 10.0
DATABASE_FAULTS = (Unavailable, CommitUnknown)  # those that pass, for work done outside a visit


class Host:
    def __init__(
        self,
        db: Database,
        *,
        zone: tzinfo = UTC,
        flood_burst: int = FLOOD_BURST,
        flood_rate: float = FLOOD_RATE,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.services = Services(
            db, WriteBatcher(db, changes.apply), Shelf(db), clock, zone, RateLimit(1, 1 / 60, clock)
        )
        self._seats = ReadBatcher(db, contexts.find)
        self._flood = RateLimit(flood_burst, flood_rate, time.monotonic)
        self._queues = Queues()
        self._deadlines: set[asyncio.Timeout] = set()

    async def type_line(self, visitor: Visitor, line: str, ticket: Ticket | None = None) -> Screen:
        """Answer a typed command, in the ticket's game or else the visitor's current one."""
        return await self.serve(visitor, lambda visit: routes.typed(visit, line, ticket), ticket)

    async def press(self, visitor: Visitor, action: Action, ticket: Ticket | None) -> Screen:
        """Answer a control of one of our own screens."""
        return await self.serve(visitor, lambda visit: routes.pressed(visit, action, ticket), ticket)

    async def serve(
        self, visitor: Visitor, handler: Handler, ticket: Ticket | None = None, *, patience: float = PATIENCE
    ) -> Screen:
        """Run any handler, after the visitor's earlier ones. It may be run again, so it must write only once."""
        if not self._flood.allows(visitor.id):
            return notices.SLOW_DOWN
        deadline = asyncio.timeout(patience)
        try:
            async with deadline:
                self._deadlines.add(deadline)
                async with self._queues[visitor.id]:
                    return await self._visit(visitor, handler, ticket)
        except (Unavailable, TimeoutError) as fault:
            return notices.report_unavailable(fault)
        except CommitUnknown:
            return notices.report_unsure()
        except Exception as error:
            return notices.report_error(error)
        finally:
            self._deadlines.discard(deadline)

    async def suggest(
        self, visitor: Visitor, source: Callable[[Visit], Awaitable[Sequence[Suggestion]]]
    ) -> Sequence[Suggestion]:
        """What to offer while someone types. Any trouble is left for the command itself to explain."""
        if not self._flood.allows(("typing", visitor.id)):
            return ()
        try:
            async with asyncio.timeout(SUGGESTION_PATIENCE):
                return await source(await self._seat(visitor, None))
        except (Refused, saves.DamagedSave, Unavailable, TimeoutError):
            return ()

    def hurry(self, seconds: float) -> None:
        """Bring every visit in hand to an answer within this time."""
        latest = asyncio.get_running_loop().time() + seconds
        for deadline in self._deadlines:
            if not deadline.expired():
                deadline.reschedule(min(deadline.when() or latest, latest))

    async def aclose(self) -> None:
        await self._seats.close()
        await self.services.changes.close()

    async def _visit(self, visitor: Visitor, handler: Handler, ticket: Ticket | None) -> Screen:
        while True:
            visit = await self._seat(visitor, ticket)
            try:
                screen = await handler(visit)
            except Conflict:
                continue
            except Refused as refusal:
                screen = notices.refused(refusal)
            except saves.DamagedSave as damage:
                log.warning("Save %s cannot be read, and was set aside", damage.save_id)
                async with visit.db.transaction() as tx:
                    await saves.mark_damaged(tx, damage.save_id)
                screen = notices.damaged(damage.save_id)
            return replace(screen, plain=True) if visit.seat.plain else screen

    async def _seat(self, visitor: Visitor, ticket: Ticket | None) -> Visit:
        key = ContextKey(visitor.id, visitor.guild, ticket.save if ticket else None, visitor.request)
        return Visit(self.services, visitor, await self._seats.submit(key))
