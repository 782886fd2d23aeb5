"""Lets requests that arrive together share one query, or one transaction and so one sync to disk."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from bot.storage.database import CommitUnknown, Connection, Database

T = TypeVar("T")
R = TypeVar("R")

MAX_BATCH = 64  # so that under load the first results are sent while the rest are computed
BATCH_DELAY = 0.004  # seconds for a batch to fill, if the last had several items. A single request never waits.


@dataclass(slots=True)
class _Waiting(Generic[T, R]):
    item: T
    result: asyncio.Future[R]
    committing: bool = False


class _CallerCancelled(Exception):
    """Signals that a caller was cancelled before the commit, and has been told that nothing was written."""


class Batcher(Generic[T, R]):
    """Collects the items that arrive while `work` is busy, and calls it with them all.

    `work` returns their results in order. If it returns fewer, the remaining items go first in its next call.
    """

    def __init__(self, db: Database, work: Callable[[Connection, list[T]], Awaitable[Sequence[R]]]) -> None:
        self._db, self._work = db, work
        self._waiting: list[_Waiting[T, R]] = []
        self._worker: asyncio.Task[None] | None = None
        self._busy = False

    async def submit(self, item: T) -> R:
        entry: _Waiting[T, R] = _Waiting(item, asyncio.get_running_loop().create_future())
        self._waiting.append(entry)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._drain())
        try:
            return await entry.result
        except asyncio.CancelledError:
            if entry.committing:
                raise CommitUnknown from None
            raise

    async def close(self) -> None:
        if self._worker:
            self._worker.cancel()
            await asyncio.wait([self._worker])

    async def _drain(self) -> None:
        while self._waiting:
            if self._busy and len(self._waiting) < MAX_BATCH:
                await asyncio.sleep(BATCH_DELAY)
            batch: list[_Waiting[T, R]] = []
            try:
                results = await self._run(batch)
            except _CallerCancelled:
                self._waiting[:0] = batch
            except Exception as error:
                for entry in batch or self._take():
                    if not entry.result.done():
                        entry.result.set_exception(error)
            else:
                for entry, result in zip(batch, results, strict=False):
                    if not entry.result.done():
                        entry.result.set_result(result)
                self._waiting[:0] = batch[len(results) :]

    async def _run(self, batch: list[_Waiting[T, R]]) -> Sequence[R]:
        batch += self._take()
        return await self._work(self._db, [entry.item for entry in batch])

    def _take(self) -> list[_Waiting[T, R]]:
        batch, self._waiting = self._waiting[:MAX_BATCH], self._waiting[MAX_BATCH:]
        self._busy = len(batch) > 1
        return [entry for entry in batch if not entry.result.done()]


class TransactionBatcher(Batcher[T, R]):
    """Runs each batch in a transaction. A caller who is cancelled has written nothing, or gets `CommitUnknown`."""

    async def _run(self, batch: list[_Waiting[T, R]]) -> Sequence[R]:
        async with self._db.transaction() as tx:
            batch += self._take()
            results = await self._work(tx, [entry.item for entry in batch])
            if any(entry.result.done() for entry in batch):
                raise _CallerCancelled
            for entry in batch:
                entry.committing = True
        return results
