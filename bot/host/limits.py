"""Rate limits and locks by key. Neither keeps anything for a key that is no longer in use."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Hashable
from weakref import WeakValueDictionary


class RateLimit:
    """A burst, and then a steady rate, for each key (the generic cell rate algorithm). A rate of 0 lifts the limit."""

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
    """`async with locks[key]:` lets those with one key through one at a time, in the order that they came."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def __getitem__(self, key: Hashable) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())
