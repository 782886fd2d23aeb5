import pytest
from msgspec.structs import replace

from bot.engine import Finish
from bot.games.pvz.base import REST
from bot.games.pvz.classic import Pvz
from tests.games.badges import earned
from tests.games.pvz.player import Player
from tests.support.catalog import bundled_world
from tests.support.siege_players import SIEGE, GoodPlayer

TOWN = bundled_world("town")


def besiege(role, seed, rests=True):
    player, lines = Player(SIEGE, TOWN, role, seed), []
    while not player.ending:
        seen = player.state if rests else replace(player.state, plant=replace(player.state.plant, rests=0))
        lines.append(GoodPlayer()(TOWN, seen))
        player.type(str(lines[-1]))
    return player.state, REST.action in lines


def first_win(role, rests=True):
    runs = (besiege(role, seed, rests) for seed in range(200))
    return next((run, rested) for run, rested in runs if run.won)


@pytest.mark.parametrize("role", SIEGE.plants)
def test_each_plant_earns_its_own_badge_but_only_in_the_town(role):
    run, rested = first_win(role)
    assert rested
    assert earned(SIEGE, TOWN, run, bundled_map="town") == {"siege", role.lower().replace(" ", "_")}
    assert not earned(SIEGE, TOWN, run)
    assert not earned(SIEGE, TOWN, run, bundled_map="town", won=False)


def test_a_siege_can_be_won_with_no_rest():
    run, rested = first_win("No Class", rests=False)
    assert not rested
    assert "no_rest" in earned(SIEGE, TOWN, run, bundled_map="town")


def test_a_rest_from_a_perk_does_not_hide_a_rest_that_was_taken():
    run, _ = first_win("No Class", rests=False)
    run = replace(run, perks=("Perennial",), plant=replace(run.plant, rests=1))
    assert "no_rest" not in earned(SIEGE, TOWN, run, bundled_map="town")


def test_a_result_with_no_save_earns_what_it_can_show():
    old = Finish(mode="siege", won=True, score=12, turns=80, bundled_map="town")
    assert [badge.key for badge in SIEGE.badges if badge.finish(old)] == ["pvz.siege"]


def test_twelve_zombies_earn_a_badge_and_eleven_do_not():
    results = {}
    for seed in range(20):
        player = Player(Pvz(), TOWN, "Sunflower", seed)
        while not player.ending:
            plant, zombie = player.state.plant, player.state.zombie
            if zombie and zombie.kind != "Imp":
                player.type("attack special" if plant.specials else "attack")
            elif not zombie and plant.rests and not plant.specials:
                player.type("rest")
            else:
                player.type(next(iter(TOWN.rooms[player.state.room].exits)).value)
        results[player.state.plant.defeated] = earned(player.game, TOWN, player.state)
    assert (results[11], results[12]) == (set(), {"dozen"})
