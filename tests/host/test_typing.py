"""What players type, in every game and option."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engine import isolated, printable
from bot.features.play import suggestions
from tests.party.helpers import ask, gather
from tests.support.harness import Harness, fields, upload, words
from tests.support.workers import rendered

HUT = "0|Hut|Straw.|1|-1|-1|-1|\n1|Loft|Hay.|-1|-1|0|-1|\n"


@pytest.fixture
async def harness(sqlite_url, no_errors_logged):
    async with Harness(sqlite_url) as harness:
        yield harness


@pytest.mark.parametrize(
    ("game", "line"),
    [("explore", "North."), ("explore", "Go north!"), ("explore", "ｎ"), ("explore", "１"), ("wumpus", "１"),
     ("wumpus", "Move South?"), ("pvz", "Chomper."), ("quest", "Take all。")],
)  # fmt: skip
async def test_marks_and_wide_letters_are_forgiven(harness, game, line):
    ada = harness.player()
    await ada.play(game)
    assert not (await ada.type("Look.")).notice
    assert (await ada.type(line)).turn_ref.turn == 1


@pytest.mark.parametrize(("game", "mode"), [("explore", None), ("wumpus", None), ("pvz", "siege"), ("quest", None)])
async def test_every_suggestions_label_is_accepted_as_its_value(harness, game, mode):
    by_label, by_value = harness.player("Ada"), harness.player("Ada")
    card = None
    for turn in range(40):
        if card is None or "Result" in fields(card):
            for player in (by_label, by_value):
                await player.play(game, mode=mode, seed=turn)
        verbs = sorted({it.value.split()[0] for it in await harness.host.suggest(by_label.caller, _commands)})
        verb = verbs[turn % len(verbs)]
        offered = await harness.host.suggest(by_label.caller, lambda it, verb=verb: suggestions.words_for(it, verb, ""))
        label, value = (offered[turn % len(offered)].label, offered[turn % len(offered)].value) if offered else ("", "")
        card = await by_label.type(f"{verb} {label}")
        assert words(card) == words(await by_value.type(f"{verb} {value}")), (verb, label)


async def _commands(request):
    return await suggestions.commands(request, "")


async def test_a_map_is_found_by_its_label_and_with_any_quotes(harness):
    admin = harness.player(is_admin=True)
    await upload(admin, "a.txt", HUT, name="Owl's Farm")
    await upload(admin, "b.txt", HUT, name="miller’s wip", draft=True)
    [offered] = await harness.host.suggest(admin.caller, lambda request: suggestions.maps(request, None, "miller's"))
    for name in ("Owl’s Farm", offered.label, "MILLER'S WIP"):
        assert (await admin.play("explore", map=name)).title == "Hut"
    assert "Welcome back" in (await admin.play("explore", map="owl’s farm.")).notice


@pytest.mark.parametrize(
    ("line", "turns", "left"),
    [
        ("take lantern. n", 2, ""),
        ("Take lantern then go north", 2, ""),
        ("x lantern, take it and go north.", 2, ""),
        ("take lantern.n.s.n", 4, ""),
        ("take lantern. n. look", 2, ""),
        ("take unicorn. n", 0, "Not done: n"),
        ("n. take lantern", 0, "Not done: take lantern"),
        ("take lantern" + ". n. s" * 6, 10, "Not done: s. n. s"),
    ],
)
async def test_a_chain_is_played_as_several_turns_until_one_fails(harness, line, turns, left):
    ada = harness.player()
    await ada.play("quest", map="tutorial")
    card = await ada.type(line)
    assert (card.turn_ref.turn, (await ada.type("look")).turn_ref.turn) == (turns, turns)
    assert card.notice.endswith(left) if left else not card.notice
    assert ("takes the lantern" in words(card)) == bool(turns)


async def test_a_party_types_one_command_at_a_time(harness):
    card, ada = await gather(harness, 1, "quest", map="tutorial")
    assert "one command at a time" in (await ask(ada, card, "type take lantern. n")).text


async def test_again_repeats_the_last_command_even_after_a_restart(harness):
    ada = harness.player()
    card = await ada.play("explore", map="planetoid")
    assert "no command to repeat" in (await ada.type("again")).notice
    await ada.press(card, "North")
    assert "goes north" in words(await ada.type("g"))
    await harness.restart()
    assert (await ada.type("Again.")).turn_ref.turn == 3


async def test_help_in_a_game_opens_with_that_game(harness):
    ada = harness.player()
    await ada.play("quest")
    assert (await ada.type("Help!")).text.startswith("Quest\nWalk about")


async def test_a_right_to_left_name_is_isolated_wherever_it_stands(harness):
    name = "שרה 2"
    ada = harness.player(name)
    await ada.play("explore")
    embed = (await rendered(await ada.type("n"))).embed
    assert f"> \u2068{name}\u2069 goes north" in embed.description
    assert embed.footer.text.startswith(f"\u2068{name}\u2069 ·")


@settings(max_examples=200)
@given(st.text("aש \u2066\u2068\u2069\u202e\n", max_size=8))
def test_no_text_can_leave_an_isolate_open(text):
    for line in printable(isolated(text)).split("\n"):
        marks = "".join(mark for mark in line if mark in "\u2066\u2068\u2069\u202e")
        assert marks == "\u2068\u2069" * (len(marks) // 2)


async def test_a_hint_ends_a_chain_so_that_it_is_seen(harness):
    ada = harness.player()
    await ada.play("quest", map="tutorial")
    card = await ada.type("take lantern. hint. n")
    assert ("Hint" in fields(card), card.notice) == (True, "Not done: n")


async def test_a_zombie_can_be_attacked_by_its_name(harness):
    ada = harness.player()
    await ada.play("pvz", role="Chomper", seed=1)
    notices = {(await ada.type(line)).notice for line in ("attack", "attack Buckethead", "attack the zombie")}
    assert len(notices) == 1
