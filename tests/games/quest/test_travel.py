"""Going to a place by its name."""

import pytest

from tests.games.quest.quest_helpers import Player, controls, load, quest, toml

ROW = {
    "hall": {"east": "yard"},
    "yard": {"west": "hall", "east": "lane"},
    "lane": {"west": "yard", "east": "pond"},
    "pond": {"west": "lane", "east": "end"},
    "end": {},
}
LAMP = {"items": {"lamp": {}}, "player": {"carrying": "lamp"}}


def at_the_pond(rooms=ROW, **tables):
    player = Player(quest(rooms, **tables))
    player.type("e", "e", "e")
    return player


@pytest.mark.parametrize("line", ["go to hall", "go to the Hall", "return to hall", "go hall", "travel #1"])
def test_a_journey_costs_what_its_steps_would(line):
    rider, walker = (at_the_pond(dark=["yard", "lane"], lamp={"item": "lamp"}, **LAMP) for _ in range(2))
    assert rider.type(line) == "Ada walks to hall, 3 moves away."
    walker.type("w", "w", "w")
    assert rider.state == walker.state


def test_a_journey_stops_where_the_lamp_dies():
    player = at_the_pond(dark=["lane"], lamp={"item": "lamp", "oil": 5}, **LAMP)
    player.type("go to hall")
    assert (player.state.oil, player.scene.title) == (0, "lane")


def test_the_menu_offers_known_places_nearest_first():
    player = at_the_pond()
    player.type(next(button.action for button in controls(player.scene.rows) if button.label == "Go back to…"))
    assert [button.label for button in player.offered] == ["lane", "yard", "hall", "Back"]
    assert player.type(player.offered[1].action) == "Ada walks to yard, 2 moves away."


@pytest.mark.parametrize("line", ["go to end", "travel #5", "travel #99"])
def test_an_unvisited_room_cannot_be_named(line):
    assert at_the_pond().type(line).startswith("Refused: You have been to no place of that name.")


@pytest.mark.parametrize(
    "lane",
    [
        {"west": {"to": "yard", "unless": "key"}, "east": "pond"},
        {"west": {"to": "yard", "needs": "key", "spends": True}, "east": "pond"},
        {"west": "hall", "east": "pond"},
    ],
    ids=["shut", "costs a key", "one way"],
)
def test_a_journey_takes_no_exit_that_could_be_regretted(lane):
    player = at_the_pond(ROW | {"lane": lane}, items={"key": {"in": "pond"}})
    assert player.type("take key", "go to hall").startswith("You know no sure way there")


def test_a_journey_avoids_hazards_and_endings():
    rope = {"items": {"rope": {}, "well": {"in": "pond", "fixed": True}}, "player": {"carrying": "rope"}}
    uses = [{"item": "rope", "on": "well", "text": "Gone.", "spends": "rope"}]
    for danger in (
        {"hazards": {"pit": {"in": "yard", "unless": "rope", "warning": "Draft.", "text": "Fell."}}},
        {"endings": {"fell": {"reach": "yard", "unless": "rope", "won": False}}},
    ):
        player = at_the_pond(uses=uses, **rope, **danger)
        assert player.type("use rope on well", "go to hall").startswith("You know no sure way there")


def test_there_is_no_journey_out_of_a_fight():
    player = at_the_pond(monsters={"eel": {"in": "pond", "hp": 50}})
    assert player.type("attack", "go to hall").startswith("Refused: There is no leaving")


@pytest.mark.parametrize(
    ("line", "room"),
    [("enter bakery", "bakery"), ("go to the bakery", "bakery"), ("climb ladder", "loft"), ("go to den", "yard")],
)
def test_a_room_next_door_can_be_named_if_the_prose_speaks_of_it(line, room):
    yard = {"text": "A ladder, and the bakery.", "exits": {"up": "loft", "north": "bakery", "east": "den"}}
    rooms = {"yard": yard, "loft": {}, "bakery": {}, "den": {}}
    player = Player(load(toml({"title": "Test", "start": "yard", "rooms": rooms, "goal": {"reach": "den"}})))
    player.type(line)
    assert player.scene.title == room
