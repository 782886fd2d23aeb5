"""A shared game in a thread, and the running of its evening."""

import asyncio
from functools import partial
from types import SimpleNamespace

import discord
import pytest

from bot.discord_ui.chat import move_in
from bot.features.party import evening, manage, scheduler
from bot.features.privacy import delete
from bot.host.outbox import Delayed, Undeliverable
from bot.host.screen import Delivery
from tests.party.helpers import Channel, command, do, end, gather, latest, start
from tests.support.harness import CHANNEL, controls, fields, upload, words
from tests.support.stories import HARBOUR

THREAD = 4242


@pytest.fixture(autouse=True)
async def story(harness, monkeypatch):
    for pause in ("SETTLE_DELAY", "EDIT_INTERVAL", "RETRY_DELAY"):
        monkeypatch.setattr(scheduler, pause, 0)
    await upload(harness.player(is_admin=True), "harbour.z5", HARBOUR)


@pytest.fixture
async def club(harness):
    """The outbox, and two people in the thread, of whom the first has started the party."""
    ada = harness.player("Ada", open_thread=lambda name: asyncio.sleep(0, THREAD))
    pointer = await start(ada, "story", map="harbour", thread=True)
    assert pointer.channels == (THREAD,)
    inside = {"channel": THREAD, "parent_channel": CHANNEL}
    await (outbox := Channel(harness)).wait()
    return outbox, ada.elsewhere(**inside), harness.player("Bob", **inside)


async def chat(player, line, is_mention=False):
    app, player = player.harness.app, player.elsewhere(from_chat=True)
    party_id = await manage.party_for_chat(app.parties, player.caller, is_mention=is_mention)
    return party_id and await player.run(partial(app.router.answer_in_chat, party_id, line))


async def test_each_turn_is_a_new_message_and_only_the_newest_has_buttons(club):
    outbox, ada, bob = club
    assert "“@Lamplighter look”" in fields(outbox.posts[0])["Typing"]
    assert (await chat(bob, "take torch")).delivery is Delivery.CLEAR
    await outbox.wait()
    assert (await ada.press(outbox.posts[-1], "East")).delivery is Delivery.CLEAR
    await outbox.wait()
    assert [(it.happened, it.text[:7]) for it in outbox.posts[1:2]] == [(("Bob > take torch",), "Got it.")]
    assert outbox.posts[2].happened == ("Ada > east",)
    assert [(number, it.delivery) for number, it in outbox.edits] == [(1, Delivery.CLEAR), (2, Delivery.CLEAR)]


async def test_no_turn_is_left_out_by_a_burst_a_failure_or_a_restart(harness, club):
    outbox, ada, _bob = club
    for line in ("open crate", "take key", "e"):
        await chat(ada, line)

    async def failing(*_):
        raise Delayed

    outbox.post = failing
    await outbox.wait()
    await harness.restart()
    await (outbox := Channel(harness)).wait()
    assert [it.text for it in outbox.posts[:2]] == [
        "Ada > open crate\nA small key falls out.",
        "Ada > take key\nGot it.",
    ]
    assert [bool(it.rows) for it in outbox.posts] == [False, False, True]


async def test_a_members_do_in_the_thread_goes_to_the_party(club):
    _outbox, ada, _bob = club
    await ada.play("explore")
    assert (await ada.type("take torch")).text == "Got it."
    assert "Location" in fields(await ada.elsewhere(channel=CHANNEL, parent_channel=0).type("look"))


async def test_without_a_thread_it_plays_in_the_channel_and_takes_only_mentions(harness):
    async def refuse(name):
        raise Undeliverable

    ada = harness.player(open_thread=refuse)
    card = await start(ada, "story", map="harbour", thread=True)
    assert "Create Public Threads" in card.notice
    assert await chat(ada, "e") is None
    await chat(ada, "e", is_mention=True)
    assert (await latest(ada, card)).title == "Lane"
    assert "Everyone would see" in words(await chat(ada, "/cheat", is_mention=True))


@pytest.mark.parametrize(
    ("text", "replies", "line"),
    [
        ("<@7> take lamp", False, "take lamp"),
        (">take lamp", False, "take lamp"),
        ("take lamp", True, "take lamp"),
        ("take lamp", False, None),
        ("thanks <@7>", False, None),
        ("> take lamp\nwhy would we?", False, None),
        (">:(", False, None),
    ],
)
def test_only_moves_are_picked_out_of_chat(text, replies, line):
    replied = discord.Message.__new__(discord.Message)
    replied.author = SimpleNamespace(id=7)
    message = SimpleNamespace(content=text, author=SimpleNamespace(bot=False), webhook_id=None, channel=None)
    message.type, message.reference = discord.MessageType.default, replies and SimpleNamespace(resolved=replied)
    assert (move_in(message, 7) or [None])[0] == line
    message.author.bot = True
    assert move_in(message, 7) is None


async def test_ballots_that_mean_the_same_count_as_one_and_a_tap_seconds_them(harness):
    card, *members = await gather(harness, 7, "story", map="harbour", mode="vote")
    for member, line in zip(
        members, ("Open Crate", "open the crate", "open wooden crate", "e", "go east"), strict=False
    ):
        await do(member, line)
    card = await latest(members[0], card)
    assert fields(card)["Votes"] == "Open Crate: 3 votes\ne: 2 votes"
    assert "South" in [it.label for it in card.rows[2]]
    assert (await members[5].press(card, "Vote: Open Crate")).text == "A small key falls out."


@pytest.mark.parametrize("line", ["restart", "RESTORE", "e. quit", "restore mine", "oops restart"])
@pytest.mark.parametrize("mode", ["anyone", "vote"])
async def test_throwing_progress_away_needs_the_starter_or_a_majority(harness, line, mode):
    card, starter, one, other = await gather(harness, 3, "story", map="harbour", mode=mode)
    await do(starter, "save mine")
    await do(other, "save mine")
    turn = (await do(one, line)).turn_ref.turn
    harness.now += 3600
    assert (await latest(one, card)).turn_ref.turn == turn
    await do(one, line)
    assert (await do(other, line)).turn_ref.turn == turn + 1
    assert (await do(starter, line)).turn_ref.turn == turn + 2


async def test_a_starter_who_does_not_play_changes_the_mode_and_picks_a_driver(harness):
    card, starter, one, other = await gather(harness, 3, "story", map="harbour")
    await starter.press(card, "Leave")
    assert "Only the party’s starter" in words(await command(one, evening.change_mode, "driver"))
    await starter.press(await starter.press(card, "Options"), "Party: driver")
    assert "m1 is driving" in words(await do(other, "e"))
    assert fields(await do(one, "e", "e"))["Driver"] == "m1"
    await one.press(await one.press(await one.press(card, "Options"), "Hand over"), "m2")
    assert (await do(other, "w")).turn_ref.turn == 3


async def test_a_latecomer_gets_a_recap(harness):
    card, starter = await gather(harness, 1, "story", map="harbour")
    await do(starter, "take torch", "e")
    assert (await command(starter, evening.add_note, "The lever is a trap")).delivery is Delivery.PUBLIC
    recap = await harness.player().press(card, "Join")
    assert (recap.title, recap.public, len(recap.chart.world.rooms)) == ("Lane", False, 2)
    assert fields(recap)["Last turns"].startswith("m0 > take torch Got it.")
    assert fields(recap)["Notes"] == "m0: The lever is a trap"


async def test_the_transcript_has_names_and_notes_and_is_posted_at_the_end(harness, club):
    outbox, ada, bob = club
    await chat(bob, "take torch")
    for player in (ada, bob):
        await command(player, evening.add_note, f"A clue of {player.caller.name}")
    await chat(ada, "wait")
    await bob.run(lambda request: delete.delete(harness.app.parties, request, ""))
    await end(ada)
    await outbox.wait()
    text = outbox.posts[-1].download.content.decode()
    assert text.startswith("harbour\nPlayed by Ada\n2026-03-02\n")
    assert text.endswith("Nobody > …\nGot it.\n\n[Note by Ada: A clue of Ada]\n\nAda > wait\nTime passes.\n\n")
    assert (await command(ada, evening.send_transcript)).download == outbox.posts[-1].download


async def test_a_shared_game_can_be_set_for_a_time(harness):
    ada = harness.player()
    lobby = await start(ada, "story", map="harbour", start="3d")
    assert [it.label for it in controls(lobby)] == ["Join", "Leave", "Start"]
    assert "not started" in words(await do(ada, "e"))
    await (outbox := Channel(harness)).show(lobby, message_id=0)
    harness.now += 3 * 86_400 + 1
    await outbox.wait()
    assert [it.title for it in outbox.posts] == ["Quay"]


@pytest.mark.parametrize("mode", ["turns", "driver"])
async def test_a_move_out_of_turn_still_joins_a_latecomer(club, mode):
    _outbox, ada, bob = club
    await command(ada, evening.change_mode, mode)
    assert "Ada" in words(await chat(bob, "take torch"))
    assert (await command(ada, manage.show_members)).text == "Ada\nBob"
