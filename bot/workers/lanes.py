"""Decides whose job runs next.

There are two lanes, each with its own slots, so that short work never queues behind long work. In each lane the
servers take turns. Nothing here guesses what a job will cost: a job is refused only when it has really waited too long.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from bot.workers.jobs import Busy, Limits

SHORT_SECONDS = 1.0  # a short job that runs for longer than this is moved to the long lane


@dataclass(eq=False, slots=True)
class _Entry:
    owner: int
    limits: Limits
    started: asyncio.Event = field(default_factory=asyncio.Event)
    overdue: bool = False


class _Lane:
    """Holds a number of slots, and the jobs that wait for one."""

    def __init__(self, slots: int) -> None:
        self._slots = slots
        self.running: list[_Entry] = []
        self.waiting: dict[int, list[_Entry]] = {}  # by owner, in the order of the owners' turns

    @property
    def has_room(self) -> bool:
        return len(self.running) < self._slots

    def start_waiting_jobs(self) -> None:
        """Fill the free slots, giving one job to each owner in turn."""
        while self.has_room and (owner := next(filter(self._may_start, self.waiting), None)) is not None:
            entry = min(self.waiting[owner], key=lambda each: each.limits.optional)
            self.remove(entry)
            if owner in self.waiting:
                self.waiting[owner] = self.waiting.pop(owner)  # to the back of the line
            self.running.append(entry)
            entry.started.set()

    def remove(self, entry: _Entry) -> None:
        """Take a job out of this lane, if it is waiting or running here."""
        if entry in self.running:
            self.running.remove(entry)
        elif entry in self.waiting.get(entry.owner, ()):
            self.waiting[entry.owner].remove(entry)
            if not self.waiting[entry.owner]:
                del self.waiting[entry.owner]

    def _may_start(self, owner: int) -> bool:
        """Return whether the owner may have another slot. One is always left for the other owners."""
        return sum(entry.owner == owner for entry in self.running) < max(1, self._slots - 1)


class Lanes:
    """Hands out the slots of the short lane and the long lane."""

    def __init__(self, slots: int) -> None:
        self._short, self._long = _Lane(slots), _Lane(slots)

    @property
    def waiting(self) -> int:
        """Return the number of jobs that have no slot yet."""
        return sum(len(entries) for lane in (self._short, self._long) for entries in lane.waiting.values())

    @asynccontextmanager
    async def slot(self, owner: int, limits: Limits) -> AsyncIterator[None]:
        """Hold a slot for the length of the block, or raise `Busy` if none is free within `limits.wait`."""
        entry = _Entry(owner, limits)
        lane = self._long if limits.long else self._short
        lane.waiting.setdefault(owner, []).append(entry)
        self._dispatch()
        timer = None
        try:
            try:
                async with asyncio.timeout(limits.wait):
                    await entry.started.wait()
            except TimeoutError:
                raise Busy(f"no worker was free for {limits.wait:g} s") from None
            timer = asyncio.get_running_loop().call_later(SHORT_SECONDS, self._mark_overdue, entry)
            yield
        finally:
            if timer:
                timer.cancel()
            self._short.remove(entry)
            self._long.remove(entry)
            self._dispatch()

    def _mark_overdue(self, entry: _Entry) -> None:
        entry.overdue = True
        self._dispatch()

    def _dispatch(self) -> None:
        """Start every job that can start."""
        self._long.start_waiting_jobs()
        # A short job can turn out to be long, as a story's endless loop does. Moving it frees its slot for others.
        for entry in list(self._short.running):
            if entry.overdue and self._long.has_room:
                self._short.remove(entry)
                self._long.running.append(entry)
        self._short.start_waiting_jobs()
