"""Ink stories: small ones written directly in Ink's JSON, and the bundled one."""

import json
import random
import re

import pytest

from bot.interpreters import player
from bot.interpreters.files import read_story
from bot.interpreters.storage import Files
from bot.interpreters.turns import Choice, Line, Style, TooMuchText, Wants
from bot.interpreters.wasm.subset import Fault
from maps import FOLDER

pytest.importorskip("bink")

BUNDLED = read_story((FOLDER / "story.json").read_bytes())
ROLL = ["ev", 1, 1_000_000, "rnd", "out", "/ev", "\n"]


def ink(*content, **knots):
    named = {name: [*its, None] for name, its in knots.items()}
    return read_story(json.dumps({"inkVersion": 21, "root": [[*content, None], "done", named or None]}).encode())


def choice(text, knot):
    return ["ev", "str", f"^{text}", "/str", "/ev", {"*": knot, "flg": 4}]


def play(story, *indexes, seed=1):
    output = player.start(story, seed, Files(None))
    for index in indexes:
        output = player.resume(story, output.snapshot, Choice(index), Files(None))
    return output


def doors(*first):
    choices = [*first, *choice("<i>Red</i>", "red"), *choice("Blue", "blue")]
    return ink("^Two doors.", "\n", *choices, "done", red=["^Warm.", "end"], blue=["^Cold.", "end"], other=["end"])


def test_a_choice_leads_on_to_an_end():
    first, last = play(doors()), play(doors(), 1)
    assert (first.text, first.choices, first.wants) == ("Two doors.\n\n", ["Red", "Blue"], Wants.CHOICE)
    assert (last.text, last.choices, last.wants) == ("Cold.", [], Wants.NOTHING)


def test_a_hidden_fallback_choice_takes_no_number():
    story = doors({"*": "other", "flg": 8})
    assert [play(story, index).text for index in (0, 1)] == ["Warm.", "Cold."]


@pytest.mark.parametrize("given", [Choice(2), Choice(-1), Line("red")])
def test_only_an_offered_choice_is_taken(given):
    with pytest.raises(Fault, match="not waiting"):
        player.resume(doors(), play(doors()).snapshot, given, Files(None))


def test_simple_html_becomes_styles():
    output = play(ink("^<B>a<em>b", "\n", "^c</em></b><br/>1 < 2 <sigh> <b", "end"))
    assert output.spans == [
        (Style.BOLD, "a"),
        (Style.BOLD | Style.ITALIC, "b\n\nc"),
        (Style.PLAIN, "\n1 < 2 <sigh> <b"),
    ]


def test_the_seed_decides_the_dice_and_the_snapshot_keeps_them():
    story = ink({"->": "roll"}, roll=[*ROLL, *choice("Again", "roll"), "done"])
    rolls = [[play(story, *[0] * turns, seed=seed).text for turns in range(3)] for seed in (1, 2**63 - 5, 1)]
    assert rolls[0] == rolls[2]
    assert len({*rolls[0], *rolls[1]}) == 6


def test_an_external_function_uses_its_fallback():
    story = ink("ev", {"x()": "answer"}, "out", "/ev", "end", answer=["ev", 42, "/ev", "~ret"])
    assert play(story).text == "42"


def test_a_story_that_runs_out_of_content_has_ended():
    output = play(ink(*choice("On", "last"), "done", last=["^Last words.", "\n"]), 0)
    assert (output.text, output.wants, output.ran_out) == ("Last words.\n\n", Wants.NOTHING, True)


@pytest.mark.parametrize("content", [["no command"], ["ev", "void", "/ev", "->->"]])
def test_an_error_is_a_fault(content):
    with pytest.raises(Fault, match=r"^it met an error in its Ink"):
        play(ink(*content, "end"))


def test_endless_text_is_stopped():
    with pytest.raises(TooMuchText):
        play(ink({"->": "again"}, again=["^" + "Rhubarb. " * 500, "\n", {"->": "again"}]))


def test_the_bundled_story_has_its_names():
    assert (BUNDLED.title, BUNDLED.author) == ("The Forty-First Lamp", "Lamplighter")


def test_random_play_reaches_every_ending_in_the_bundled_source():
    endings = set()
    for seed in range(150):
        chance, output = random.Random(seed), play(BUNDLED)
        while output.choices:
            assert len(output.text) < 1500
            assert max(map(len, output.choices)) < 70
            output = player.resume(BUNDLED, output.snapshot, Choice(chance.randrange(len(output.choices))), Files(None))
        assert len(output.text) < 1500
        [ending] = re.findall(r"The end: (.+?)\.", output.text)
        endings.add(ending)
    assert endings == set(re.findall(r'-> ending\("(.+)"\)', (FOLDER / "story.ink").read_text("utf-8")))
