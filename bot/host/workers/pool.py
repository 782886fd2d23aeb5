"""Running a function in a worker. Workers start on demand and leave when idle, and equal jobs are done once.

Waking a worker costs about as much as a story's turn. So small jobs that have to wait anyway go to it in a batch.
"""

import asyncio
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from cachetools import TTLCache

from bot.host.workers import jobs
from bot.host.workers.fair_queue import QUICK, Busy, Entry, FairQueue, Owner
from bot.host.workers.jobs import Job, JobFailed, Limits
from bot.host.workers.process import Worker, WorkerProcess

T = TypeVar("T")

WORKERS = 2
IDLE_TIMEOUT = 60.0
MAX_BATCH = 16
CACHE_BYTES, CACHE_SECONDS = 4 << 20, 600  # of outcomes, so that a retried request does not repeat its work
USUAL_LIMITS = Limits()

Followers = dict[asyncio.Future[bytes | None], Job]  # of a batch's first job. One that is given None must go alone


@dataclass(slots=True)
class _Shared:
    task: asyncio.Task[bytes]
    callers: int = 0


class WorkerPool:
    def __init__(self, size: int = WORKERS, new_worker: Callable[[], Worker] = WorkerProcess) -> None:
        self.queue, self._new_worker = FairQueue(size), new_worker
        self.workers: dict[Worker, set[Hashable]] = {}  # with the kinds of batched job that each has done
        self.jobs_run = self.jobs_refused = 0
        self._idle: dict[Worker, asyncio.TimerHandle] = {}
        self._under_way: dict[bytes, _Shared] = {}  # by digest
        self._filling: dict[Hashable, Followers] = {}  # by server and kind of job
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
        outcome = await self._in_batch(owner, job) if job.limits.batched else None
        outcome = outcome or await self._call(await self._slot(owner, job), {})
        if _cached_size(outcome) <= CACHE_BYTES // 4:
            self._outcomes[job.digest] = outcome
        return outcome

    async def _in_batch(self, owner: Owner, job: Job) -> bytes | None:
        """Follow a job of the same kind and server that is waiting, or else let others follow this one.

        None if the batch failed. Nobody knows whose fault that was, so then each job goes alone.
        """
        key = owner.server, job.kind
        followers = self._filling.get(key)
        if followers is not None and len(followers) + 2 <= self._batch_size(job):
            outcome: asyncio.Future[bytes | None] = asyncio.get_running_loop().create_future()
            followers[outcome] = job
            return await outcome
        followers = self._filling[key] = {}
        try:
            try:
                await asyncio.sleep(0)  # for the requests that were read together with this one
                entry = await self._slot(owner, job)
            finally:
                if self._filling.get(key) is followers:
                    del self._filling[key]
            return await self._call(entry, followers)
        except JobFailed:
            if followers:
                return None
            raise
        finally:
            _answer(followers, [None] * len(followers))

    def _batch_size(self, job: Job) -> float:
        cost = self.queue.cost_of(job)
        return min(MAX_BATCH, jobs.BATCH_SECONDS / 3 / cost) if 0 < cost <= QUICK else 1

    async def _slot(self, owner: Owner, job: Job) -> Entry:
        try:
            return await self.queue.acquire(owner, job)
        except Busy:
            self.jobs_refused += 1
            raise

    async def _call(self, entry: Entry, followers: Followers) -> bytes:
        job, worker, began = entry.job, self._take_worker(), None
        if job.kind not in self.workers[worker]:  # it has things to load, which a batch has no time for
            _answer(followers, [None] * len(followers))
        count = 1 + len(followers)
        try:
            if not worker.usable:
                await worker.start()
            began = time.monotonic()
            self.jobs_run += count
            outcome = await worker.call(jobs.batch(job, *followers.values()) if followers else job)
        except BaseException:
            self._discard(worker)
            raise
        else:
            self._put_back(worker)
        finally:
            self.queue.release(entry, None if began is None else time.monotonic() - began, count)
        if job.limits.batched:
            self.workers[worker].add(job.kind)
        if followers:
            outcome, *others = jobs.outcomes_of_batch(outcome)
            _answer(followers, others)
        return outcome

    def _take_worker(self) -> Worker:
        """The one that worked last, since its caches are the warmest and the others can then leave."""
        while self._idle:
            worker, timer = self._idle.popitem()
            timer.cancel()
            if worker.usable:
                return worker
            self._discard(worker)
        self.workers[worker := self._new_worker()] = set()
        return worker

    def _put_back(self, worker: Worker) -> None:
        delay = IDLE_TIMEOUT if worker.usable else 0
        self._idle[worker] = asyncio.get_running_loop().call_later(delay, self._discard, worker)

    def _discard(self, worker: Worker) -> None:
        if timer := self._idle.pop(worker, None):
            timer.cancel()
        self.workers.pop(worker, None)
        self._killing.add(task := asyncio.create_task(worker.kill()))
        task.add_done_callback(self._killing.discard)


def _answer(followers: Followers, outcomes: Sequence[bytes | None]) -> None:
    for future, outcome in zip(followers, outcomes, strict=True):
        if not future.done():
            future.set_result(outcome)
    followers.clear()


def _cached_size(outcome: bytes) -> int:
    return len(outcome) + 400  # and about this much to keep track of it
