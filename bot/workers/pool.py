"""Runs a function in a worker process. Workers start on demand, and leave when they are idle."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from cachetools import TTLCache

from bot.workers import jobs
from bot.workers.jobs import USUAL_LIMITS, Busy, Job, Limits
from bot.workers.lanes import Lanes
from bot.workers.process import Worker, WorkerProcess

T = TypeVar("T")

WORKERS = 2  # in each lane
SHARED = 0  # the owner of work that serves every server
IDLE_TIMEOUT = 60.0
CACHE_BYTES, CACHE_SECONDS = 4 << 20, 600


class WorkerPool:
    """Runs pure functions in worker processes. Equal calls are run once, and share the result."""

    def __init__(self, size: int = WORKERS, new_worker: Callable[[], Worker] = WorkerProcess) -> None:
        self.lanes = Lanes(size)
        self.workers: set[Worker] = set()
        self.jobs_run = self.jobs_refused = 0
        self._new_worker = new_worker
        self._idle: dict[Worker, asyncio.TimerHandle] = {}
        self._running: dict[bytes, asyncio.Task[bytes]] = {}  # by the job's digest
        # With this cache, everyone's daily cave is made once, and a request that is retried does not repeat its work.
        self._outcomes: TTLCache[bytes, bytes] = TTLCache(CACHE_BYTES, CACHE_SECONDS, getsizeof=_cached_size)
        self._killing: set[asyncio.Task[None]] = set()
        self._stopped = False

    async def run(self, owner: int, function: Callable[..., T], *args: Any, limits: Limits = USUAL_LIMITS) -> T:
        """Return `function(*args)`, or raise what it raises, or `Busy` or `JobFailed`.

        `owner` is the id of the server that the work is for, or outside a server the player's. Owners take turns.
        """
        job = jobs.encode(function, args, limits)
        outcome = self._outcomes.get(job.digest) or await self._shared_outcome(owner, job)
        result: T = jobs.result_of(job, outcome)
        return result

    def stop(self) -> None:
        """End every job, and take no more. Their callers get `Busy`."""
        self._stopped = True
        for task in self._running.values():
            task.cancel()

    async def aclose(self) -> None:
        """Stop, and wait until every worker has ended."""
        self.stop()
        await asyncio.gather(*self._running.values(), return_exceptions=True)
        for worker in list(self.workers):
            self._discard(worker)
        await asyncio.gather(*self._killing)

    async def _shared_outcome(self, owner: int, job: Job) -> bytes:
        """Start the job, unless an equal one is under way, and wait for its outcome."""
        if self._stopped:
            raise Busy("the bot is stopping")
        task = self._running.get(job.digest)
        if task is None:
            task = self._running[job.digest] = asyncio.create_task(self._execute(owner, job))
            task.add_done_callback(lambda _task: self._running.pop(job.digest))
        await asyncio.wait([task])  # unlike `await task`, this leaves the job running if one caller is cancelled
        if task.cancelled():
            raise Busy("the bot is stopping")
        return task.result()

    async def _execute(self, owner: int, job: Job) -> bytes:
        try:
            async with self.lanes.slot(owner, job.limits):
                outcome = await self._call_worker(job)
        except Busy:
            self.jobs_refused += 1
            raise
        if _cached_size(outcome) <= CACHE_BYTES // 4:
            self._outcomes[job.digest] = outcome
        return outcome

    async def _call_worker(self, job: Job) -> bytes:
        worker = self._take_worker()
        self.jobs_run += 1
        try:
            if not worker.usable:
                await worker.start()
            outcome = await worker.call(job)
        except BaseException:
            self._discard(worker)
            raise
        delay = IDLE_TIMEOUT if worker.usable else 0
        self._idle[worker] = asyncio.get_running_loop().call_later(delay, self._discard, worker)
        return outcome

    def _take_worker(self) -> Worker:
        """Return the idle worker that worked last, so that the others can leave, or else a new one."""
        while self._idle:
            worker, timer = self._idle.popitem()
            timer.cancel()
            if worker.usable:
                return worker
            self._discard(worker)
        worker = self._new_worker()
        self.workers.add(worker)
        return worker

    def _discard(self, worker: Worker) -> None:
        if timer := self._idle.pop(worker, None):
            timer.cancel()
        self.workers.discard(worker)
        task = asyncio.create_task(worker.kill())
        self._killing.add(task)
        task.add_done_callback(self._killing.discard)


def _cached_size(outcome: bytes) -> int:
    return len(outcome) + 400  # the cache needs about this much more for each entry
