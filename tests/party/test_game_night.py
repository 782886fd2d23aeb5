"""Lobbies, rounds and rematches; typing into a party; and members who are away."""

import pytest

from bot.host.lines import typed_command
from bot.host.screen import Delivery
from tests.party.helpers import Channel, gather, latest, send, start, win
from tests.support.harness import fields, words

RACE = {"game": "wumpus", "variant": "fair", "lobby": True}


async def do(player, line):
    return await send(player, typed_command(line))


async def finish_in_order(card, *racers):
    for racer in racers:
        await win(racer, await racer.press(await latest(racer, card), "Play"))


async def test_a_lobby_shows_nothing_of_the_deal_until_its_starter_starts_it(harness):
    card, ada, bob = await gather(harness, 2, **RACE)
    assert card.title.startswith("Race lobby")
    for line in ("s", "map", "log"):
        assert "not started" in (await do(bob, line)).text
    assert "Only the party’s starter" in (await bob.press(card, "Start")).text
    card = await ada.press(card, "Start")
    assert "Oil" in fields(await bob.press(card, "Play"))


@pytest.mark.parametrize(("when", "seconds"), [("10m", 600), ("5", 300), ("12:30", 1800), ("11:00", 23 * 3600)])
async def test_a_lobby_starts_by_itself_at_its_time(harness, when, seconds):
    card, ada = await gather(harness, 1, "wumpus", start=when)
    await harness.restart()
    harness.now += seconds - 2
    assert (await latest(ada, card)).title.startswith("Race lobby")
    harness.now += 4
    assert (await latest(ada, card)).title.startswith("Race:")


@pytest.mark.parametrize(
    "options",
    [
        {"start": "soon"},
        {"start": "31d"},
        {"start": "2 Stunden"},
        {"start": "1 month"},
        {"start": "2 semanas"},
        {"rounds": 0},
        {"rounds": 2, "mode": "vote"},
    ],
)
async def test_a_bad_lobby_is_refused(harness, options):
    assert (await start(harness.player(), "wumpus", **options)).title == "Not possible"


async def test_the_end_is_one_new_message_that_names_the_winner_and_offers_a_rematch(harness):
    card, ada, bob = await gather(harness, 2, **RACE)
    channel = Channel(harness)
    await channel.show(card)
    await finish_in_order(await ada.press(card, "Start"), bob, ada)
    await channel.wait()
    await harness.restart()
    await (later := Channel(harness)).wait()
    [post] = channel.posts + later.posts
    assert post.title == "m1 wins the race"
    assert "First Light" in words(post)
    rematch = await ada.press(post, "Rematch")
    assert (rematch.delivery, rematch.title) == (Delivery.PUBLIC, card.title)
    assert (await bob.press(post, "Rematch")).turn_ref == rematch.turn_ref
    assert fields(await latest(ada, rematch))["Party"] == "m0 and m1"


async def test_rounds_keep_a_running_score(harness):
    card, ada, bob = await gather(harness, 2, **RACE, rounds=3)
    channel = Channel(harness)
    for number, order in enumerate([(ada, bob), (bob, ada), (bob, ada)], 1):
        assert fields(card)["Round"] == f"{number} of 3"
        await finish_in_order(await ada.press(card, "Start"), *order)
        await channel.wait()
        if number < 3:
            card = await bob.press(channel.posts[-1], "Next round")
    assert [post.title for post in channel.posts] == ["m0 wins round 1", "m1 wins round 2", "m1 wins the match"]
    assert fields(channel.posts[-1])["Running score"] == "m1: 5 points\nm0: 4 points"


async def test_commands_go_to_the_party_when_there_is_no_solo_game_or_by_choice(harness):
    card, _, bob = await gather(harness, 2)
    answer = await bob.type("n")
    assert (answer.turn_ref.save, answer.turn_ref.turn, answer.public) == (card.turn_ref.save, 1, False)
    solo = await bob.play("explore")
    assert (await bob.type("s")).turn_ref.save == solo.turn_ref.save
    assert (await do(bob, "s")).turn_ref.turn == 2
    panel = await bob.press(await bob.press(card, "Options"), "Send my commands here")
    assert (await bob.type("n")).turn_ref.turn == 3
    await bob.press(panel, "Send my commands to my own game")
    assert (await bob.type("n")).turn_ref.save == solo.turn_ref.save
    assert "not in this party" in (await do(harness.player(), "n")).text


async def test_a_tool_on_a_solo_card_takes_commands_back_from_the_party(harness):
    card, _, bob = await gather(harness, 2)
    solo = await bob.play("wumpus")
    await bob.press(await bob.press(card, "Options"), "Send my commands here")
    await bob.press(solo, "Rules")
    assert (await bob.type("s")).turn_ref.save == solo.turn_ref.save


async def test_an_absent_player_is_skipped_and_after_two_turns_no_longer_waited_for(harness):
    card, ada, bob = await gather(harness, 2, mode="turns", seconds=30)
    channel = Channel(harness)
    await channel.show(card)
    for direction in ("n", "s"):
        assert fields(await do(ada, direction))["Turn"] == "m1"
        harness.now += 31
        await channel.wait()
        assert fields(channel.edits[-1][1])["Last"] == "m1 was away, and was skipped."
    assert fields(await do(ada, "n"))["Turn"] == "m0"
    await do(bob, "s")
    assert fields(await do(ada, "s"))["Turn"] == "m1"


async def test_idle_members_do_not_raise_the_majority(harness):
    _, ada, bob, *_ = await gather(harness, 5, mode="vote", seconds=30)
    for voter in (ada, bob):
        assert fields(await do(voter, "n"))["Majority"] == "3 of 5"
    harness.now += 31
    assert fields(await do(ada, "s"))["Majority"] == "2 of 2"
    assert (await do(bob, "s")).turn_ref.turn == 2


async def test_a_vote_card_stays_short_however_many_vote(harness):
    card, *members = await gather(harness, 40, mode="vote")
    for member, direction in zip(members, "nsew" * 10, strict=True):
        card = await do(member, direction)
    assert len(words(card)) < 900
    assert len(card.rows) <= 3


async def test_a_plain_member_gets_their_own_card_and_the_shared_one_keeps_its_bars(server):
    ada, bob = server.member("ada"), server.member("bob")
    await bob.slash("plain")
    card = await ada.slash("party start", game="wumpus")
    own = await bob.press(card, "Join")
    assert (own.private, own.fields["Oil"]) == (True, "100")
    assert "▰" in next(field.value for field in card.message.embeds[0].fields if field.name == "Oil")
