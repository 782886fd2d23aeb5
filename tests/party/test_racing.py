"""One secret deal, played by each in private."""

import asyncio

from bot.features.party.tables import parties
from bot.features.privacy.tables import privacy
from bot.host import errors
from bot.host.screen import Delivery
from tests.party.helpers import Channel, ask, best_step, cheat, end, gather, latest, start, state, win
from tests.support.harness import fields, words


async def fair_race(harness, size):
    return await gather(harness, size, "wumpus", variant="fair", mode="race")


async def test_racers_get_the_same_deal_and_the_card_keeps_the_standings(harness):
    card, ada, bob, _ = await fair_race(harness, 3)
    channel = Channel(harness)
    await channel.show(card)
    hers, his = await ada.press(card, "Play"), await bob.press(card, "Play")
    assert hers.delivery in (Delivery.REPLACE_PRIVATE, Delivery.PRIVATE)
    assert hers.turn_ref != his.turn_ref
    assert await state(harness, hers) == await state(harness, his)
    await ask(ada, hers, await best_step(ada, hers))
    won = await win(bob, his)
    await channel.wait()
    shown = channel.edits[-1][1]
    assert fields(shown)["Standings"].split("\n") == [
        f"1. m1: won in {won.turn_ref.turn} turns",
        "2. m0: playing, 1 turn",
        "m2: not started",
    ]
    assert "cave" not in words(shown).casefold().replace("fair caves", "").replace("cavern", "")


async def test_the_deadline_stops_everyone(harness):
    card, ada = await gather(harness, 1, mode="race", minutes=2)
    channel = Channel(harness)
    await channel.show(card)
    own = await ada.press(await ada.press(card, "Play"), "North")
    harness.now += 121
    await channel.wait()
    assert channel.edits[-1][1].title == "Race results: Explore"
    late = await ada.press(own, "South")
    assert (late.turn_ref.turn, late.notice) == (1, "The race is over, so no turn was played.")
    assert "over" in (await harness.player().press(card, "Join")).text


async def test_without_winners_the_higher_score_leads(harness):
    card, *racers = await gather(harness, 2, mode="race")
    for racer, ways in zip(racers, (["North", "South"], ["North", "East"]), strict=True):
        own = await racer.press(card, "Play")
        for way in ways:
            own = await racer.press(own, way)
    assert fields(await latest(racers[0], card))["Standings"].startswith("1. m1: playing, score 3, 2 turns\n2. m0")


async def test_the_deal_cannot_be_scouted(harness):
    card, ada, bob = await fair_race(harness, 2)
    own = await bob.press(card, "Play")
    own = await ask(bob, own, await best_step(bob, own))
    assert "no hints" in (await ask(bob, own, "hint")).text
    assert "Only the party’s starter" in (await ask(bob, own, "cheat")).text
    assert await ask(ada, own, "look") == errors.not_yours()
    assert (await ask(bob, card, await best_step(bob, card))).turn_ref == card.turn_ref
    await bob.press(card, "Leave")
    assert (await bob.press(card, "Join")).turn_ref == own.turn_ref
    own = await win(bob, own)
    assert "Coach" not in fields(own)
    assert "when the party is over" in (await ask(bob, own, "review")).text
    assert "secret" not in str(await parties.export(harness.db, bob.caller.id))
    await end(ada)
    assert (await bob.press(await bob.press(card, "Options"), "Review")).title == "Review"


async def test_whoever_cheats_is_unranked_in_public_even_if_they_join_later(harness):
    card, ada = await fair_race(harness, 1)
    admin = harness.player("admin", is_admin=True)
    asking = await cheat(admin)
    assert "Pits" not in fields(asking)
    assert "Pits" in fields(await admin.press(asking, "Confirm"))
    await win(admin, await admin.press(card, "Join"))
    await win(ada, await ada.press(card, "Play"))
    shown = fields(await latest(ada, card))
    assert [line.split(": won")[0] for line in shown["Standings"].split("\n")] == ["1. m0", "Unranked: admin"]
    assert shown["Last"] == "admin looked at the secrets."


async def test_being_forgotten_gives_no_second_ranked_attempt(harness):
    card, _, bob = await fair_race(harness, 2)
    own = await win(bob, await bob.press(card, "Play"))
    async with harness.db.transaction() as tx:
        await privacy.forget(tx, bob.caller.id, ["wumpus"], ["quest"])
    assert "deleted" in (await ask(bob, own, "look")).title
    await bob.press(card, "Join")
    await harness.player("newcomer").press(card, "Join")
    standings = fields(await latest(bob, card))["Standings"]
    assert ("Unranked: m1" in standings, "Unranked: newcomer" in standings) == (True, False)


async def test_a_hundred_racers_play_at_once_and_a_doubled_press_plays_once(harness):
    racers = [harness.player(f"m{number}") for number in range(100)]
    card = await start(racers[0], mode="race")
    own = await asyncio.gather(*(racer.press(card, "Join") for racer in racers))
    pairs = list(zip(racers, own, strict=True)) * 2
    answers = await asyncio.gather(*(racer.press(theirs, "North") for racer, theirs in pairs))
    assert {answer.turn_ref.turn for answer in answers} == {1}
    assert [member.turns for member in await parties.members(harness.db, card.shared.id)] == [1] * 100
