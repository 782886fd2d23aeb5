"""Work that runs when asked for, so that nothing has to poll for it."""

import asyncio
from collections.abc import Callable, Coroutine


class Alarm:
    """Of all the times asked for it keeps the earliest, so the work must ask again for any later one."""

    def __init__(self, work: Callable[[], Coroutine[None, None, None]]) -> None:
        self._work = work
        self._timer: asyncio.TimerHandle | None = None
        self._cancelled = False
        self._running: set[asyncio.Task[None]] = set()

    def ring_within(self, seconds: float) -> None:
        loop = asyncio.get_running_loop()
        if self._cancelled or (self._timer and self._timer.when() <= loop.time() + seconds):
            return
        if self._timer:
            self._timer.cancel()
        self._timer = loop.call_later(seconds, self._ring)

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._cancelled = True
        for task in self._running:
            task.cancel()

    def _ring(self) -> None:
        self._timer = None
        task = asyncio.create_task(self._work())
        self._running.add(task)
        task.add_done_callback(self._running.discard)
