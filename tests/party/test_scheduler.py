"""The card ends up true, with no more edits than that takes, and nothing is left stuck."""

import time

import pytest

from bot.features.party.scheduler import EditResult
from tests.party.helpers import Channel, ask, bring_card, gather
from tests.support.harness import fields

DAY = 24 * 3600


async def posted_vote(harness, *outcomes):
    card, *members = await gather(harness, 5, mode="vote")
    channel = Channel(harness, *outcomes)
    await channel.show(card)
    return channel, card, *members


async def test_answers_that_arrive_one_by_one_need_no_edit(harness):
    channel, card, ada, bob, *_ = await posted_vote(harness)
    for member in (ada, bob):
        channel.scheduler.card_written((await member.press(card, "North")).shared, 1, time.monotonic())
    await channel.wait()
    assert not channel.edits


async def test_answers_that_overlap_are_corrected_whichever_is_reported_last(harness):
    channel, card, ada, bob, *_ = await posted_vote(harness)
    for order, way in ((1, "North"), (-1, "East")):
        began = time.monotonic()
        answers = [await ada.press(card, way), await bob.press(card, way)]
        for answer in answers[::order]:
            channel.scheduler.card_written(answer.shared, 1, began)
        await channel.wait()
        assert fields(channel.edits.pop()[1])["Votes"] == f"{way}: 2 votes"
        assert not channel.edits


async def test_an_old_answer_that_arrives_long_after_is_corrected(harness):
    channel, card, ada, bob, *_ = await posted_vote(harness)
    began, old = time.monotonic(), await ada.press(card, "North")
    channel.scheduler.card_written((await bob.press(card, "North")).shared, 1, time.monotonic())
    await channel.wait()
    channel.scheduler.card_written(old.shared, 1, began)
    await channel.wait()
    assert [fields(shown)["Votes"] for _, shown in channel.edits] == ["North: 2 votes"]


async def test_an_answer_lost_in_a_crash_is_redrawn_and_a_failed_edit_is_tried_again(harness):
    _, card, ada, *_ = await posted_vote(harness)
    await ada.press(card, "North")
    await harness.restart()
    channel = Channel(harness, EditResult.FAILED)
    await channel.wait()
    assert [fields(shown)["Votes"] for _, shown in channel.edits] == ["North: 1 vote"] * 2


async def test_a_refused_edit_is_never_repeated_and_the_party_goes_on(harness):
    channel, card, ada, *_ = await posted_vote(harness, EditResult.REFUSED)
    await ada.press(card, "North")
    await channel.wait()
    await harness.restart()
    later = Channel(harness)
    harness.now += 61
    await later.wait()
    assert (len(channel.edits), later.edits) == (1, [])
    card = await bring_card(ada)
    assert card.turn_ref.turn == 1
    await later.show(card, 2)
    await ada.press(card, "South")
    await later.wait()
    assert [message for message, _ in later.edits] == [2]


async def test_a_reposted_card_retires_the_old_one(harness):
    channel, _, ada, *_ = await posted_vote(harness)
    await channel.show(await bring_card(ada), 2)
    assert [(message, shown.title, shown.rows) for message, shown in channel.edits] == [
        (1, "This party’s card has moved", ())
    ]


async def test_servers_on_other_shards_are_left_to_their_own_process(harness):
    _, card, ada, *_ = await posted_vote(harness)
    await ada.press(card, "North")
    harness.now += 61
    stranger = Channel(harness, ours=False)
    await stranger.wait()
    assert not stranger.edits
    assert not await harness.db.query("SELECT 1 FROM turns WHERE number > 0")


async def test_the_scheduler_asks_to_be_woken_only_for_a_change_or_a_deadline(harness):
    channel, card, ada, *_ = await posted_vote(harness)
    channel.wakes.clear()
    await channel.wait()
    assert not channel.wakes
    await ada.press(card, "North")
    assert channel.wakes
    await channel.wait()
    channel.wakes.clear()
    await channel.scheduler.run_due()
    assert channel.wakes == [pytest.approx(60, abs=0.6)]


async def test_a_damaged_save_ends_its_party_and_fails_no_job(harness):
    channel, card, ada, *_ = await posted_vote(harness)
    await ada.press(card, "North")
    async with harness.db.transaction() as tx:
        await tx.query("UPDATE saves SET state = '{'")
    harness.now += 61
    await channel.wait()
    assert "damaged" in (await ada.press(card, "North")).title
    assert not await harness.db.query(
        "SELECT 1 FROM parties WHERE ended = 0 OR deadline IS NOT NULL OR shown < revision"
    )


async def test_reposting_over_and_over_is_refused(harness):
    card, ada = await gather(harness, 1)
    answers = [await ask(ada, card, "party-repost") for _ in range(11)]
    assert [bool(answer.shared) for answer in answers] == [True] * 10 + [False]
    assert "ten seconds" in answers[-1].text
    harness.now += 10
    assert (await ask(ada, card, "party-repost")).shared
