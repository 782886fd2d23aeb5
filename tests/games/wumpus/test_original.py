"""The rules of 1973, and a hunter's own marks on the map."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bot.engine import Action, Dice, Refused, Setup
from bot.games.wumpus.coach.charts import SUSPECT
from bot.games.wumpus.game import OriginalWumpus
from bot.games.wumpus.rules import Fate
from tests.support.catalog import bundled_world
from tests.support.harness import controls, fields

GAME, CAVERN = OriginalWumpus(), bundled_world("cavern")


def ring():
    """Five caves round a face of the dodecahedron, the first of which is 1."""
    paths = [[1]]
    for _step in range(4):
        paths = [[*path, cave] for path in paths for cave in CAVERN.neighbours[path[-1]] if cave not in path]
    return next(path for path in paths if 1 in CAVERN.neighbours[path[-1]])


def shoot(path, wumpus):
    hunt = replace(GAME.start(CAVERN, Setup(Dice("1"))).state, cave=1, wumpus=wumpus)
    return GAME.play(CAVERN, hunt, Action("shoot", " ".join(CAVERN.rooms[cave].id for cave in path)))


def test_an_arrow_flies_through_several_caves_and_can_come_back():
    face = ring()
    elsewhere = next(cave for cave in range(1, 21) if cave not in face)
    assert shoot(face[1:], wumpus=face[3]).state.fate is Fate.WON
    assert shoot([*face[1:], 1], wumpus=elsewhere).state.fate is Fate.SHOT_SELF
    (flight, *_rest) = shoot([face[2]], wumpus=face[2]).events
    assert flight.strayed
    assert flight.caves[0] in CAVERN.neighbours[1]


@pytest.mark.parametrize(("path", "cause"), [([2, 3, 2], "that crooked"), (range(1, 7), "1 to 5 caves")])
def test_a_path_that_no_arrow_can_take_costs_nothing(path, cause):
    with pytest.raises(Refused, match=cause):
        shoot(path, wumpus=19)


@given(st.integers())
def test_the_hunter_and_the_hazards_start_in_six_different_caves(seed):
    hunt = GAME.start(CAVERN, Setup(Dice(str(seed)))).state
    assert len({hunt.cave, hunt.wumpus, *hunt.pits, *hunt.bats}) == 6


async def test_an_arrow_is_aimed_by_buttons_and_only_its_release_is_a_turn(harness):
    ada = harness.player("ada")
    card = await ada.play("wumpus", mode="original", seed=3)
    assert "Oil" not in fields(card)
    assert "Hint" not in [button.label for button in controls(card)]
    aimed = await ada.press(await ada.press(card, "Aim at"), "Then")
    assert aimed.turn_ref == card.turn_ref
    assert (await ada.press(aimed, "Release")).happened[0].startswith("ada looses an arrow:")


async def test_a_mark_costs_no_turn_and_stays_on_the_map_until_it_is_cleared(harness):
    ada = harness.player()
    card = await ada.press(await ada.play("wumpus", seed=1), "Map")
    marked = await ada.press(card, "Cave")
    assert marked.turn_ref == card.turn_ref
    await harness.restart()
    shown = await ada.type("look")
    assert list(shown.chart.marks.values()) == [(SUSPECT,)]
    assert not (await ada.press(shown, "Cave")).chart.marks
