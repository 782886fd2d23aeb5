import pytest

from bot.engine import Action, Dice, Refused, Setup, Sight
from bot.games.explore import Explore
from tests.games.badges import earned
from tests.games.worlds import corridor
from tests.support.catalog import bundled_world

GAME = Explore()


def walk(world, *lines):
    step = GAME.start(world, Setup(Dice("1")))
    for line in lines:
        step = GAME.play(world, step.state, Action.parse(line))
    return step


def card(world, *lines):
    return {field.name: field.value for field in GAME.scene(world, walk(world, *lines).state, "Ada").fields}


@pytest.mark.parametrize(
    ("lines", "east", "south"),
    [((), 0, 0), (["n"], 0, -1), (["EAST"], 1, 0), (["1"], 0, -1), (["2"], 1, 0), (["3"], 0, 1), (["4"], -1, 0)],
)
def test_a_walk_starts_in_the_middle_and_takes_words_or_numbers(lines, east, south):
    moor = bundled_world("moor")
    assert card(moor, *lines)["Location"] == f"{moor.grid.width // 2 + east},{moor.grid.height // 2 + south}"


def test_the_moor_stops_at_its_edge():
    moor = bundled_world("moor")
    to_the_edge = ["n"] * (moor.grid.height // 2)
    assert card(moor, *to_the_edge)["Exits"] == "East, South, West"
    with pytest.raises(Refused, match=r"no way north.*east, south or west"):
        walk(moor, *to_the_edge, "n")


def test_the_planetoid_wraps():
    planetoid = bundled_world("planetoid")
    assert card(planetoid, *["w"] * planetoid.grid.width)["Location"] == card(planetoid)["Location"]


def test_an_area_is_discovered_once_and_only_a_grid_has_locations():
    assert card(corridor(3), "e", "w", "e") == {"Exits": "East, West", "Discovered": "2 of 3"}


def test_the_last_discovery_is_remarked_on_but_ends_nothing():
    world = corridor(2)
    step = walk(world, "e")
    assert GAME.narrate(world, step.events, "Ada") == [
        "Ada goes east and discovers Room 1.",
        "That was the last blank on the map.",
    ]
    assert GAME.ending(world, step.state) is None
    assert GAME.narrate(world, walk(world, "e", "w").events, "Ada") == ["Ada goes west, back to Room 0."]


@pytest.mark.parametrize("line", ["shoot 7", "5", "move sideways", "move"])
def test_illegal_input_says_what_is_possible(line):
    with pytest.raises(Refused, match="You can go east"):
        walk(corridor(3), line)


def test_only_cheating_shows_the_whole_map():
    world = corridor(3)
    state = walk(world, "e").state
    known = GAME.chart(world, state, (), Sight.KNOWN)
    assert (known.here, known.visited, known.whole) == (1, {0, 1}, False)
    assert GAME.chart(world, state, (), Sight.REVEALED).whole


SPIRAL = "nesswwnnneeesssswwwwnnnn"


@pytest.mark.parametrize(
    ("world", "lines", "badges"),
    [
        (bundled_world("moor"), SPIRAL, {"whole_map", "one_stroke"}),
        (bundled_world("moor"), "ns" + SPIRAL, {"whole_map"}),
        (bundled_world("moor"), SPIRAL[:-1], set()),
        (corridor(25), "e" * 24, {"whole_map"}),
        (corridor(24), "e" * 23, set()),
    ],
)
def test_badges_come_with_the_last_blank_of_a_map_as_large_as_the_moor(world, lines, badges):
    step = walk(world, *lines)
    assert earned(GAME, world, step.state, step.events) == badges


def test_a_stored_walk_over_the_whole_moor_earns_its_badge():
    moor = bundled_world("moor")
    assert earned(GAME, moor, walk(moor, *SPIRAL).state, bundled_map="moor") == {"whole_map"}
    assert not earned(GAME, moor, walk(moor, *SPIRAL[:-1]).state, bundled_map="moor")
