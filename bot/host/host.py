"""The entry point for front ends. Whatever goes wrong behind it, a Screen comes back that says so truly."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext

from msgspec.structs import replace

from bot.engine import Action, Refused
from bot.engine.languages import ENGLISH, current_language, find_language, using
from bot.host import errors
from bot.host.limits import Deadline, KeyedLock, RateLimit
from bot.host.request import Caller, Conflict, Handler, Request, Services
from bot.host.router import Feature, Router
from bot.host.screen import Delivery, Screen, Ticket
from bot.host.suggestions import Suggestion
from bot.storage.batching import ReadBatcher
from bot.storage.database import CommitUnknown, Deadlock, Unavailable
from bot.storage.tables import contexts, saves
from bot.workers.jobs import Busy, JobFailed

log = logging.getLogger(__name__)

REQUEST_TIMEOUT = 8.0  # seconds until a player is told that the database has not answered
EXTRAS_TIMEOUT = 3.0
SUGGESTION_TIMEOUT = 2.0  # autocomplete cannot be deferred
FLOOD_BURST, FLOOD_RATE = 60, 10.0


class Host:
    def __init__(self, services: Services, features: Sequence[Feature], flood_burst: int, flood_rate: float) -> None:
        self.services, self.router = services, Router(features)
        services.controllers += [feature.controller for feature in features if feature.controller]
        services.turn_hooks += [feature.turn_hook for feature in features if feature.turn_hook]
        services.ending_hooks += [feature.ending_hook for feature in features if feature.ending_hook]
        services.save_finders += [feature.save_finder for feature in features if feature.save_finder]
        self._contexts = ReadBatcher(services.db, contexts.find)
        self._flood = RateLimit(flood_burst, flood_rate, time.monotonic)
        self._player_locks = KeyedLock()
        self._deadlines: set[Deadline] = set()
        self._stopping = False

    async def type_line(self, caller: Caller, line: str, ticket: Ticket | None = None) -> Screen:
        """Answer a typed command, in the ticket's game or else the caller's current one."""
        return await self.serve(caller, lambda request: self.router.typed(request, line, ticket), ticket)

    async def press(self, caller: Caller, action: Action, ticket: Ticket | None) -> Screen:
        """Answer a control of one of our own screens."""
        return await self.serve(caller, lambda request: self.router.pressed(request, action, ticket), ticket)

    async def serve(
        self,
        caller: Caller,
        handler: Handler,
        ticket: Ticket | None = None,
        *,
        timeout: float = REQUEST_TIMEOUT,
        in_order: bool = True,
    ) -> Screen:
        """Run any handler, by default after the caller's earlier ones. It may be run again, so it must write once."""
        with using(find_language(caller.locale)):  # until the player's own choice has been read
            screen = await self._serve(caller, handler, ticket, timeout, in_order)
            language = current_language.get()
        return screen if screen.language or language is ENGLISH else replace(screen, language=language)

    async def _serve(
        self, caller: Caller, handler: Handler, ticket: Ticket | None, timeout: float, in_order: bool
    ) -> Screen:
        if not self._flood.allows(caller.id):
            return errors.slow_down()
        deadline, begun = Deadline(timeout), False
        self._deadlines.add(deadline)
        try:
            async with deadline, self._player_locks[caller.id] if in_order else nullcontext():
                begun = True
                return await self._run(caller, handler, ticket, deadline)
        except (Unavailable, TimeoutError, Busy) as fault:
            if self._stopping:
                return errors.stopping()
            if isinstance(fault, Busy):
                return errors.report_busy(fault)
            return errors.report_unavailable(fault) if begun else errors.behind_earlier_commands()
        except JobFailed as failure:
            return errors.report_job_failed(failure)
        except CommitUnknown:
            return errors.report_commit_unknown()
        except Exception as error:
            return errors.report_error(error)
        finally:
            self._deadlines.discard(deadline)

    async def suggest(
        self, caller: Caller, source: Callable[[Request], Awaitable[Sequence[Suggestion]]]
    ) -> Sequence[Suggestion]:
        """What to offer while someone types. Any trouble is left for the command itself to explain."""
        if not self._flood.allows(("typing", caller.id)):
            return ()
        try:
            async with asyncio.timeout(SUGGESTION_TIMEOUT):
                request = Request(self.services, caller, await self._context(caller, None))
                with using(request.language):
                    return await source(request)
        except (Refused, saves.DamagedSave, Unavailable, TimeoutError, Busy, JobFailed):
            return ()

    def stop_within(self, seconds: float) -> None:
        """Bring every request under way to an answer within this time."""
        self._stopping = True
        asyncio.get_running_loop().call_later(seconds, self.services.workers.stop)
        for deadline in self._deadlines:
            deadline.shorten(seconds)

    async def aclose(self) -> None:
        await self.services.workers.aclose()
        await self._contexts.close()
        await self.services.changes.close()

    async def _run(self, caller: Caller, handler: Handler, ticket: Ticket | None, deadline: Deadline) -> Screen:
        while True:
            request = Request(self.services, caller, await self._context(caller, ticket), deadline)
            current_language.set(request.language)
            try:
                screen = await handler(request)
            except (Conflict, Deadlock):
                continue
            except Refused as refusal:
                screen = errors.refused(refusal)
            except saves.DamagedSave as damage:
                log.warning("Save %s cannot be read, and was set aside", damage.save_id)
                async with request.db.transaction() as tx:
                    await saves.mark_damaged(tx, damage.save_id)
                screen = errors.damaged(damage.save_id)
            screen = await _with_extras(screen, deadline)
            if screen.delivery is Delivery.REPLACE and caller.in_public and request.is_barred:
                screen = replace(screen, delivery=Delivery.REPLACE_PRIVATE, public=False, shared=None)
            return replace(screen, plain=True) if request.player.plain else screen

    async def _context(self, caller: Caller, ticket: Ticket | None) -> contexts.PlayerContext:
        key = contexts.ContextKey(caller.id, caller.guild, ticket.save if ticket else None, caller.request)
        return await self._contexts.submit(key)


async def _with_extras(screen: Screen, deadline: Deadline) -> Screen:
    """A turn may have been committed, so no fault here may be told as one that changed nothing."""
    add_extras = screen.add_extras
    if add_extras is None:
        return screen
    screen = replace(screen, add_extras=None)
    try:
        with deadline.paused():
            async with asyncio.timeout(EXTRAS_TIMEOUT):
                return await add_extras(screen)
    except (Refused, Unavailable, TimeoutError, Busy, JobFailed) as fault:
        log.warning("A card goes without its map or its figures: %r", fault)
        return screen
