"""Maps other than the standard one."""

import pytest
from msgspec.structs import replace

from bot.engine import Menu, Refused, Sight
from bot.games.wumpus.game import FairWumpus, Wumpus
from tests.games.worlds import corridor
from tests.games.wumpus.hunter import Hunter, cavern_with, ring

LOOP = [[1], [2], [3], [4], [5], [6]]


@pytest.mark.parametrize(
    ("world", "reason"),
    [
        (corridor(6), "need 5 caves .* has 4 such caves"),
        (cavern_with([]), "has 0 such caves"),
        (cavern_with(*LOOP, [1, 7], []), "trapped: there is no way from cave 7 to cave 2"),
        (cavern_with(*LOOP, [1, 7], [8], [7]), "trapped: there is no way from cave 7 to cave 2"),
        (cavern_with([1], [2, 3], [], [4], [5], [6], [7], [1]), "trapped: there is no way from cave 2 to"),
    ],
)
def test_an_unsuited_map_says_why(world, reason):
    with pytest.raises(Refused, match=reason):
        Hunter(world=world)
    assert FairWumpus().unsuited(world) == Wumpus().unsuited(world)


def test_a_quest_is_not_a_cavern():
    assert "quest" in Wumpus().unsuited(replace(ring(9), format="quest"))


def test_rooms_that_cannot_be_reached_hold_no_hazards():
    world = cavern_with(*LOOP, [1], [], [7])
    for seed in range(20):
        state = Hunter(seed, world=world).state
        assert {state.wumpus, *state.pits, *state.bats} == {2, 3, 4, 5, 6}


@pytest.mark.parametrize(
    ("ids", "number"), [(lambda n: f"hall-{n}", "1"), (lambda n: str(100 + n), "101"), (lambda n: f"{n},0", "1")]
)
def test_caves_keep_their_numbers_or_are_given_some(ids, number):
    world = ring(9)
    hunter = Hunter(world=replace(world, rooms=tuple(replace(r, id=ids(n)) for n, r in enumerate(world.rooms))))
    assert hunter.fields["Exits"] == f"North → {number}"
    assert hunter.do(number).scene.title == f"Room 1 (cave {number})"
    assert hunter.chart(Sight.KNOWN).world.rooms[1].id == number


@pytest.mark.parametrize("tunnels", [2, 4, 8, 12])
def test_every_tunnel_has_a_move_and_a_shot_in_four_steady_rows(tunnels):
    hunter = Hunter(world=ring(30, range(1, tunnels + 1)))
    before, rows = hunter.scene.rows, hunter.do(1).scene.rows
    assert len(before) == len(rows) <= 4
    controls = [button for row in rows for button in (row.options if isinstance(row, Menu) else row)]
    verbs = [button.action.verb for button in controls if button.enabled]
    assert verbs == ["move"] * tunnels + ["shoot"] * tunnels
    for old, new in zip(before, rows, strict=True):
        assert isinstance(old, Menu) or [b.action for b in old] == [b.action for b in new]


def test_two_tunnels_to_one_cave_have_different_buttons():
    rows = Hunter(world=ring(9, (1, 1, -1))).do(1).scene.rows
    actions = [button.action for row in rows for button in row]
    assert len(set(actions)) == len(actions) == 6
