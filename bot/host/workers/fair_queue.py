"""Whose job runs next: fair queueing by cost, first between servers and then between a server's members."""

import asyncio
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from bot.host.workers.jobs import Job

T = TypeVar("T")

QUICK, MODERATE = 0.05, 1.0  # seconds
OVERDUE = 0.3  # seconds after which a job that was taken to be quick no longer holds its slot
HALF_LIFE = 30.0  # of what someone has used
MAX_WAITING = 1000  # of one server
MAX_FIGURES = 10_000  # of kinds of job, and of owners


class Owner(NamedTuple):
    server: int  # or the player, outside a server
    member: int


SHARED = Owner(0, 0)  # for work that serves everyone


class Busy(Exception):
    """A job could not start in time. Nothing was done."""


@dataclass(eq=False, slots=True)
class Entry:
    owner: Owner
    job: Job
    turn: asyncio.Future[None] = field(default_factory=asyncio.Future)
    charged: float = 0.0
    began: float = 0.0


class FairQueue:
    """The last free slot is kept from slow jobs, so that a quick one seldom waits at all.

    A job can be slow without warning, as a story's endless loop is. Then a spare slot opens, for quick jobs only.
    """

    def __init__(self, slots: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._slots, self._clock = slots, clock
        self._waiting: dict[Entry, None] = {}  # in the order that they came
        self._running: set[Entry] = set()
        self._timer: asyncio.TimerHandle | None = None
        # Plain dictionaries, since each choice of a job reads both for every job that waits.
        self._costs: dict[Hashable, float] = {}  # by kind of job
        self._used: dict[Hashable, tuple[float, float]] = {}  # seconds, and when they were counted

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    async def acquire(self, owner: Owner, job: Job) -> Entry:
        """Wait for a slot, or raise `Busy`: at once, where the wait would plainly be too long."""
        entry = Entry(owner, job)
        ahead = [each for each in self._waiting if each.owner.server == owner.server]
        shares = (self._expected(each) / max(1, self._slots - 1) for each in ahead)
        hopeless = self._expected(entry) > QUICK and sum(shares) > job.limits.wait
        if hopeless or len(ahead) >= MAX_WAITING:
            raise Busy(f"{len(ahead)} jobs of that server are waiting")
        self._waiting[entry] = None
        self._dispatch()
        try:
            async with asyncio.timeout(job.limits.wait):
                await asyncio.shield(entry.turn)
        except BaseException as error:
            self.release(entry, None)
            if isinstance(error, TimeoutError):
                raise Busy(f"no worker was free for {job.limits.wait:g} s") from None
            raise
        return entry

    def release(self, entry: Entry, cost: float | None, count: int = 1) -> None:
        """`cost` is the seconds that the job ran for, if it ran."""
        self._waiting.pop(entry, None)
        self._running.discard(entry)
        self._charge(entry.owner, (cost or 0) - entry.charged)
        if cost is not None:
            each = cost / count
            _keep(self._costs, entry.job.kind, (each + self._costs.get(entry.job.kind, each)) / 2)
        self._dispatch()

    def cost_of(self, job: Job) -> float:
        """What those of its kind have lately taken, or 0."""
        return self._costs.get(job.kind, 0.0)

    def _dispatch(self) -> None:
        while self._waiting and len(self._running) < self._slots + self._spare_slots() and (entry := self._next()):
            entry.charged, entry.began = self._expected(entry), self._clock()
            self._charge(entry.owner, entry.charged)
            del self._waiting[entry]
            self._running.add(entry)
            entry.turn.set_result(None)
        if self._waiting and self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(OVERDUE / 2, self._look_again)

    def _look_again(self) -> None:
        self._timer = None
        self._dispatch()

    def _overdue(self) -> list[Entry]:
        """The first job of a kind, which is charged nothing, has things to load and does not count."""
        began_by = self._clock() - OVERDUE
        return [it for it in self._running if 0 < it.charged <= QUICK and it.began < began_by]

    def _spare_slots(self) -> int:
        return min(len(self._overdue()), self._slots)

    def _next(self) -> Entry | None:
        """The job that would leave its server, and within that its member, with the least used."""
        best: dict[int, tuple[float, Entry]] = {}
        overdue = [it.owner.server for it in self._overdue()]
        for entry in self._waiting:
            if overdue.count(entry.owner.server) >= self._slots:
                continue  # or one server could fill the spare slots too
            if self._may_start(entry, cost := self._expected(entry)):
                share, server = self._usage(entry.owner) + cost, entry.owner.server
                if server not in best or share < best[server][0]:
                    best[server] = share, entry
        firsts = (entry for _share, entry in best.values())
        return min(firsts, key=lambda it: self._usage(it.owner.server) + self._expected(it), default=None)

    def _may_start(self, entry: Entry, cost: float) -> bool:
        if cost <= QUICK or not self._running:
            return True
        if any(each.owner == entry.owner for each in self._running):
            return False
        if len(self._running) < self._slots - 1:
            return True
        if len(self._running) >= self._slots:
            return False
        return cost <= MODERATE and all(each.owner.server != entry.owner.server for each in self._running)

    def _expected(self, entry: Entry) -> float:
        """The first job of a kind is taken to be quick, and those that come while it runs are not."""
        job, cost = entry.job, self._costs.get(entry.job.kind)
        if cost is None:
            cost = 2 * QUICK if any(each.job.kind == job.kind for each in self._running) else 0.0
        return max(cost, job.limits.least_cost)

    def _usage(self, key: Hashable) -> float:
        seconds, counted_at = self._used.get(key, (0.0, 0.0))
        return seconds and seconds * float(0.5 ** ((self._clock() - counted_at) / HALF_LIFE))

    def _charge(self, owner: Owner, seconds: float) -> None:
        for key in (owner, owner.server):
            _keep(self._used, key, (max(0.0, self._usage(key) + seconds), self._clock()))


def _keep(figures: dict[Hashable, T], key: Hashable, value: T) -> None:
    """The one that was set longest ago makes way."""
    figures.pop(key, None)
    figures[key] = value
    if len(figures) > MAX_FIGURES:
        del figures[next(iter(figures))]
