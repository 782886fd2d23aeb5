import asyncio

import pytest

from bot.storage.database import CommitUnknown, Unavailable
from bot.timing.periodic import repeat


async def test_a_job_waits_at_first_and_is_repeated_whatever_it_raises(monkeypatch, caplog):
    pauses, faults = [], [Unavailable("locked"), KeyError("bug")]

    async def sleep(seconds):
        pauses.append(seconds)

    async def job():
        raise faults.pop() if faults else asyncio.CancelledError

    monkeypatch.setattr(asyncio, "sleep", sleep)
    with pytest.raises(asyncio.CancelledError):
        await repeat(3600, job, delay=600)
    assert pauses == [600, 3600, 3600]
    assert [record.levelname for record in caplog.records] == ["ERROR", "WARNING"]


async def test_a_job_that_is_cancelled_during_a_commit_stops():
    async def job():
        asyncio.current_task().cancel()
        try:
            await asyncio.sleep(60)
        except asyncio.CancelledError:
            raise CommitUnknown from None

    assert await asyncio.create_task(repeat(3600, job)) is None
