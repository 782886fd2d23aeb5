import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.reading_helpers import exits, read

CUBE = {1: (2, 4, 5), 2: (1, 3, 6), 3: (2, 4, 7), 4: (1, 3, 8), 5: (1, 6, 8), 6: (2, 5, 7), 7: (3, 6, 8), 8: (4, 5, 7)}


def written(form):
    return "".join(form.format(cave, *neighbours) + "\n" for cave, neighbours in CUBE.items())


def tunnels(world):
    return {int(cave): tuple(map(int, ways.values())) for cave, ways in exits(world).items()}


SAVED = {
    "plain": written("{} {} {} {}"),
    "counted": written("{} 3 {} {} {}"),
    "counted and named": written("{}\t3\t{}\t{}\t{}\tThe 2nd Gallery"),
    "colon and commas": written("{}: {}, {}, {}"),
    "arrows": written("Cave {} -> [{}, {}, {}],"),
    "spreadsheet": "cave,a,b,c,name\n" + written("{},{},{},{},Grotto"),
    "quoted": written('"{}","{}","{}","{}","Grotto"'),
    "floats": written("{}.0;{}.0;{}.0;{}.0"),
    "padded": written("{} {} {} {} -1"),
    "number of caves first": "8\n" + written("{} {} {} {}"),
    "caves and tunnels first": "8 3\n" + written("{} {} {} {}"),
    "title and comments": "The Cube\n# corners\n" + written("  {}  {} {} {}  # 3 ways\r\n"),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_list_reads_the_same_however_it_was_written(saved):
    reading = read(saved)
    assert (reading.format, reading.errors, reading.warnings) == ("adjacency", (), ())
    assert tunnels(reading.content) == CUBE
    assert reading.content.start == 0


def test_a_cave_is_named_after_its_neighbours_or_by_its_number():
    world = read('0 1 "The Mouth"\n1 0 2\n2 1 Level 2 :: Far down.\n').content
    assert [room.name for room in world.rooms] == ["The Mouth", "Cave 1", "Level 2"]
    assert world.rooms[2].text == "Far down."


def test_every_cave_may_have_a_description_on_the_line_below():
    world = read("2\n1 2\nA sign says: keep out.\n2 1\nA black pool,\nvery still.\n").content
    assert [room.text for room in world.rooms] == ["A sign says: keep out.", "A black pool, very still."]


def test_a_counted_list_may_have_loops_and_one_way_tunnels():
    text = "4\n 0  2  1  3   The Mouth\n 1  1  2      Bob's Folly\n 2  3  2  0  3 Maze\n 3  2  3  0   Maze"
    assert tunnels(read(text).content) == {0: (1, 3), 1: (2,), 2: (2, 0, 3), 3: (3, 0)}


def test_a_first_neighbour_that_happens_to_be_the_count_is_still_a_neighbour():
    assert tunnels(read("0 1 2\n1 0 2\n2 1 0\n").content) == {0: (1, 2), 1: (0, 2), 2: (1, 0)}


@pytest.mark.parametrize(
    ("form", "right", "wrong", "cause"),
    [
        ("counted", "2 3 1 3 6", "2 3 1 3", "not the count before them"),
        ("plain", "2 1 3 6", "2 1 3 9", "a tunnel to cave 9, which does not exist"),
        ("plain", "2 1 3 6", "2 1 E 6", "neither cave numbers nor a name"),
        ("plain", "2 1 3 6", "two 1 3 6", "does not start with a cave's number"),
        ("plain", "2 1 3 6", "1 1 3 6", "already used on line 1"),
        ("plain", "2 1 3 6", "2" + " 1" * 13, "more neighbours than the 12 directions"),
    ],
)
def test_a_fault_gets_its_line_and_cause(form, right, wrong, cause):
    reading = read(SAVED[form].replace(right, wrong))
    assert any(error.line == 2 and cause in error.cause and error.fix for error in reading.errors)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sets(st.frozensets(st.integers(0, 12), min_size=2, max_size=2), min_size=1), st.booleans())
def test_every_tunnel_of_any_cavern_gets_a_direction(pairs, with_counts):
    caves = {cave: tuple(sorted(min(pair - {cave}) for pair in pairs if cave in pair)) for cave in set().union(*pairs)}
    rows = [(cave, *[len(others)] * with_counts, *others) for cave, others in caves.items()]
    world = read("\n".join(" ".join(map(str, row)) for row in rows)).content
    assert tunnels(world) == caves
    for room in world.rooms:
        assert len(room.exits) > 4 or set(room.exits) <= {"north", "east", "south", "west"}


LEGENDS = [
    "\n\n1-UP\n2-RIGHT\n3-DOWN\n4-LEFT\n",
    "\nKey:\n1 = first tunnel\n0 = no tunnel\n",
    "1: north\n2: east\n",
    "\n0 means no exit\n",
    "\nDrawn by Ada in 1998.\n",
]


@pytest.mark.parametrize("legend", LEGENDS)
@pytest.mark.parametrize("form", ["{} {} {} {}", "{} 3 {} {} {} Grotto", "{1} {2} 0 {3}"])
def test_a_legend_after_the_last_cave_is_skipped_with_one_warning(form, legend):
    reading = read(written(form) + legend)
    assert (reading.errors, tunnels(reading.content)) == ((), CUBE)
    (warning,) = reading.warnings
    assert f"“{legend.strip().splitlines()[0]}” on follows the last cave" in warning.cause


def test_a_legend_takes_neither_a_dead_end_nor_a_description():
    assert tunnels(read("1 2 3\n2 1 3\n\n3 North Pit\n\n1 = up\n").content) == {1: (2, 3), 2: (1, 3), 3: ()}
    world = read(written("{} {} {} {}\nWet rock.") + "\n1-UP\n").content
    assert {room.text for room in world.rooms} == {"Wet rock."}


def test_a_mistyped_last_cave_is_no_legend():
    errors = read(SAVED["plain"].replace("8 4 5 7", "B 4 5 7")).errors
    assert any(error.line == 8 and "does not start with a cave's number" in error.cause for error in errors)
