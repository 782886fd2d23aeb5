"""The daily post goes out once a day, whatever happens to the process or the clock."""

import asyncio
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.host import daily_post
from bot.host.daily_post import Delayed, Undeliverable
from tests.support.guilds import DAY, panel, pick, win_hunt
from tests.support.table import CHANNEL, GUILD, Table, control, fields


class Courier:
    def __init__(self, reached=None):
        self.reached, self.tries, self.posts, self.fault = reached, [], [], None

    def reaches(self, guild_id):
        return self.reached is None or guild_id in self.reached

    async def deliver(self, guild_id, channel_id, screen, key):
        self.tries.append(key)
        if self.fault:
            raise self.fault
        self.posts.append((channel_id, screen))

    async def round(self, table, *, after=0):
        table.now += after
        await daily_post.post_all(table.host.services, self, pace=0)

    @property
    def days(self):
        return [screen.title.removeprefix("Daily hunt, ") for _, screen in self.posts]


async def choose(table, *channel, guild=GUILD):
    admin = table.player(manages=True, guild=guild)
    return await pick(admin, await panel(admin), "Daily post", *channel)


@pytest.fixture
def courier():
    return Courier()


async def test_nothing_is_posted_unasked_or_once_turned_off(table, courier):
    admin = table.player(manages=True)
    await admin.press(await panel(admin), "Forbid cheating")
    await admin.type("daily")
    await courier.round(table, after=DAY)
    await choose(table, CHANNEL)
    await choose(table)
    await courier.round(table, after=DAY)
    assert courier.tries == []


async def test_the_post_has_yesterdays_results_and_a_button_that_plays(table, courier):
    ada, stranger = table.player("Ada"), table.player("Stranger", guild=GUILD + 9)
    for player in ada, stranger:
        await player.type("daily")
        assert fields(await win_hunt(player))["Result"].startswith("Won")
    await choose(table, CHANNEL)
    await courier.round(table, after=DAY)
    [(channel, post)] = courier.posts
    assert channel == CHANNEL
    assert fields(post)["Yesterday"].startswith("#1 Ada: ")
    assert "Stranger" not in fields(post)["Yesterday"]
    card = await ada.press(post, "Play")
    assert "Daily hunt, 2026-03-03" in card.footer
    assert not card.public


async def test_one_post_a_day_across_restarts_and_changes_of_mind(table, courier):
    await choose(table, CHANNEL)
    await courier.round(table)
    await table.restart()
    await choose(table)
    await choose(table, CHANNEL + 1)
    await courier.round(table, after=3600)
    await courier.round(table, after=5 * DAY)  # the days that the bot was down are not made up
    assert courier.days == ["2026-03-02", "2026-03-07"]
    assert [channel for channel, _ in courier.posts] == [CHANNEL, CHANNEL + 1]


async def test_a_clock_set_back_posts_no_day_twice(table, courier):
    await choose(table, CHANNEL)
    for step in 0, DAY, -DAY, -DAY, DAY, DAY, DAY:
        await courier.round(table, after=step)
    assert courier.days == ["2026-03-02", "2026-03-03", "2026-03-04"]


async def test_choosing_the_channel_again_recovers_from_a_clock_that_was_years_ahead(table, courier):
    await choose(table, CHANNEL)
    await courier.round(table, after=4000 * DAY)
    table.now -= 4000 * DAY
    await choose(table, CHANNEL)
    await courier.round(table)
    assert courier.days[1:] == ["2026-03-02"]


@pytest.mark.parametrize(
    ("zone", "month", "day"),
    [("America/New_York", 3, 7), ("America/New_York", 10, 31), ("America/Havana", 3, 7), ("America/Santiago", 4, 3)],
)
async def test_summer_time_neither_skips_nor_doubles_a_day(table, courier, zone, month, day):
    await table.restart(zone=ZoneInfo(zone))
    table.now = datetime(2026, month, day, 18, tzinfo=UTC).timestamp()
    await choose(table, CHANNEL)
    local_days = []
    for _ in range(3 * 48):
        await courier.round(table, after=1800)
        local_days.append(datetime.fromtimestamp(table.now, ZoneInfo(zone)).date().isoformat())
        assert courier.days == list(dict.fromkeys(local_days))


async def test_rounds_at_once_post_once_and_only_where_they_reach(table):
    for offset in range(3):
        await choose(table, CHANNEL + offset, guild=GUILD + offset)
    near = Courier({GUILD, GUILD + 1})
    await asyncio.gather(*(near.round(table) for _ in range(4)))
    assert sorted(channel for channel, _ in near.posts) == [CHANNEL, CHANNEL + 1]
    far = Courier()
    await far.round(table)
    assert [channel for channel, _ in far.posts] == [CHANNEL + 2]


async def test_two_processes_post_once(postgres_url, courier):
    async with Table(postgres_url) as first, Table(postgres_url) as second:
        for offset in range(20):
            await choose(first, CHANNEL + offset, guild=GUILD + offset)
        await asyncio.gather(courier.round(first), courier.round(second))
    assert sorted(channel for channel, _ in courier.posts) == [CHANNEL + offset for offset in range(20)]


async def test_a_refusal_pauses_the_post_until_an_admin_retries(table, courier):
    admin, courier.fault = table.player(manages=True), Undeliverable("I lack Embed Links in that channel.")
    await choose(table, CHANNEL)
    for step in 0, 3600, DAY:
        await courier.round(table, after=step)
    assert len(courier.tries) == 1
    shown = await panel(admin)
    assert fields(shown)["Daily post"].startswith("Paused. I lack Embed Links")
    await admin.press(shown, "Retry daily post")
    await courier.round(table)
    courier.fault = None
    assert not control(await admin.press(shown, "Retry daily post"), "Retry daily post").enabled
    await courier.round(table)
    await admin.press(shown, "Retry daily post")
    await courier.round(table)
    assert courier.days == ["2026-03-03"]


async def test_an_outage_is_tried_three_times_under_one_key_and_then_left_until_tomorrow(table, courier):
    courier.fault = Delayed("Discord answered 503")
    await choose(table, CHANNEL)
    await courier.round(table)
    await courier.round(table, after=30)
    assert len(courier.tries) == 1
    for _ in range(5):
        await courier.round(table, after=60)
    assert courier.tries == [courier.tries[0]] * 3
    await courier.round(table, after=DAY)
    courier.fault = None
    for _ in range(2):
        await courier.round(table, after=60)
    assert courier.days == ["2026-03-03"]


async def test_the_panel_warns_if_the_play_button_would_be_refused(table):
    admin = table.player(manages=True)
    await pick(admin, await panel(admin), "Play channels", CHANNEL)
    assert "not a play channel" in fields(await choose(table, CHANNEL + 1))["Daily post"]
    assert "not a play channel" not in fields(await choose(table, CHANNEL))["Daily post"]
