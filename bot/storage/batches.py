"""Requests that arrive together share one query, or one sync to disk."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from bot.storage.database import Connection, Database, Unsure

Item = TypeVar("Item")
Answer = TypeVar("Answer")

MOST_AT_ONCE = 64  # so that in a rush the first answers are on their way while the rest are worked out
LINGER = 0.004  # seconds for a batch to fill, when the last one showed a crowd. A lone player never waits.


@dataclass(slots=True)
class _Entry(Generic[Item, Answer]):
    item: Item
    answer: asyncio.Future[Answer]
    committing: bool = False


class _SomeoneLeft(Exception):
    """A caller gave up before the commit, and was told that nothing was written."""


class Reads(Generic[Item, Answer]):
    """Calls `work` with all the items that gathered while its last call was out. It answers them in order."""

    def __init__(self, db: Database, work: Callable[[Connection, list[Item]], Awaitable[Sequence[Answer]]]) -> None:
        self._db, self._work = db, work
        self._waiting: list[_Entry[Item, Answer]] = []
        self._worker: asyncio.Task[None] | None = None
        self._crowded = False

    async def submit(self, item: Item) -> Answer:
        entry: _Entry[Item, Answer] = _Entry(item, asyncio.get_running_loop().create_future())
        self._waiting.append(entry)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._drain())
        try:
            return await entry.answer
        except asyncio.CancelledError:
            if entry.committing:
                raise Unsure from None
            raise

    async def close(self) -> None:
        if self._worker:
            self._worker.cancel()
            await asyncio.wait([self._worker])

    async def _drain(self) -> None:
        while self._waiting:
            if self._crowded and len(self._waiting) < MOST_AT_ONCE:
                await asyncio.sleep(LINGER)
            taken: list[_Entry[Item, Answer]] = []
            try:
                answers = await self._run(taken)
            except _SomeoneLeft:
                self._waiting[:0] = taken
            except Exception as error:
                for entry in taken or self._take():
                    if not entry.answer.done():
                        entry.answer.set_exception(error)
            else:
                for entry, answer in zip(taken, answers, strict=True):
                    if not entry.answer.done():
                        entry.answer.set_result(answer)

    async def _run(self, taken: list[_Entry[Item, Answer]]) -> Sequence[Answer]:
        taken += self._take()
        return await self._work(self._db, [entry.item for entry in taken])

    def _take(self) -> list[_Entry[Item, Answer]]:
        taken, self._waiting = self._waiting[:MOST_AT_ONCE], self._waiting[MOST_AT_ONCE:]
        self._crowded = len(taken) > 1
        return [entry for entry in taken if not entry.answer.done()]


class Writes(Reads[Item, Answer]):
    """The same inside a transaction. A caller who is cancelled has written nothing, or else gets `Unsure`."""

    async def _run(self, taken: list[_Entry[Item, Answer]]) -> Sequence[Answer]:
        async with self._db.transaction() as tx:
            taken += self._take()
            answers = await self._work(tx, [entry.item for entry in taken])
            if any(entry.answer.done() for entry in taken):
                raise _SomeoneLeft
            for entry in taken:
                entry.committing = True
        return answers
