"""Running a function in a worker. Workers start on demand and leave when idle, and equal jobs are done once."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from cachetools import TTLCache

from bot.host.workers import jobs
from bot.host.workers.fair_queue import Busy, FairQueue, Owner
from bot.host.workers.jobs import Job, Limits
from bot.host.workers.process import Worker, WorkerProcess

T = TypeVar("T")

WORKERS = 2
IDLE_TIMEOUT = 60.0
CACHE_BYTES, CACHE_SECONDS = 4 << 20, 600  # of outcomes, so that a retried request does not repeat its work
USUAL_LIMITS = Limits()


@dataclass(slots=True)
class _Shared:
    task: asyncio.Task[bytes]
    callers: int = 0


class WorkerPool:
    def __init__(self, size: int = WORKERS, new_worker: Callable[[], Worker] = WorkerProcess) -> None:
        self.queue, self._new_worker = FairQueue(size), new_worker
        self.workers: set[Worker] = set()
        self.jobs_run = self.jobs_refused = 0
        self._idle: dict[Worker, asyncio.TimerHandle] = {}
        self._under_way: dict[bytes, _Shared] = {}  # by digest
        self._outcomes: TTLCache[bytes, bytes] = TTLCache(CACHE_BYTES, CACHE_SECONDS, getsizeof=_cached_size)
        self._killing: set[asyncio.Task[None]] = set()
        self._stopped = False

    async def run(self, owner: Owner, function: Callable[..., T], *args: Any, limits: Limits = USUAL_LIMITS) -> T:
        """Call a pure function. It raises what the function does, or else `Busy` or `JobFailed`."""
        job = jobs.encode(function, args, limits)
        result: T = jobs.result_of(job, self._outcomes.get(job.digest) or await self._shared_outcome(owner, job))
        return result

    def stop(self) -> None:
        """End every job, and take no more. Their callers get `Busy`."""
        self._stopped = True
        for shared in self._under_way.values():
            shared.task.cancel()

    async def aclose(self) -> None:
        self.stop()
        await asyncio.gather(*(shared.task for shared in self._under_way.values()), return_exceptions=True)
        for worker in list(self.workers):
            self._discard(worker)
        await asyncio.gather(*self._killing)

    async def _shared_outcome(self, owner: Owner, job: Job) -> bytes:
        if self._stopped:
            raise Busy("the bot is stopping")
        if job.digest not in self._under_way:
            self._under_way[job.digest] = _Shared(asyncio.create_task(self._execute(owner, job)))
        shared = self._under_way[job.digest]
        shared.callers += 1
        try:
            await asyncio.wait([shared.task])  # which, if this caller is cancelled, leaves the job to the others
        finally:
            shared.callers -= 1
            if not shared.callers:
                del self._under_way[job.digest]
                shared.task.cancel()
        if shared.task.cancelled():
            raise Busy("the bot is stopping")
        return shared.task.result()

    async def _execute(self, owner: Owner, job: Job) -> bytes:
        try:
            entry = await self.queue.acquire(owner, job)
        except Busy:
            self.jobs_refused += 1
            raise
        worker, began = self._take_worker(), None
        try:
            if not worker.usable:
                await worker.start()
            began = time.monotonic()
            self.jobs_run += 1
            outcome = await worker.call(job)
        except BaseException:
            self._discard(worker)
            raise
        else:
            self._put_back(worker)
        finally:
            self.queue.release(entry, None if began is None else time.monotonic() - began)
        if _cached_size(outcome) <= CACHE_BYTES // 4:
            self._outcomes[job.digest] = outcome
        return outcome

    def _take_worker(self) -> Worker:
        """The one that worked last, since its caches are the warmest and the others can then leave."""
        while self._idle:
            worker, timer = self._idle.popitem()
            timer.cancel()
            if worker.usable:
                return worker
            self._discard(worker)
        self.workers.add(worker := self._new_worker())
        return worker

    def _put_back(self, worker: Worker) -> None:
        delay = IDLE_TIMEOUT if worker.usable else 0
        self._idle[worker] = asyncio.get_running_loop().call_later(delay, self._discard, worker)

    def _discard(self, worker: Worker) -> None:
        if timer := self._idle.pop(worker, None):
            timer.cancel()
        self.workers.discard(worker)
        self._killing.add(task := asyncio.create_task(worker.kill()))
        task.add_done_callback(self._killing.discard)


def _cached_size(outcome: bytes) -> int:
    return len(outcome) + 400  # and about this much to keep track of it
