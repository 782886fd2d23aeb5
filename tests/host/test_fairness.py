"""Who waits for whom, and what they are told."""

import asyncio
import time

import pytest

from bot.host.screen import Screen
from bot.workers import lanes
from bot.workers.jobs import PICTURE_LIMITS, USUAL_LIMITS, Busy, Limits, TooSlow
from bot.workers.lanes import Lanes
from tests.support.harness import Harness, fields, upload
from tests.support.workers import ThreadWorker

LONG = Limits(long=True)


async def order_served(asked):
    """`asked` has an owner and limits for each job. They all wait while the one slot is taken."""
    queue, served = Lanes(1), []

    async def run(owner, limits):
        async with queue.slot(owner, limits):
            served.append((owner, limits))

    async with queue.slot(9, USUAL_LIMITS):
        tasks = [asyncio.create_task(run(*each)) for each in asked]
        await asyncio.sleep(0)
    await asyncio.gather(*tasks)
    return served


async def test_a_crowded_server_gets_no_more_than_a_quiet_one():
    served = await order_served([(1, USUAL_LIMITS)] * 20 + [(2, USUAL_LIMITS)] * 3)
    assert [owner for owner, _ in served][:6] == [1, 2, 1, 2, 1, 2]


async def test_a_turn_goes_before_the_pictures_that_wait():
    assert (await order_served([(1, PICTURE_LIMITS)] * 120 + [(1, USUAL_LIMITS)]))[0] == (1, USUAL_LIMITS)


async def test_short_work_does_not_wait_for_long_work_nor_one_server_for_another():
    queue = Lanes(2)
    async with queue.slot(1, LONG), queue.slot(2, LONG), queue.slot(1, USUAL_LIMITS):
        with pytest.raises(Busy, match="no worker was free"):
            async with queue.slot(1, Limits(wait=0.01)):
                pass
        async with queue.slot(2, Limits(wait=0.01)):
            assert queue.waiting == 0


async def test_one_slow_turn_gets_none_of_the_cheap_ones_behind_it_refused(monkeypatch):
    monkeypatch.setattr(lanes, "SHORT_SECONDS", 0.01)
    queue = Lanes(2)

    async def cheap_turn():
        async with queue.slot(1, USUAL_LIMITS):
            return "played"

    async with queue.slot(1, USUAL_LIMITS):
        assert await asyncio.gather(*(cheap_turn() for _ in range(99))) == ["played"] * 99


async def test_a_late_picture_fails_no_command_and_a_cheat_that_showed_nothing_costs_no_rank(harness, monkeypatch):
    hunter, walker = harness.player(), harness.player()
    await hunter.play("wumpus")
    await walker.play("explore")

    async def too_late(*_, **__):
        raise Busy

    monkeypatch.setattr(harness.workers, "run", too_late)
    secrets, nothing, no_map = await hunter.type("cheat"), await walker.type("cheat"), await walker.type("map")
    assert "Pits" in fields(secrets)
    assert ("unranked" in secrets.footer, "unranked" in nothing.footer) == (True, False)
    assert all("could not be drawn" in card.notice for card in (secrets, nothing, no_map))


async def test_a_crowd_shares_one_deal_of_the_daily_cave(harness):
    await harness.player().play("wumpus")
    before = harness.workers.jobs_run
    cards = await asyncio.gather(*(harness.player().type("daily") for _ in range(30)))
    assert all("Oil" in fields(card) for card in cards)
    assert harness.workers.jobs_run == before + 1


async def test_a_busy_bot_says_so_and_does_not_blame_the_database(harness, caplog):
    async def impatient(request):
        return await request.run(abs, 1, limits=Limits(wait=0.01))

    async with harness.workers.lanes.slot(1, USUAL_LIMITS), harness.workers.lanes.slot(2, USUAL_LIMITS):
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
