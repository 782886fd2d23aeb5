"""The daily hunt from day to day: its ending, its caverns, time zones, past days and reminders."""

from datetime import UTC, datetime

import pytest

from bot.features.daily import entering, reminders
from bot.host.outbox import Delayed, Undeliverable
from bot.storage.tables import installation, saves
from tests.released.fixtures import FOLDER, opened
from tests.support.guilds import DAY, board, set_zone, win, win_hunt
from tests.support.harness import fields


async def day(player, date):
    return await player.run(lambda request: entering.play(request, date))


async def cavern(harness):
    card = await harness.player().type("daily")
    return (await saves.find(harness.db, card.turn_ref.save)).map_name


async def test_the_ending_has_place_streak_and_the_next_hunt(harness):
    ada, bob = harness.player("ada"), harness.player("bob")
    await win(bob, "daily")
    harness.now += DAY
    await win(ada, "daily")
    ended = await win(bob, "daily")
    assert (fields(ended)["Place"], fields(ended)["Streak"]) == ("1 of 2", "2 days")
    [opens] = [field.moment for field in ended.fields if field.name == "Next hunt"]
    assert opens == datetime(2026, 3, 4, tzinfo=UTC).timestamp()
    assert "#1 bob" in (await bob.press(ended, "Leaderboard")).text


async def test_a_week_goes_through_four_caverns_and_each_is_won_without_luck(harness):
    ada, caverns = harness.player(), set()
    for _ in range(7):
        caverns.add(await cavern(harness))
        assert "lucky" not in (await ada.press(await win(ada, "daily"), "Share")).text
        harness.now += DAY
    assert caverns == {"cavern", "beads", "ribbon", "net"}


async def test_the_day_of_an_upgrade_keeps_its_cave():
    async with opened(FOLDER / "format-1.db") as harness:
        last = await installation.get(harness.db, "one_cavern_until")
        assert last >= datetime.now(UTC).date().isoformat()
        harness.now = datetime.fromisoformat(f"{last}T12:00Z").timestamp()
        assert await cavern(harness) == "cavern"
        later = set()
        for _ in range(2):
            harness.now += DAY
            later.add(await cavern(harness))
        assert later != {"cavern"}


async def test_two_time_zones_give_no_second_attempt_at_a_date(harness):
    assert fields(await set_zone(harness, "auckland", guild=5))["Time zone"] == "Pacific/Auckland"
    ada = harness.player("ada")
    ahead = await win(ada.elsewhere(guild=5), "daily")
    assert "2026-03-03" in ahead.footer
    assert "2026-03-02" in (await ada.type("daily")).footer
    harness.now += DAY
    assert (await ada.type("daily")).turn_ref == ahead.turn_ref
    assert [line.split(":")[0] for line in await board(ada, "today")] == ["#1 ada"]


async def test_an_unknown_time_zone_is_refused(harness):
    assert "no time zone called" in (await set_zone(harness, "../../etc/passwd")).text


async def test_a_past_day_has_that_days_cave_and_no_rank(harness):
    ada, bob = harness.player("ada"), harness.player("bob")
    then = await win(ada, "daily")
    harness.now += DAY
    assert "not ranked" in (await day(bob, "2026-03-02")).notice
    ended = await win_hunt(bob)
    assert (ended.title, ended.turn_ref.turn) == (then.title, then.turn_ref.turn)
    assert (fields(ended)["Place"], fields(ended)["Streak"]) == ("Unranked", "0 days")
    assert await board(bob, "daily") == ["#1 ada: 1 win"]
    assert "unranked" in (await bob.press(ended, "Share")).text
    assert (await bob.press(ended, "Hunt it again")).turn_ref.turn == 0


@pytest.mark.parametrize("date", ["2026-03-03", "1999-01-01", "yesterday", "2026-02-30"])
async def test_a_day_that_has_no_hunt_is_refused(harness, date):
    assert "Give a past day" in (await day(harness.player(), date)).text


class Inbox:
    def __init__(self, harness, fault=None):
        self.harness, self.fault, self.messages = harness, fault, []

    async def tell(self, player_id, screen, key):
        self.messages.append(screen)
        if self.fault:
            raise self.fault

    async def after(self, seconds):
        """How many have come by then."""
        self.harness.now += seconds
        await reminders.send_all(self.harness.host.services, self, interval=0)
        return len(self.messages)


async def reminded(harness):
    ada = harness.player()
    await ada.press(await win(ada, "daily"), "Remind me")
    return ada


async def test_reminders_stop_by_themselves_when_ignored(harness):
    inbox = Inbox(harness)
    await reminded(harness)
    await harness.restart()
    assert [await inbox.after(seconds) for seconds in (0, DAY, 60, *[DAY] * 4)] == [0, 1, 1, 2, 3, 3, 3]
    assert "last reminder" in inbox.messages[-1].text


async def test_reminders_go_on_for_someone_who_hunts_and_skip_a_day_already_hunted(harness):
    ada, inbox = await reminded(harness), Inbox(harness)
    for count in range(1, 6):
        assert await inbox.after(DAY) == count
        await ada.elsewhere(guild=None).press(inbox.messages[-1], "Play")
    harness.now += DAY - 3600
    await ada.type("daily")
    assert await inbox.after(3600) == 5


async def test_a_reminder_has_an_off_button(harness):
    ada, inbox = await reminded(harness), Inbox(harness)
    await inbox.after(DAY)
    await ada.press(inbox.messages[0], "Turn reminders off")
    assert await inbox.after(DAY) == 1


async def test_a_reminder_that_discord_puts_off_comes_later_and_the_next_days_too(harness):
    inbox = Inbox(harness, Delayed("refused 40003"))
    await reminded(harness)
    assert await inbox.after(DAY) == 1
    inbox.fault = None
    assert [await inbox.after(seconds) for seconds in (1, 3600, 60, DAY)] == [1, 2, 2, 3]


async def test_reminders_that_were_asked_for_together_are_not_due_together(harness):
    for _ in range(3):
        await reminded(harness)
    assert len(await harness.db.query("SELECT DISTINCT due_at FROM reminders")) == 3


async def test_closed_direct_messages_end_the_reminders(harness):
    inbox = Inbox(harness, Undeliverable("refused 50007"))
    await reminded(harness)
    assert [await inbox.after(DAY) for _ in range(2)] == [1, 1]


async def test_outside_a_server_the_place_is_among_all_the_bots_hunters(harness):
    await win(harness.player("bob"), "daily")
    assert fields(await win(harness.player("ada", guild=None), "daily"))["Place"] == "1 of 2"
