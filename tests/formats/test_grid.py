import pytest

from bot.engine import Grid
from tests.formats.reading_helpers import exits, read
from tests.support.catalog import bundled_world


def areas(count, form="Field number {n}."):
    return "".join(form.format(n=n, x=n % 3, y=n // 3) + "\n" for n in range(count))


def test_areas_lie_row_by_row_and_the_start_is_the_middle():
    world = read("# west to east\n\n" + areas(12), width=4).content
    assert world.grid == Grid(4, 3, wraps=False)
    assert (world.rooms[world.start].name, world.rooms[world.start].text) == ("Area 2,1", "Field number 6.")
    assert exits(world)["0"] == {"east": "1", "south": "4"}


def test_a_wrapping_grid_leads_to_the_other_side():
    assert exits(read(areas(9), wrap=True).content)["0"] == {"north": "6", "east": "1", "south": "3", "west": "2"}


def test_an_area_may_have_a_name_and_wrap_with_a_backslash():
    first, second, *_ = read("The Mill :: It tu\\\nrns.\nA sign says std::cout.\n" + areas(7)).content.rooms
    assert (first.name, first.text) == ("The Mill", "It turns.")
    assert (second.name, second.text) == ("Area 1,0", "A sign says std::cout.")


@pytest.mark.parametrize(
    "form",
    [
        "{n}",
        "Area {x},{y}",
        "Room {x} {y}",
        "{x},{y}",
        "({x}, {y}) A meadow, green, wide and flat.",
        "{n}. A meadow, green, wide and flat.",
        "{n} sheep, 2 goats and 3 geese.",
        "<b>Bold</b> ||spoiler|| @everyone [link](https://example.com) {n}",
        "[Meadow] Grass, as in note [{n}].",
        "{{curly}} and x = {n} and so on",
    ],
)
def test_areas_may_say_almost_anything(form):
    reading = read(areas(9, form))
    assert (reading.format, reading.errors) == ("grid", ())
    assert [room.text for room in reading.content.rooms] == areas(9, form).splitlines()


@pytest.mark.parametrize(
    ("count", "width", "line", "advice"),
    [
        (12, None, 10, "width option set to 3 or 4"),
        (10, None, 10, "If “Field number 0.” is a title"),
        (14, 4, 13, "the last row has only 2"),
        (8, None, 8, "smallest grid is 3×3"),
        (12, 6, 12, "smaller than 3×3"),
        (12, 0, 12, "width option set to 3 or 4"),
    ],
)
def test_a_grid_that_is_no_rectangle_is_told_what_would_make_one(count, width, line, advice):
    (error,) = read(areas(count), width=width).errors
    assert error.line == line
    assert advice in error.advice


@pytest.mark.parametrize(("name", "grid"), [("moor", Grid(5, 5, False)), ("planetoid", Grid(4, 4, True))])
def test_the_bundled_grids_have_a_name_and_prose_for_every_area(name, grid):
    world = bundled_world(name)
    assert world.grid == grid
    assert len({room.name for room in world.rooms}) == len({room.text for room in world.rooms}) == len(world.rooms)
    assert not any(room.name.startswith("Area") for room in world.rooms)
