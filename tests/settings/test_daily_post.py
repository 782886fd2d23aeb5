"""The daily post goes out once a day, whatever happens to the process or the clock."""

import asyncio
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.features.daily import post
from bot.host.outbox import Delayed, EditResult, Undeliverable
from tests.support.guilds import DAY, panel, pick, set_zone, win_hunt
from tests.support.harness import CHANNEL, GUILD, Harness, fields


class FakeOutbox:
    def __init__(self, reached=None):
        self.reached, self.tries, self.posts, self.fault = reached, [], [], None
        self.edits, self.edit_result, self.locale = [], EditResult.DONE, "en-US"

    def locale_of(self, guild_id):
        return self.locale

    def reaches(self, guild_id):
        return self.reached is None or guild_id in self.reached

    async def post(self, guild_id, channel_id, screen, key):
        self.tries.append(key)
        if self.fault:
            raise self.fault
        self.posts.append((channel_id, screen))
        return len(self.posts)

    async def edit(self, guild_id, channel_id, message_id, screen):
        self.edits.append((message_id, screen))
        return self.edit_result

    async def check(self, harness, *, after=0):
        harness.now += after
        await post.post_all(harness.host.services, self, interval=0)

    @property
    def days(self):
        return [screen.title.removeprefix("Daily hunt, ") for _, screen in self.posts]


async def choose(harness, *channel, guild=GUILD):
    admin = harness.player(is_admin=True, guild=guild)
    return await pick(admin, await panel(admin), "Daily post", *channel)


@pytest.fixture
def outbox():
    return FakeOutbox()


async def test_nothing_is_posted_unasked_or_once_turned_off(harness, outbox):
    admin = harness.player(is_admin=True)
    await admin.press(await panel(admin), "Forbid cheating")
    await admin.type("daily")
    await outbox.check(harness, after=DAY)
    await choose(harness, CHANNEL)
    await choose(harness)
    await outbox.check(harness, after=DAY)
    assert outbox.tries == []


async def test_the_post_has_yesterdays_results_and_a_button_that_plays(harness, outbox):
    ada, stranger = harness.player("Ada"), harness.player("Stranger", guild=GUILD + 9)
    for player in ada, stranger:
        await player.type("daily")
        assert fields(await win_hunt(player))["Result"].startswith("Won")
    await choose(harness, CHANNEL)
    await outbox.check(harness, after=DAY)
    [(channel, post)] = outbox.posts
    assert channel == CHANNEL
    assert fields(post)["Yesterday"].startswith("#1 Ada: ")
    assert "Stranger" not in fields(post)["Yesterday"]
    card = await ada.press(post, "Play")
    assert "Daily hunt, 2026-03-03" in card.footer
    assert not card.public


async def test_one_post_a_day_across_restarts_and_changes_of_mind(harness, outbox):
    await choose(harness, CHANNEL)
    await outbox.check(harness)
    await harness.restart()
    await choose(harness)
    await choose(harness, CHANNEL + 1)
    await outbox.check(harness, after=3600)
    await outbox.check(harness, after=5 * DAY)  # the days that the bot was down are not made up
    assert outbox.days == ["2026-03-02", "2026-03-07"]
    assert [channel for channel, _ in outbox.posts] == [CHANNEL, CHANNEL + 1]


async def test_a_clock_set_back_posts_no_day_twice(harness, outbox):
    await choose(harness, CHANNEL)
    for step in 0, DAY, -DAY, -DAY, DAY, DAY, DAY:
        await outbox.check(harness, after=step)
    assert outbox.days == ["2026-03-02", "2026-03-03", "2026-03-04"]


async def test_choosing_the_channel_again_recovers_from_a_clock_that_was_years_ahead(harness, outbox):
    await choose(harness, CHANNEL)
    await outbox.check(harness, after=4000 * DAY)
    harness.now -= 4000 * DAY
    await choose(harness, CHANNEL)
    await outbox.check(harness)
    assert outbox.days[1:] == ["2026-03-02"]


@pytest.mark.parametrize(
    ("zone", "month", "day"),
    [("America/New_York", 3, 7), ("America/New_York", 10, 31), ("America/Havana", 3, 7), ("America/Santiago", 4, 3)],
)
async def test_summer_time_neither_skips_nor_doubles_a_day(harness, outbox, zone, month, day):
    await harness.restart(zone=ZoneInfo(zone))
    harness.now = datetime(2026, month, day, 18, tzinfo=UTC).timestamp()
    await choose(harness, CHANNEL)
    local_days = []
    for _ in range(3 * 48):
        await outbox.check(harness, after=1800)
        local_days.append(datetime.fromtimestamp(harness.now, ZoneInfo(zone)).date().isoformat())
        assert outbox.days == list(dict.fromkeys(local_days))


async def test_checks_at_once_post_once_and_only_where_they_reach(harness):
    for offset in range(3):
        await choose(harness, CHANNEL + offset, guild=GUILD + offset)
    near = FakeOutbox({GUILD, GUILD + 1})
    await asyncio.gather(*(near.check(harness) for _ in range(4)))
    assert sorted(channel for channel, _ in near.posts) == [CHANNEL, CHANNEL + 1]
    far = FakeOutbox()
    await far.check(harness)
    assert [channel for channel, _ in far.posts] == [CHANNEL + 2]


async def test_two_processes_post_once(postgres_url, outbox):
    async with Harness(postgres_url) as first, Harness(postgres_url) as second:
        for offset in range(20):
            await choose(first, CHANNEL + offset, guild=GUILD + offset)
        await asyncio.gather(outbox.check(first), outbox.check(second))
    assert sorted(channel for channel, _ in outbox.posts) == [CHANNEL + offset for offset in range(20)]


async def test_a_refusal_pauses_the_post_until_an_admin_retries(harness, outbox):
    admin, outbox.fault = harness.player(is_admin=True), Undeliverable("lacks embed_links")
    await choose(harness, CHANNEL)
    for step in 0, 3600, DAY:
        await outbox.check(harness, after=step)
    assert len(outbox.tries) == 1
    shown = await panel(admin)
    assert fields(shown)["Daily post"].startswith("Paused. I lack Embed Links")
    await admin.press(shown, "Retry daily post")
    await outbox.check(harness)
    outbox.fault = None
    assert fields(await admin.press(shown, "Retry daily post"))["Daily post"].startswith("On")
    await outbox.check(harness)
    await admin.press(shown, "Retry daily post")
    await outbox.check(harness)
    assert outbox.days == ["2026-03-03"]


async def test_an_outage_is_tried_ever_less_often_under_one_key_until_it_is_over(harness, outbox):
    outbox.fault = Delayed("Discord answered 503")
    await choose(harness, CHANNEL)
    for _ in range(20):
        await outbox.check(harness, after=30)
    assert outbox.tries == [outbox.tries[0]] * 4
    outbox.fault = None
    for _ in range(2):
        await outbox.check(harness, after=3600)
    assert outbox.days == ["2026-03-02"]


async def test_a_post_that_was_cut_off_in_mid_send_is_sent_again_under_the_same_key(harness, outbox):
    outbox.fault = asyncio.CancelledError()
    await choose(harness, CHANNEL)
    with pytest.raises(asyncio.CancelledError):
        await outbox.check(harness)
    await harness.restart()
    outbox.fault = None
    for _ in range(2):
        await outbox.check(harness, after=30)
    assert (outbox.days, outbox.tries) == (["2026-03-02"], [outbox.tries[0]] * 2)


async def test_the_panel_warns_if_the_play_button_would_be_refused(harness):
    admin = harness.player(is_admin=True)
    await pick(admin, await panel(admin), "Play channels", CHANNEL)
    assert "not a play channel" in fields(await choose(harness, CHANNEL + 1))["Daily post"]
    assert "not a play channel" not in fields(await choose(harness, CHANNEL))["Daily post"]


async def edits_after_a_round(harness, outbox):
    await post.edit_all(harness.host.services, outbox, interval=0)
    found, outbox.edits = [fields(screen) for _, screen in outbox.edits], []
    return found


async def test_the_post_follows_the_days_hunts_with_one_edit_a_round(harness, outbox):
    await choose(harness, CHANNEL)
    await outbox.check(harness)
    ada, bob = harness.player("ada"), harness.player("bob")
    await ada.type("daily")
    await bob.type("daily")
    await win_hunt(ada)
    await harness.restart()
    [shown] = await edits_after_a_round(harness, outbox)
    assert (shown["Hunted today"], shown["Won"], shown["Server streak"]) == ("ada and bob", "1 of 2", "1 day")
    assert await edits_after_a_round(harness, outbox) == []


async def test_the_servers_streak_needs_any_members_win_each_day(harness, outbox):
    await choose(harness, CHANNEL)
    shown = []
    for winner in ("ada", "bob", None, "cy", None):
        await outbox.check(harness, after=DAY)
        shown.append(fields(outbox.posts[-1][1])["Server streak"])
        if winner:
            await (player := harness.player(winner)).type("daily")
            await win_hunt(player)
    assert shown == ["0 days", "1 day", "2 days", "0 days", "1 day"]


@pytest.mark.parametrize(("result", "retried"), [(EditResult.FAILED, True), (EditResult.REFUSED, False)])
async def test_an_edit_is_tried_again_unless_the_post_is_gone(harness, outbox, result, retried):
    await choose(harness, CHANNEL)
    await outbox.check(harness)
    await harness.player().type("daily")
    outbox.edit_result = result
    assert len(await edits_after_a_round(harness, outbox)) == 1
    assert bool(await edits_after_a_round(harness, outbox)) == retried


async def test_the_post_follows_the_servers_own_midnight(harness, outbox):
    await choose(harness, CHANNEL)
    await outbox.check(harness)
    await set_zone(harness, "Auckland")
    await outbox.check(harness)
    assert outbox.days == ["2026-03-02", "2026-03-03"]
