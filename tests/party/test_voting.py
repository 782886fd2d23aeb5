"""Ballots, majorities and deadlines."""

import asyncio

from bot.app import App
from bot.features.party.tables import parties
from bot.features.privacy.delete import ask_to_delete
from tests.party.helpers import Channel, ask, gather, latest
from tests.support.harness import control, fields


def deadline(card):
    return next((field.moment for field in card.fields if field.name == "Vote ends"), None)


async def test_a_majority_acts_at_once(harness):
    card, ada, bob, _ = await gather(harness, 3, mode="vote")
    assert fields(await ada.press(card, "North"))["Votes"] == "North: 1 vote"
    assert fields(await ada.press(card, "North"))["Votes"] == "North: 1 vote"
    card = await ask(bob, card, "n")
    assert fields(card)["Last"] == "m0 proposed North, which won with 2 votes."
    assert (card.turn_ref.turn, fields(card)["Votes"], deadline(card)) == (1, "None yet.", None)


async def test_a_vote_lasts_a_minute_from_its_first_ballot_and_survives_a_restart(harness):
    card, ada, bob, cy, *_ = await gather(harness, 7, mode="vote")
    harness.now += 500
    ends = deadline(await ada.press(card, "North"))
    assert ends == round(harness.now) + 60
    harness.now += 30
    await bob.press(card, "East")
    assert deadline(await cy.press(card, "East")) == ends
    await Channel(harness).show(card)
    await harness.restart()
    channel = Channel(harness)
    harness.now = ends - 1
    await channel.wait()
    assert not channel.edits
    harness.now = ends
    await channel.wait()
    [(_, shown)] = channel.edits
    assert fields(shown)["Last"] == "m1 proposed East, which won with 2 votes."


async def test_a_ballot_can_change_and_the_earliest_choice_wins_a_tie(harness):
    card, ada, bob, *_ = await gather(harness, 5, mode="vote", seconds=10)
    await ada.press(card, "North")
    await bob.press(card, "West")
    await ada.press(card, "East")
    assert fields(await bob.press(card, "West"))["Votes"] == "West: 1 vote\nEast: 1 vote"
    harness.now += 11
    card = await ada.press(card, "West")  # too late, though no chore has run
    assert (fields(card)["Last"], fields(card)["Votes"]) == ("m1 proposed West, which won with 1 vote.", "None yet.")


async def test_with_no_ballots_nothing_happens(harness):
    card, ada, bob, _ = await gather(harness, 3, "wumpus", mode="vote")
    assert "no tunnel" in (await ask(ada, card, "move up")).text
    await bob.press(card, "South")
    assert deadline(await bob.press(card, "Leave")) is None
    harness.now += 3600
    await Channel(harness).wait()
    assert (await latest(ada, card)).turn_ref.turn == 0


async def test_a_leaver_can_leave_a_majority_behind(harness):
    card, ada, bob = await gather(harness, 2, mode="vote")
    await ada.press(card, "North")
    assert (await bob.press(card, "Leave")).turn_ref.turn == 1


async def test_a_hundred_ballots_at_once_count_once_each_and_play_one_turn(harness):
    card, *members = await gather(harness, 100, mode="vote")
    ways = ["North", "East", "South", "West"]
    await asyncio.gather(*(member.press(card, ways[at % 4]) for at, member in enumerate(members * 2)))
    assert fields(await latest(members[0], card))["Votes"] == "\n".join(f"{way}: 25 votes" for way in ways)
    await asyncio.gather(*(member.press(card, "North") for member in members))
    card = await latest(members[0], card)
    assert (card.turn_ref.turn, fields(card)["Votes"]) == (1, "None yet.")


async def test_two_hosts_on_one_database_lose_no_ballot_and_keep_a_deadline_once(harness):
    card, *members = await gather(harness, 10, mode="vote")
    first, second = harness.host, App(harness.db, clock=harness.host.services.clock).host
    votes = [
        (first, second)[at % 2].type_line(member.caller, "nes"[at % 3], card.turn_ref)
        for at, member in enumerate(members)
    ]
    await asyncio.gather(*votes)
    assert fields(await latest(members[0], card))["Votes"].startswith("North: 4 votes")
    channels = [Channel(harness)]
    harness.host = second
    channels.append(Channel(harness))
    harness.now += 61
    await asyncio.gather(*(channel.wait() for channel in channels))
    assert [tuple(row) for row in await harness.db.query("SELECT action FROM turns WHERE number > 0")] == [
        ("move north",)
    ]
    await second.services.aclose()


async def test_a_forgotten_starter_leaves_no_trace_and_the_vote_goes_on(harness):
    card, ada, bob, cy = await gather(harness, 3, mode="vote")
    await ada.press(card, "North")
    card = await bob.press(card, "North")
    await ada.press(card, "East")
    exported = await parties.export(harness.db, ada.caller.id)
    assert exported["party_members"][0]["ballot"] == "move east"
    assert str(ada.caller.id) not in str(await parties.export(harness.db, bob.caller.id))
    async with harness.db.transaction() as tx:
        await parties.forget(tx, ada.caller.id)
    left = str(
        [list(await harness.db.query(f"SELECT * FROM {name}")) for name in ("parties", "party_members", "saves")]
    )
    assert str(ada.caller.id) not in left
    assert "m0" not in left
    assert deadline(await latest(bob, card)) is None
    await bob.press(card, "South")
    assert (await cy.press(card, "South")).turn_ref.turn == 2


async def test_one_action_is_one_choice_however_it_is_worded(harness):
    card, ada, bob, *_ = await gather(harness, 5, game="wumpus", mode="vote")
    await ask(ada, card, "move 1")
    assert fields(await bob.press(card, "South"))["Votes"] == "South → 1: 2 votes"


async def test_a_typed_ballot_plays_nothing_and_a_won_vote_plays_once(harness, monkeypatch):
    game, played = harness.app.catalog.find("quest"), []
    play = type(game).play
    monkeypatch.setattr(type(game), "play", lambda *given: played.append(given[-1]) or play(*given))
    card, ada, bob, _ = await gather(harness, 3, "quest", map="tutorial", mode="vote")
    await ask(ada, card, "pick up the LANTERN")
    assert not played
    await bob.press(card, "Take")
    assert played == [control(card, "Take").action]


async def test_a_member_who_deletes_their_data_leaves_as_by_the_button(harness):
    card, ada, bob = await gather(harness, 2, mode="vote")
    await ada.press(card, "North")
    await bob.press(await bob.run(ask_to_delete), "Confirm")
    assert (await latest(ada, card)).turn_ref.turn == 1  # those who stay are a majority


async def test_members_who_all_ask_for_a_hint_share_the_search(harness):
    card, *members = await gather(harness, 20, "quest", map="tutorial")
    before = harness.workers.jobs_run
    assert all("Hint" in fields(hint) for hint in await asyncio.gather(*(ask(each, card, "hint") for each in members)))
    assert harness.workers.jobs_run - before <= 2  # the nudge, and the whole answer
