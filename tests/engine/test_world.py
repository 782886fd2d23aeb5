import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engine import Direction, Grid, Room, RoomSet, World

EXITS = ({Direction.EAST: 1, Direction.DOWN: 2}, {Direction.EAST: 2}, {Direction.IN: 3}, {}, {Direction.WEST: 0})
WORLD = World("rooms", tuple(Room(str(number), "Room", "Text", exits) for number, exits in enumerate(EXITS)), 0)


def test_distances_take_the_shortest_way_and_respect_one_way_exits():
    assert list(WORLD.distances(0).items()) == [(0, 0), (1, 1), (2, 1), (3, 2)]
    assert WORLD.distances(3) == {3: 0}


def test_a_world_survives_storage_after_its_caches_are_filled():
    assert WORLD.directions == {Direction.EAST, Direction.WEST, Direction.DOWN, Direction.IN}
    assert msgspec.json.decode(msgspec.json.encode(WORLD), type=World) == WORLD


def test_a_location_is_column_then_row():
    assert Grid(4, 3, wraps=False).location(7) == "3,1"


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.integers(0, 99)))
def test_a_room_set_behaves_as_a_set(rooms):
    kept = RoomSet()
    for room in rooms:
        kept = kept.plus(room)
    assert list(kept) == sorted(set(rooms))
    assert len(kept) == len(set(rooms))
    assert 5000 not in kept
    assert msgspec.json.decode(msgspec.json.encode(kept), type=RoomSet) == kept
