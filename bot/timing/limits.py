"""Provides deadlines, and rate limits and locks by key. Nothing is kept for a key that is no longer in use."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from math import inf
from typing import Any, NamedTuple
from weakref import WeakValueDictionary


class Deadline:
    """Works as `asyncio.timeout` does, with a clock that can be paused for waits that have limits of their own."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._latest = seconds, inf
        self._timeout: asyncio.Timeout | None = None
        self._is_lifted = False

    async def __aenter__(self) -> "Deadline":
        self._timeout = await asyncio.timeout(self._seconds).__aenter__()
        return self

    async def __aexit__(self, *exception: Any) -> None:
        timeout, self._timeout = self._timeout, None
        assert timeout
        await timeout.__aexit__(*exception)

    @contextmanager
    def paused(self) -> Iterator[None]:
        now = asyncio.get_running_loop().time
        left = self._when() - now()
        self._reschedule(inf)
        try:
            yield
        finally:
            self._reschedule(now() + left)

    def lift(self) -> None:
        """Stop the deadline from ever expiring."""
        self._latest = inf
        self._reschedule(inf)
        self._is_lifted = True

    def shorten(self, seconds: float) -> None:
        """Expire within this time, paused or not."""
        self._latest = asyncio.get_running_loop().time() + seconds
        self._reschedule(self._when())

    def _when(self) -> float:
        return (self._timeout and self._timeout.when()) or inf

    def _reschedule(self, when: float) -> None:
        if self._timeout and not self._timeout.expired() and not self._is_lifted:
            when = min(when, self._latest)
            self._timeout.reschedule(None if when == inf else when)


class Rate(NamedTuple):
    """Names a limit on how often something may be done: a burst, and then once in every so many seconds."""

    name: str
    burst: int
    seconds_each: float


class RateLimit:
    """Allows each key a burst, and then a steady rate (the generic cell rate algorithm). A rate of 0 allows all."""

    def __init__(self, burst: int, per_second: float, clock: Callable[[], float]) -> None:
        self._cost = 1 / per_second if per_second else 0.0
        self._capacity = burst * self._cost
        self._clock = clock
        self._empty_at: OrderedDict[Hashable, float] = OrderedDict()

    def allows(self, key: Hashable) -> bool:
        now, empty_at = self._clock(), self._empty_at
        while empty_at and empty_at[oldest := next(iter(empty_at))] <= now:
            del empty_at[oldest]
        level = max(empty_at.get(key, now) - now, 0.0) + self._cost
        if level > self._capacity + self._cost / 2:  # the half absorbs rounding
            return False
        empty_at[key] = now + level
        empty_at.move_to_end(key)
        return True


class KeyedLock:
    """Lets tasks with the same key through `async with locks[key]:` one at a time, in the order that they came."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def __getitem__(self, key: Hashable) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())
