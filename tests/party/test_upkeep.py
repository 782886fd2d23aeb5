"""The card ends up true, with no more edits than that takes, and nothing is left stuck."""

import time

import pytest

from bot.host.party import managing
from bot.host.party.upkeep import MOVED, Edit
from tests.party.helpers import Channel, command, gather, latest, start
from tests.support.table import CHANNEL, GUILD, fields

DAY = 24 * 3600


async def posted_vote(table, *outcomes):
    card, *members = await gather(table, 5, mode="vote")
    channel = Channel(table, *outcomes)
    await channel.post(card)
    return channel, card, *members


async def test_answers_that_land_one_by_one_need_no_edit(table):
    channel, card, ada, bob, *_ = await posted_vote(table)
    for member in (ada, bob):
        channel.upkeep.landed(await member.press(card, "North"), 1, time.monotonic())
    await channel.wait()
    assert not channel.edits


async def test_answers_that_overlap_are_put_right_whichever_is_heard_of_last(table):
    channel, card, ada, bob, *_ = await posted_vote(table)
    for order, way in ((1, "North"), (-1, "East")):
        began = time.monotonic()
        answers = [await ada.press(card, way), await bob.press(card, way)]
        for answer in answers[::order]:
            channel.upkeep.landed(answer, 1, began)
        await channel.wait()
        assert fields(channel.edits.pop()[1])["Votes"] == f"{way}: 2 votes"
        assert not channel.edits


async def test_an_old_answer_that_lands_long_after_is_put_right(table):
    channel, card, ada, bob, *_ = await posted_vote(table)
    began, old = time.monotonic(), await ada.press(card, "North")
    channel.upkeep.landed(await bob.press(card, "North"), 1, time.monotonic())
    await channel.wait()
    channel.upkeep.landed(old, 1, began)
    await channel.wait()
    assert [fields(shown)["Votes"] for _, shown in channel.edits] == ["North: 2 votes"]


async def test_an_answer_lost_in_a_crash_is_made_good_and_a_failed_edit_is_tried_again(table):
    _, card, ada, *_ = await posted_vote(table)
    await ada.press(card, "North")
    await table.restart()
    channel = Channel(table, Edit.FAILED)
    await channel.wait()
    assert [fields(shown)["Votes"] for _, shown in channel.edits] == ["North: 1 vote"] * 2


async def test_a_refused_edit_is_never_repeated_and_the_party_goes_on(table):
    channel, card, ada, *_ = await posted_vote(table, Edit.REFUSED)
    await ada.press(card, "North")
    await channel.wait()
    await table.restart()
    later = Channel(table)
    table.now += 61
    await later.wait()
    assert (len(channel.edits), later.edits) == (1, [])
    card = await command(ada, managing.repost)
    assert card.ticket.turn == 1
    await later.post(card, 2)
    await ada.press(card, "South")
    await later.wait()
    assert [message for message, _ in later.edits] == [2]


async def test_a_reposted_card_retires_the_old_one(table):
    channel, _, ada, *_ = await posted_vote(table)
    await channel.post(await command(ada, managing.repost), 2)
    assert channel.edits == [(1, MOVED)]


async def test_servers_on_other_shards_are_left_to_their_own_process(table):
    _, card, ada, *_ = await posted_vote(table)
    await ada.press(card, "North")
    table.now += 61
    stranger = Channel(table, ours=False)
    await stranger.wait()
    assert not stranger.edits
    assert not await table.db.query("SELECT 1 FROM turns WHERE number > 0")


async def test_upkeep_asks_to_be_woken_only_for_a_change_or_a_deadline(table):
    channel, card, ada, *_ = await posted_vote(table)
    channel.alarms.clear()
    await channel.wait()
    assert not channel.alarms
    await ada.press(card, "North")
    assert channel.alarms
    await channel.wait()
    channel.alarms.clear()
    await channel.upkeep.look_round()
    assert channel.alarms == [pytest.approx(60, abs=0.6)]


async def test_abandoned_parties_and_those_of_a_deleted_channel_go(table):
    ada, upkeep = table.player(), Channel(table).upkeep
    old = await start(ada, mode="race")
    await ada.press(old, "Play")
    table.now += 13 * DAY
    young = await start(ada)
    table.now += 2 * DAY
    await upkeep.clear_away()
    assert "deleted" in (await latest(ada, old)).title
    assert (await latest(ada, young)).ticket == young.ticket
    await upkeep.channel_deleted(GUILD, CHANNEL)
    for name in ("saves", "turns", "parties", "party_members"):
        assert not await table.db.query(f"SELECT 1 FROM {name}")


async def test_a_damaged_save_ends_its_party_and_troubles_no_chore(table):
    channel, card, ada, *_ = await posted_vote(table)
    await ada.press(card, "North")
    async with table.db.transaction() as tx:
        await tx.query("UPDATE saves SET state = '{'")
    table.now += 61
    await channel.wait()
    assert "damaged" in (await ada.press(card, "North")).title
    assert not await table.db.query("SELECT 1 FROM parties WHERE ended = 0 OR deadline IS NOT NULL OR shown < revision")
