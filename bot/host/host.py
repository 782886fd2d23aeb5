"""Answers the requests of every front end. Whatever goes wrong, a `Screen` comes back that truly says what happened."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from functools import partial

from msgspec.structs import replace

from bot.engine import Action, Refused
from bot.engine.languages import ENGLISH, current_language, find_language, using
from bot.host import errors
from bot.host.lines import typed_command
from bot.host.request import Caller, Command, Conflict, Handler, Request, Services
from bot.host.screen import Delivery, Screen, TurnRef, without_features
from bot.host.suggestions import Suggestion
from bot.storage.database import CommitUnknown, Deadlock, Unavailable
from bot.storage.tables import saves
from bot.timing.limits import Deadline, KeyedLock, RateLimit
from bot.workers.jobs import Busy, JobFailed

log = logging.getLogger(__name__)

REQUEST_TIMEOUT = 8.0  # seconds until a player is told that the database has not answered
SUGGESTION_TIMEOUT = 2.0  # autocomplete cannot be deferred
FLOOD_BURST, FLOOD_RATE = 60, 10.0

Router = Callable[[Request, Command], Awaitable[Screen]]  # sends a command to the menu or the game that it is for


class Host:
    """Runs each request within its limits, after the same player's earlier ones, and turns faults into answers."""

    def __init__(self, services: Services, router: Router, flood_burst: int, flood_rate: float) -> None:
        self.services, self._router = services, router
        self._flood = RateLimit(flood_burst, flood_rate, time.monotonic)
        self._player_locks = KeyedLock()
        self._deadlines: set[Deadline] = set()
        self._stopping = False

    async def run_command(self, caller: Caller, action: Action) -> Screen:
        """Answer a slash command such as `/move n`, in the caller's current game."""
        # The game still reads the words, which may be a label, an abbreviation or in another language.
        command = Command(action, line=f"/{action}")
        return await self.serve(caller, lambda request: self._router(request, command))

    async def type_line(self, caller: Caller, line: str, turn_ref: TurnRef | None = None) -> Screen:
        """Answer a typed line, in the game of `turn_ref` or else in the caller's current one."""
        return await self.serve(caller, lambda request: self._router(request, typed_command(line, turn_ref)), turn_ref)

    async def press(self, caller: Caller, action: Action, turn_ref: TurnRef | None) -> Screen:
        """Answer a button, a menu or a modal of one of our own screens."""
        if action.verb == "type" and action.words:
            return await self.type_line(caller, action.words, turn_ref)
        command = Command(action, turn_ref=turn_ref)
        return await self.serve(caller, lambda request: self._router(request, command), turn_ref)

    async def serve(
        self, caller: Caller, handler: Handler, turn_ref: TurnRef | None = None, *, timeout: float = REQUEST_TIMEOUT
    ) -> Screen:
        """Run any handler, after the caller's earlier ones. It may be run again, so it must write only once."""
        with using(find_language(caller.locale)):  # until the player's own choice has been read
            screen = await self._serve(caller, handler, turn_ref, timeout)
            language = current_language.get()
        return screen if screen.language or language is ENGLISH else replace(screen, language=language)

    async def _serve(self, caller: Caller, handler: Handler, turn_ref: TurnRef | None, timeout: float) -> Screen:
        """Run a handler within the flood limit and the deadline, and turn any fault into a screen."""
        if not self._flood.allows(caller.id):
            return errors.slow_down()
        deadline, begun = Deadline(timeout), False
        self._deadlines.add(deadline)
        try:
            async with deadline, AsyncExitStack() as held:
                await held.enter_async_context(self._player_locks[caller.id])
                begun = True
                return await self._run(partial(self.services.new_request, caller, turn_ref, deadline, held), handler)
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
        """Return what autocomplete should offer, or nothing if anything goes wrong. The command itself will explain."""
        if not self._flood.allows(("typing", caller.id)):
            return ()
        try:
            async with asyncio.timeout(SUGGESTION_TIMEOUT):
                request = await self.services.new_request(caller)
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

    async def _run(self, new_request: Callable[[], Awaitable[Request]], handler: Handler) -> Screen:
        """Run a handler, and run it again for as long as its commit meets a change that another request made first."""
        while True:
            request = await new_request()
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
            if request.settings.off:
                screen = without_features(screen, request.settings.off)
            if screen.delivery is Delivery.REPLACE and request.caller.in_public and request.is_barred:
                screen = replace(screen, delivery=Delivery.REPLACE_PRIVATE, public=False, shared=None)
            is_plain = request.player.plain and screen.delivery is not Delivery.CLEAR
            return replace(screen, plain=True) if is_plain else screen
