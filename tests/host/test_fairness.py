"""Who waits for whom, and what they are told."""

import asyncio
import time

import pytest
from msgspec.structs import replace

from bot.host.screen import Screen
from bot.host.workers import jobs
from bot.host.workers.fair_queue import Busy, FairQueue, Owner
from bot.host.workers.jobs import Limits, TooSlow
from tests.support.harness import Harness, fields, upload
from tests.support.workers import ThreadWorker


def job(cost, wait=600):
    """Each is of a kind of its own, so that its cost is expected to be what it says."""
    return replace(jobs.encode(abs, (), Limits(least_cost=cost, wait=wait)), kind=(object(),))


async def order_served(asked):
    """`asked` has an owner and a cost for each job. They all wait while the one slot is taken."""
    queue, served = FairQueue(1, clock=lambda: 0), []

    async def run(owner, cost):
        entry = await queue.acquire(owner, job(cost))
        served.append(owner)
        await asyncio.sleep(0)
        queue.release(entry, cost)

    blocker = await queue.acquire(Owner(9, 9), job(0))
    tasks = [asyncio.create_task(run(*each)) for each in asked]
    await asyncio.sleep(0)
    queue.release(blocker, None)
    await asyncio.gather(*tasks)
    return served


async def test_a_crowded_server_gets_no_more_than_a_quiet_one():
    crowd, other = [(Owner(1, member), 1) for member in range(20)], [(Owner(2, 99), 1)] * 3
    assert [owner.server for owner in await order_served(crowd + other)][:6] == [1, 2, 1, 2, 1, 2]


async def test_members_share_by_cost_and_not_by_requests():
    heavy, light = Owner(1, 1), Owner(1, 2)
    served = await order_served([(heavy, 1)] * 3 + [(light, 0.24)] * 8)
    assert served[:10] == [light] * 4 + [heavy] + [light] * 4 + [heavy]


async def test_the_last_slot_is_kept_for_quick_jobs():
    queue = FairQueue(3)
    slow = [asyncio.create_task(queue.acquire(Owner(server, 1), job(5))) for server in range(1, 5)]
    await asyncio.wait_for(queue.acquire(Owner(1, 2), job(0)), 1)
    await asyncio.sleep(0.01)
    assert [task.done() for task in slow] == [True, True, False, False]
    for task in slow:
        task.cancel()


async def test_a_wait_that_would_be_too_long_is_refused_at_once_and_one_that_turns_out_so_in_time():
    queue = FairQueue(1)
    await queue.acquire(Owner(1, 1), job(0))
    waiting = asyncio.create_task(queue.acquire(Owner(1, 2), job(40, wait=0.05)))
    await asyncio.sleep(0)
    with pytest.raises(Busy, match="1 jobs of that server"):
        await queue.acquire(Owner(1, 3), job(1, wait=30))
    with pytest.raises(Busy, match="no worker was free"):
        await waiting
    assert queue.waiting == 0


async def test_a_crowd_shares_one_deal_of_the_daily_cave(harness):
    await harness.player().play("wumpus")
    before = harness.workers.jobs_run
    cards = await asyncio.gather(*(harness.player().type("daily") for _ in range(30)))
    assert all("Oil" in fields(card) for card in cards)
    assert harness.workers.jobs_run == before + 1


async def test_a_busy_bot_says_so_and_does_not_blame_the_database(harness, caplog):
    async def impatient(request):
        return await request.run(abs, 1, limits=Limits(wait=0.01))

    for server in range(2):
        await harness.workers.queue.acquire(Owner(server, 1), job(0))
    assert (await harness.player().run(impatient)).title == "Too busy"
    assert "Too busy for a request" in caplog.text
    assert harness.workers.jobs_refused == 1


async def test_time_in_a_worker_does_not_count_against_the_database(harness):
    async def slow(request):
        await request.run(time.sleep, 0.6)
        return Screen(title="Done")

    ada = harness.player()
    first, second = await asyncio.gather(ada.run(slow, timeout=0.4), ada.run(slow, timeout=0.1))
    assert (first.title, second.title) == ("Done", "One thing at a time")


async def test_an_upload_that_passes_its_limits_is_refused_in_its_own_words(sqlite_url):
    class Overrun(ThreadWorker):
        async def call(self, job):
            raise TooSlow

    async with Harness(sqlite_url, Overrun) as harness:
        assert "Make it smaller" in (await upload(harness.player(is_admin=True), "map.txt", "Grass.\n" * 9)).text


async def test_quick_jobs_that_turn_out_slow_do_not_hold_up_other_servers():
    now = [0.0]
    queue = FairQueue(2, clock=lambda: now[0])
    for member in (1, 2):
        await queue.acquire(Owner(1, member), job(0.001))
    same, other = (asyncio.create_task(queue.acquire(Owner(server, 3), job(0.001))) for server in (1, 2))
    await asyncio.sleep(0)
    assert queue.waiting == 2
    now[0] = 0.5
    await other
    assert not same.done()
    same.cancel()
