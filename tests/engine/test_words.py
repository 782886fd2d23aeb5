"""Reading directions and typed lines, and the helpers for plain text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engine import Action, Direction, Problem, counted, listed, printable, shortened


@pytest.mark.parametrize(
    ("words", "direction"),
    [
        ("n", Direction.NORTH),
        ("WEST", Direction.WEST),
        ("North-East", Direction.NORTHEAST),
        ("south west", Direction.SOUTHWEST),
        ("nw", Direction.NORTHWEST),
        ("d", Direction.DOWN),
        ("inside", Direction.IN),
        ("out", Direction.OUT),
        ("", None),
        ("sick", None),
        ("1", None),
    ],
)
def test_directions_are_read_however_they_are_spelled(words, direction):
    assert Direction.parse(words) is direction


def test_the_twelve_directions_make_six_pairs():
    pairs = {"-".join(sorted((direction, direction.opposite))) for direction in Direction}
    assert pairs == {"north-south", "east-west", "northeast-southwest", "northwest-southeast", "down-up", "in-out"}


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ("n", Action("move", "n")),
        ("7", Action("move", "7")),
        ("go north", Action("move", "north")),
        ("  /SHOOT \t 7 ", Action("shoot", "7")),
        ("take Brass  Key", Action("take", "Brass Key")),
        ("rest", Action("rest")),
        ("", Action("")),
    ],
)
def test_typed_lines_become_actions(line, action):
    assert Action.parse(line) == action


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from(["go", "N", "east", "7", "Take", "key", "é", "-"]), max_size=4).map(" ".join))
def test_an_action_reads_back_the_same(line):
    action = Action.parse(line)
    assert Action.parse(str(action)) == action


def test_characters_that_steer_a_display_are_spelled_out():
    assert printable("a\x1b[2Jb\u202e\tc\né🌻") == "a‹U+001B›[2Jb‹U+202E› c\né🌻"


def test_lists_and_counts_read_as_english():
    assert [listed(items) for items in ("", "a", "ab", "abc")] == ["", "a", "a and b", "a, b and c"]
    assert listed("ab", "or") == "a or b"
    assert [counted(1, "bat"), counted(0, "bat"), counted(1200, "ox", "oxen")] == ["1 bat", "0 bats", "1,200 oxen"]


def test_quoted_input_is_one_short_line():
    assert shortened("two\n lines") == "two lines"
    assert shortened("x" * 11, 10) == "x" * 9 + "…"


def test_a_problem_names_its_line_unless_it_is_the_whole_file():
    assert str(Problem(3, "No name.", "Add one.")) == "Line 3: No name. Add one."
    assert str(Problem(0, "The file is empty.")) == "The file is empty."
