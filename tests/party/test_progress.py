"""A party never loses its game: not to time, to a deleted channel, or to one of its members."""

import asyncio

import pytest

from bot.features.party import shared, start
from bot.features.privacy.delete import ask_to_delete
from bot.host.lines import typed_command
from tests.party import helpers as party
from tests.party.helpers import bring_card, do
from tests.support.guilds import DAY, clock_is_right, count
from tests.support.harness import CHANNEL, controls, fields, upload, words
from tests.support.quests import QUIZ
from tests.support.stories import COTTAGE


@pytest.fixture
async def club(harness):
    """The card of a party on a parser story, its starter, and another member."""
    await upload(harness.player(is_admin=True), "cottage.z5", COTTAGE)
    return await party.gather(harness, 2, "story", map="cottage")


async def rewind(player, turn):
    return await party.command(player, shared.rewind, str(turn))


async def wait(harness, days):
    harness.now += days * DAY
    await clock_is_right(harness)
    await harness.app.retention.prune()


async def test_a_party_stays_until_it_is_ended_and_then_for_thirty_days(harness, club):
    card, ada, _ = club
    assert "Result" in fields(await do(ada, "n", "quit"))
    await wait(harness, 400)
    assert "Result" not in fields(await do(ada, "/undo"))
    await party.end(ada)
    await wait(harness, 29)
    assert await count(harness, "parties") == 1
    await wait(harness, 2)
    assert "deleted" in (await party.latest(ada, card)).title
    assert await count(harness, "turns") == 0


async def test_idle_parties_do_not_use_up_the_limit(harness, monkeypatch):
    monkeypatch.setattr(start, "MAX_OF_STARTER", 1)
    ada = harness.player()
    await party.start(ada)
    assert "which is the limit" in words(await party.start(ada))
    harness.now += 8 * DAY
    assert (await party.start(ada)).shared


async def test_the_card_command_moves_a_party_and_asks_which_if_there_are_several(harness, club):
    card, ada, bob = club
    assert "no party in this channel" in words(await bring_card(harness.player(channel=CHANNEL + 1)))
    assert (await bring_card(bob.elsewhere(channel=CHANNEL + 1))).shared.id == card.shared.id
    assert "no party in this channel" in words(await do(ada, "n"))
    await party.start(ada)
    ada = ada.elsewhere(channel=CHANNEL + 2)
    menu = await bring_card(ada)
    assert [option.label for option in controls(menu)] == ["explore on moor", "story on cottage"]
    assert "not in this party" in words(await harness.player(channel=CHANNEL + 2).press(menu, "story"))
    await ada.press(menu, "story")
    assert (await do(ada, "n")).footer.endswith("turn 1")


async def test_the_starter_can_rewind_past_anything_that_a_member_does_and_take_that_back(club):
    _, ada, bob = club
    good = await do(ada, "n")
    ruined = await do(bob, "restart", "s", "/undo", "n", *["save"] * 10, *["look"] * 40)
    assert "Only the party’s starter" in words(await rewind(bob, 1))
    assert "Give an earlier turn" in words(await rewind(ada, 99))
    rewound = await rewind(ada, 1)
    assert (rewound.title, rewound.text, rewound.happened) == (
        good.title,
        good.text,
        ("The Party goes back to turn 1.",),
    )
    assert (await do(ada, "/undo")).text == ruined.text
    for turn in range(55):
        assert (await rewind(ada, turn)).shared


async def test_a_rewind_opens_a_won_party_again_and_it_counts_once(harness):
    await upload(harness.player(is_admin=True), "quiz.toml", QUIZ)
    _, ada, _ = await party.gather(harness, 2, "quest", map="quiz")
    await do(ada, "n", "n")
    assert (await rewind(ada, 1)).title == "Hall"
    assert "Result" in fields(await do(ada, "n"))
    assert "1 party game, 1 won" in words(await ada.type("profile"))


@pytest.mark.parametrize(("options", "reason"), [({"game": "wumpus"}, "no undo"), ({"mode": "race"}, "A race cannot")])
async def test_a_game_without_undo_and_a_race_cannot_be_rewound(harness, options, reason):
    await party.start(ada := harness.player(), **options)
    assert reason in words(await rewind(ada, 0))


async def test_commands_that_are_typed_at_the_same_moment_are_all_played(harness):
    card, *members = await party.gather(harness, 6)
    await asyncio.gather(*(do(member, line) for member, line in zip(members, "nsnsns", strict=True)))
    assert (await party.latest(members[0], card)).turn_ref.turn == 6


async def test_one_unopposed_ballot_makes_nobody_the_majority(harness):
    card, ada, *_ = await party.gather(harness, 3, mode="vote")
    await ada.press(card, "North")
    harness.now += 61
    card = await ada.press(await party.latest(ada, card), "South")
    assert (card.footer[-6:], fields(card)["Votes"], fields(card)["Majority"]) == ("turn 1", "South: 1 vote", "2 of 2")
    harness.now += 11
    assert (await party.latest(ada, card)).footer.endswith("turn 2")


@pytest.mark.parametrize("mode", ["anyone", "vote", "race"])
async def test_a_command_that_is_delivered_again_after_a_restart_plays_once(harness, mode):
    await party.start(ada := harness.player(), mode=mode)

    def command(request):
        return harness.app.router.answer_in_channel_party(request, typed_command("n"))

    for _ in range(2):
        card = await harness.host.serve(ada.elsewhere(request=77).caller, command)
        await harness.restart()
    assert card.footer.endswith("turn 1")


async def test_what_a_story_echoed_of_a_players_text_goes_with_their_data(harness, club):
    _, ada, bob = club
    await do(bob, "echo my secret is plugh42")
    await do(ada, "n", "/undo")
    assert "plugh42" in (await do(ada, "/look")).text
    await bob.press(await bob.run(ask_to_delete), "Confirm")
    shown = [await do(ada, "/look"), await do(ada, "/log"), await rewind(ada, 1)]
    assert not any("plugh42" in words(screen) for screen in shown)
    assert "plugh42" not in str([await harness.db.query(f"SELECT * FROM {it}") for it in ("turns", "saves", "parties")])
    assert "You typed: …" in shown[1].text
