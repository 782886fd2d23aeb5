"""Keeping one person's requests in order, and within a rate. Neither holds anything for someone who has left."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Hashable


class RateLimit:
    """A burst, and then a steady rate, for each key. A rate of 0 lifts the limit."""

    def __init__(self, burst: int, per_second: float, clock: Callable[[], float]) -> None:
        self._cost = 1 / per_second if per_second else 0.0
        self._credit = burst * self._cost
        self._clock = clock
        self._paid_until: OrderedDict[Hashable, float] = OrderedDict()

    def allows(self, key: Hashable) -> bool:
        now, paid = self._clock(), self._paid_until
        while paid and paid[oldest := next(iter(paid))] <= now:
            del paid[oldest]
        owed = max(paid.get(key, now) - now, 0.0) + self._cost
        if owed > self._credit + self._cost / 2:  # the half absorbs rounding
            return False
        paid[key] = now + owed
        paid.move_to_end(key)
        return True


class Queue:
    """`async with queues[key]:` lets those with one key through one at a time, first come first served."""

    def __init__(self, queues: dict[Hashable, "Queue"], key: Hashable) -> None:
        self._queues, self._key = queues, key
        self._lock, self._length = asyncio.Lock(), 0

    async def __aenter__(self) -> None:
        self._length += 1
        try:
            await self._lock.acquire()
        except BaseException:
            self._leave()
            raise

    async def __aexit__(self, *_: object) -> None:
        self._lock.release()
        self._leave()

    def _leave(self) -> None:
        self._length -= 1
        if not self._length:
            del self._queues[self._key]


class Queues(dict[Hashable, Queue]):
    def __missing__(self, key: Hashable) -> Queue:
        self[key] = queue = Queue(self, key)
        return queue
