"""The pool, with real worker processes."""

import asyncio
import logging
import os
import time
from contextlib import aclosing

import pytest

from bot.engine import Refused
from bot.workers import jobs, pool
from bot.workers.child import RETIRE_MIB
from bot.workers.jobs import Busy, JobFailed, Limits, TooLarge, TooSlow
from bot.workers.pool import WorkerPool
from tests.support import costly
from tests.support.catalog import bundled_world
from tests.support.loopback import ended

pytestmark = pytest.mark.slow

ADA, BOB = 1, 2


@pytest.fixture
async def workers():
    async with aclosing(WorkerPool(2)) as workers:
        yield workers


async def test_a_worker_starts_on_demand_and_leaves_when_idle(workers, monkeypatch):
    monkeypatch.setattr(pool, "IDLE_TIMEOUT", 0.05)
    assert not workers.workers
    pid = await workers.run(ADA, os.getpid)
    assert pid != os.getpid()
    assert await asyncio.wait_for(ended(pid), 10)


async def test_a_worker_is_kept_however_large_the_bot_is(workers):
    ballast = b"x" * ((RETIRE_MIB + 1) << 20)
    await workers.run(ADA, abs, len(ballast))
    assert [worker.usable for worker in workers.workers] == [True]


async def test_a_worker_that_a_job_has_grown_is_replaced(workers):
    pid = await workers.run(ADA, os.getpid)
    await workers.run(ADA, costly.use_memory, 120)
    assert await asyncio.wait_for(ended(pid), 10)


async def test_the_same_job_is_done_once(workers):
    together = await asyncio.gather(*(workers.run(n, os.urandom, 8) for n in range(50)))
    assert {*together, await workers.run(ADA, os.urandom, 8)} == {together[0]}
    assert workers.jobs_run == 1


@pytest.mark.parametrize(
    ("call", "limits", "failure"),
    [
        ((costly.spin,), Limits(seconds=0.2), TooSlow),
        ((time.sleep, 60), Limits(seconds=0.1), TooSlow),
        ((bytearray, 200 << 20), Limits(memory_mib=100), TooLarge),
        ((os.abort,), Limits(), JobFailed),
    ],
)
async def test_a_job_that_passes_a_limit_or_dies_costs_only_itself(workers, call, limits, failure):
    failed, other = await asyncio.gather(
        workers.run(ADA, *call, limits=limits), workers.run(BOB, time.sleep, 0.3), return_exceptions=True
    )
    assert (type(failed), other) == (failure, None)
    assert await workers.run(ADA, abs, -1) == 1


async def test_stopping_answers_every_caller(workers):
    waiting = [asyncio.create_task(workers.run(ADA, time.sleep, 60 + n)) for n in range(4)]
    await asyncio.sleep(0.05)
    workers.stop()
    assert {type(each) for each in await asyncio.gather(*waiting, return_exceptions=True)} == {Busy}


async def test_refusals_errors_prints_and_logs_come_back_as_what_they_are(workers, caplog):
    with pytest.raises(Refused, match=r"^Not here\.$"):
        await workers.run(ADA, costly.refuse)
    with pytest.raises(ValueError, match="invalid literal"):
        await workers.run(ADA, int, "x")
    assert await workers.run(ADA, print, "noise") is None
    await workers.run(ADA, logging.warning, "from a game")
    assert "from a game" in caplog.text


async def test_stored_content_travels_by_its_hash(workers):
    world = costly.copied(bundled_world("campaign"))
    jobs.remember_hash(world, "campaign")
    assert len(jobs.encode(costly.same, (world,), Limits()).payload) < 1000
    assert await workers.run(ADA, costly.same, world) is world
    assert await workers.run(ADA, costly.copied, world) == world


async def test_a_worker_has_no_secrets_and_ignores_the_working_folder(workers, tmp_path, monkeypatch):
    for name in ("bot", "msgspec", "sitecustomize"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('imported from the working folder')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    assert await workers.run(ADA, os.getenv, "DISCORD_TOKEN") is None
