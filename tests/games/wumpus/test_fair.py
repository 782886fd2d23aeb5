from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

import pytest

from bot.engine import Dice, Grade, Refused
from bot.games.wumpus.game import FairWumpus, rules
from tests.games.worlds import corridor
from tests.games.wumpus.hunter import CAVERN, Hunter, ring
from tests.support.catalog import bundled_world

FAIR = FairWumpus()


@pytest.mark.parametrize(("world", "deals"), [(CAVERN, 60), (corridor(14), 5), (ring(40), 5), (ring(150), 3)])
def test_hints_win_a_fair_deal_in_par_with_no_risk_even_if_every_step_burns_four(world, deals, monkeypatch):
    monkeypatch.setattr(rules, "burn_oil", lambda oil, dice: (max(0, oil - 4), dice))
    for seed in range(deals):
        hunter = Hunter(seed, FAIR, world)
        assert {hint.risk for hint in hunter.follow_hints()} == {0}
        assert hunter.ending.won
        debrief = hunter.debrief()
        assert 6 <= debrief.par == hunter.state.actions
        assert debrief.grades == (Grade.SAFE,) * debrief.par


@pytest.mark.parametrize(
    ("name", "pars"),
    [
        ("ribbon", [7, 9, 10, 13, 15, 16, 24]),
        ("beads", [6, 8, 10, 12, 15, 17, 17]),
        ("net", [7, 9, 10, 13, 14, 17, 19]),
    ],
)
def test_each_other_bundled_cavern_deals_a_fair_game_for_each_day_and_always_the_same(name, pars):
    hunters = [Hunter(0, FAIR, bundled_world(name), difficulty=day) for day in range(7)]
    assert [hunter.state.par for hunter in hunters] == pars
    for hunter in hunters:
        assert [hint.risk for hint in hunter.follow_hints()] == [0] * hunter.state.par
        assert hunter.ending.won


def test_the_oil_dice_change_nothing_but_the_oil():
    for seed in range(5):
        one, other = (Hunter(seed, FAIR, difficulty=6, oil_dice=Dice(lamp)) for lamp in "ab")
        assert one.follow_hints() == other.follow_hints()
        assert one.debrief() == other.debrief()


def test_par_rises_through_the_week():
    pars = [[Hunter(seed, FAIR, difficulty=day).state.par for seed in range(6)] for day in range(7)]
    assert list(map(fmean, pars)) == sorted(set(map(fmean, pars)))
    assert max(pars[0]) <= 7
    assert min(pars[6]) >= 18


def test_a_seed_deals_the_same_fair_cave_in_every_release_and_thread():
    with ThreadPoolExecutor(4) as threads:
        deals = set(threads.map(lambda _: Hunter(7, FAIR, difficulty=3).state, range(4)))
    assert [(deal.wumpus, deal.pits, deal.bats, deal.par) for deal in deals] == [(3, (13, 15), (6, 17), 12)]


def test_being_told_the_answer_shows_in_the_grades():
    hunter = Hunter(0, FAIR, wumpus=9, pits=(13, 16), bats=(14, 19)).do("s", 8, "shoot 9")
    assert hunter.ending.won
    assert hunter.debrief().grades == (Grade.SAFE, Grade.SAFE, Grade.NEEDLESS)


def test_a_cavern_with_no_fair_deal_says_why():
    with pytest.raises(Refused, match=r"No fair deal .* needed a guess"):
        Hunter(0, FAIR, corridor(7))


def test_a_cavern_too_large_to_prove_says_so():
    assert "up to 400 caves, and this has 401" in FAIR.unsuited(ring(400))
