"""Ballots, majorities and deadlines."""

import asyncio

from bot.host.host import Host
from bot.storage.tables import parties
from tests.party.helpers import Channel, ask, gather, latest
from tests.support.table import fields


def deadline(card):
    return next((field.moment for field in card.fields if field.name == "Vote ends"), None)


async def test_a_majority_acts_at_once(table):
    card, ada, bob, _ = await gather(table, 3, mode="vote")
    assert fields(await ada.press(card, "North"))["Votes"] == "North: 1 vote"
    assert fields(await ada.press(card, "North"))["Votes"] == "North: 1 vote"
    card = await ask(bob, card, "n")
    assert fields(card)["Last"] == "m0 proposed North, which won with 2 votes."
    assert (card.ticket.turn, fields(card)["Votes"], deadline(card)) == (1, "None yet.", None)


async def test_a_vote_lasts_a_minute_from_its_first_ballot_and_survives_a_restart(table):
    card, ada, bob, cy, *_ = await gather(table, 7, mode="vote")
    table.now += 500
    ends = deadline(await ada.press(card, "North"))
    assert ends == round(table.now) + 60
    table.now += 30
    await bob.press(card, "East")
    assert deadline(await cy.press(card, "East")) == ends
    await Channel(table).post(card)
    await table.restart()
    channel = Channel(table)
    table.now = ends - 1
    await channel.wait()
    assert not channel.edits
    table.now = ends
    await channel.wait()
    [(_, shown)] = channel.edits
    assert fields(shown)["Last"] == "m1 proposed East, which won with 2 votes."


async def test_a_ballot_can_change_and_the_earliest_choice_wins_a_tie(table):
    card, ada, bob, *_ = await gather(table, 5, mode="vote", seconds=10)
    await ada.press(card, "North")
    await bob.press(card, "West")
    await ada.press(card, "East")
    assert fields(await bob.press(card, "West"))["Votes"] == "West: 1 vote\nEast: 1 vote"
    table.now += 11
    card = await ada.press(card, "West")  # too late, though no chore has run
    assert (fields(card)["Last"], fields(card)["Votes"]) == ("m1 proposed West, which won with 1 vote.", "None yet.")


async def test_with_no_ballots_nothing_happens(table):
    card, ada, bob, _ = await gather(table, 3, "wumpus", mode="vote")
    assert "no tunnel" in (await ask(ada, card, "move up")).text
    await bob.press(card, "South")
    assert deadline(await bob.press(card, "Leave")) is None
    table.now += 3600
    await Channel(table).wait()
    assert (await latest(ada, card)).ticket.turn == 0


async def test_a_leaver_can_leave_a_majority_behind(table):
    card, ada, bob = await gather(table, 2, mode="vote")
    await ada.press(card, "North")
    assert (await bob.press(card, "Leave")).ticket.turn == 1


async def test_a_hundred_ballots_at_once_count_once_each_and_play_one_turn(table):
    card, *members = await gather(table, 100, mode="vote")
    ways = ["North", "East", "South", "West"]
    await asyncio.gather(*(member.press(card, ways[at % 4]) for at, member in enumerate(members * 2)))
    assert fields(await latest(members[0], card))["Votes"] == "\n".join(f"{way}: 25 votes" for way in ways)
    await asyncio.gather(*(member.press(card, "North") for member in members))
    card = await latest(members[0], card)
    assert (card.ticket.turn, fields(card)["Votes"]) == (1, "None yet.")


async def test_two_hosts_on_one_database_lose_no_ballot_and_keep_a_deadline_once(table):
    card, *members = await gather(table, 10, mode="vote")
    first, second = table.host, Host(table.db, clock=table.host.services.clock)
    votes = [
        (first, second)[at % 2].type_line(member.visitor, "nes"[at % 3], card.ticket)
        for at, member in enumerate(members)
    ]
    await asyncio.gather(*votes)
    assert fields(await latest(members[0], card))["Votes"].startswith("North: 4 votes")
    channels = [Channel(table)]
    table.host = second
    channels.append(Channel(table))
    table.now += 61
    await asyncio.gather(*(channel.wait() for channel in channels))
    assert [tuple(row) for row in await table.db.query("SELECT action FROM turns WHERE number > 0")] == [
        ("move north",)
    ]
    await second.aclose()


async def test_a_forgotten_starter_leaves_no_trace_and_the_vote_goes_on(table):
    card, ada, bob, cy = await gather(table, 3, mode="vote")
    await ada.press(card, "North")
    card = await bob.press(card, "North")
    await ada.press(card, "East")
    exported = await parties.export(table.db, ada.visitor.id)
    assert exported["party_members"][0]["ballot"] == "move east"
    assert str(ada.visitor.id) not in str(await parties.export(table.db, bob.visitor.id))
    async with table.db.transaction() as tx:
        await parties.forget(tx, ada.visitor.id)
    left = str([list(await table.db.query(f"SELECT * FROM {name}")) for name in ("parties", "party_members", "saves")])
    assert str(ada.visitor.id) not in left
    assert "m0" not in left
    assert deadline(await latest(bob, card)) is None
    await bob.press(card, "South")
    assert (await cy.press(card, "South")).ticket.turn == 2


async def test_one_action_is_one_choice_however_it_is_worded(table):
    card, ada, bob, *_ = await gather(table, 5, game="wumpus", mode="vote")
    await ask(ada, card, "move 1")
    assert fields(await bob.press(card, "South"))["Votes"] == "South → 1: 2 votes"
