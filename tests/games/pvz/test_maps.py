import pytest

from bot.engine import Direction
from tests.support.catalog import bundled_world

STEPS = {Direction.NORTH: -1j, Direction.EAST: 1, Direction.SOUTH: 1j, Direction.WEST: -1}


@pytest.mark.parametrize(("name", "size"), [("street", 2), ("town", 27)])
def test_the_map_lies_on_a_grid_with_two_way_exits_that_its_prose_names(name, size):
    world = bundled_world(name)
    places = {world.start: 0}
    for index in world.distances(world.start):
        room = world.rooms[index]
        for direction, beyond in room.exits.items():
            assert world.rooms[beyond].exits[direction.opposite] == index
            assert places.setdefault(beyond, places[index] + STEPS[direction]) == places[index] + STEPS[direction]
            assert direction in room.text.lower(), room.name
    assert len(set(places.values())) == len(world.rooms) == size
