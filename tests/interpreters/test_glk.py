"""Glk, as a Glulx story uses it."""

import pytest

from bot.interpreters.storage import Files
from bot.interpreters.turns import Input, Key, Line, Link, Style, Tick, Wants
from tests.interpreters.glulx_player import Player, load


@pytest.fixture
def player() -> Player:
    return Player(load("glulx_glk"))


def test_styles_are_bold_italic_or_fixed(player: Player) -> None:
    spans = player.send(Line("styles")).spans
    assert spans == [(Style.PLAIN, "a"), (Style.ITALIC, "b"), (Style.FIXED, "c"), (Style.BOLD, "d"), (Style.PLAIN, ">")]


def test_hints_apply_to_a_window_opened_later(player: Player) -> None:
    assert player.send(Line("hints")).spans[0] == (Style.BOLD | Style.ITALIC, "hinted")


def test_more_calls_than_the_queue_holds_keep_their_order(player: Player) -> None:
    assert [style for style, _text in player.send(Line("restyle")).spans] == [Style.PLAIN, Style.ITALIC] * 1500


def test_a_grid_is_the_panel_and_lasts(player: Player) -> None:
    assert player.say("status") == "80 38"
    assert player.send(Line("")).panel == ["Hall".ljust(78) + "wr", "ap"]


def test_the_highest_grid_comes_first_in_the_panel(player: Player) -> None:
    player.say("footer", "status")
    assert player.output.panel[1:] == ["ap", "Below"]


def test_a_quotation_is_a_box(player: Player) -> None:
    assert player.send(Line("quote")).spans == [(0, "\n"), (Style.FIXED, "To be."), (0, "\n\nText.\n>")]


def test_a_side_window_is_shown_before_the_prompt_when_it_changes(player: Player) -> None:
    assert player.send(Line("side")).text == "Text.\n\nA lamp.\n\n>"
    assert player.send(Line("side")).text == "Text.\n>"


@pytest.mark.parametrize(("given", "code"), [(Key("α"), 945), (Key("escape"), -8), (Line("yes"), 121), (Line(""), -6)])
def test_keys(player: Player, given: Input, code: int) -> None:
    assert player.send(Line("key")).wants == Wants.KEY
    assert player.send(given).text == f"{code}>"


def test_a_link_is_offered_until_it_is_followed(player: Player) -> None:
    assert player.send(Line("link")).links == {7: "go north"}
    assert player.send(Line("")).links == {7: "go north"}
    output = player.send(Link(7))
    assert (output.text, output.links) == ("event 8 value 7\n>", {})


def test_a_timer_interrupts_a_line(player: Player) -> None:
    assert player.send(Line("timer")).has_timer
    assert player.send(Tick()).text == "event 1 value 0\n>"


def test_a_story_can_wait_for_its_timer_alone(player: Player) -> None:
    assert player.send(Line("pause")).wants == Wants.EVENT
    output = player.send(Tick())
    assert (output.text, output.has_timer) == ("later>", False)


@pytest.mark.parametrize("given", [Tick(), Link(1), Key("x")])
def test_input_that_was_not_asked_for_changes_nothing(player: Player, given: Input) -> None:
    before, output = player.output.snapshot, player.send(given)
    assert (output.text, output.wants, output.snapshot) == ("", Wants.LINE, before)


def test_only_a_picture_that_exists_is_drawn(player: Player) -> None:
    assert (player.say("picture"), player.output.pictures) == ("1 0", [1])


def test_graphics_sound_and_mouse_are_refused_but_harmless(player: Player) -> None:
    assert (player.say("careless"), player.output.pictures) == ("0 0 0", [])


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("memory", "a?cd 6"),
        ("echo", "twice twice"),
        ("circle", "x" * 8),
        ("resource", "a resource"),
        ("upper", "SSΑÉ"),
        ("compose", "é"),
        ("date", "2024 3 1 5"),
    ],
)
def test_streams_letters_and_dates(player: Player, line: str, answer: str) -> None:
    assert player.say(line) == answer


def test_a_file_stays_open_between_turns(player: Player) -> None:
    assert player.say("read") == "no file"
    assert player.say("open", "write", "write", "read") == "α"
    assert player.files == {Files.data_name("notes"): "α\nα\n".encode()}


def test_a_transcript_is_accepted_and_needs_no_files(player: Player) -> None:
    assert player.machine.resume(player.output.snapshot, Line("script"), Files(None)).text == "1>"
