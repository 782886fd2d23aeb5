"""Repeats a job for as long as the bot runs."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from bot.storage.database import DATABASE_FAULTS

log = logging.getLogger(__name__)


async def repeat(seconds: float, job: Callable[[], Awaitable[object]], *, delay: float = 0) -> None:
    """Run the job after `delay`, and again after each pause, whatever it raises."""
    await asyncio.sleep(delay)
    while not is_cancelled():
        try:
            await job()
        except DATABASE_FAULTS as fault:
            log.warning("A periodic job is put off, because the database did not answer: %s", fault)
        except Exception:
            log.exception("A periodic job failed")
        await asyncio.sleep(0 if is_cancelled() else seconds)


def is_cancelled() -> bool:
    """Return whether this task has been cancelled.

    During a commit that raises `CommitUnknown`, which a job may catch.
    """
    task = asyncio.current_task()
    return bool(task and task.cancelling())
