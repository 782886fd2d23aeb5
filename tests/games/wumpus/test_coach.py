"""Hints, the coached map, reviews and debriefs."""

from random import Random

import pytest
from msgspec.structs import replace

from bot.engine import Grade, Leg, Mark, Sight, percent
from bot.games.wumpus.coach import charts as wumpus
from bot.games.wumpus.events import Sensed, Shot, Walked
from tests.games.worlds import corridor
from tests.games.wumpus.hunter import CAVERN, Hunter, ring, staged


def went_well(events):
    return [type(event) for event in events[:2]] == [Walked, Sensed] or (isinstance(events[0], Shot) and events[0].hit)


def test_two_stenches_give_the_wumpus_away():
    hint = staged(wumpus=9).do("s", 8, 1, 2, 10).hint()
    assert (str(hint.action), hint.risk, hint.estimated) == ("shoot 9", 0, False)
    assert hint.reason == "Caves 8 and 10 both stank, and only cave 9 touches both."


def test_a_safe_step_names_the_cave_that_proves_it():
    hint = staged().do("s").hint()
    assert (str(hint.action), hint.risk) == ("move south", 0)
    assert hint.reason.startswith("Cave 8 is safe. Cave 1 leads to it and had no stench, draft or racket.")


def test_bats_count_as_a_risk():
    hint = staged(bats=(2, 19)).do("s").hint()
    assert hint.action.verb == "move"
    assert hint.risk == pytest.approx(18 / 51, abs=0.01)
    assert "for bats" in hint.reason


def test_before_risking_a_pit_in_the_first_cave_the_coach_stirs_the_wumpus():
    for seed in range(20):
        hunter = staged(seed, wumpus=9, pits=(2, 16)).do("s")
        hint = hunter.hint()
        assert (hint.action.verb, hint.risk) == ("shoot", 0)
        assert "Miss on purpose" in hint.reason
        assert "to wake the Wumpus" in hint.reason
        assert not hunter.do(hint.action).ending
    assert "a forced gamble (it could not hit, only wake the Wumpus)" in hunter.review().steps[-1]


def test_a_miss_that_would_end_the_hunt_has_its_true_risk():
    hunter = staged(oil=5).do("s")
    assert hunter.state.oil <= 2
    hint = hunter.hint()
    assert (hint.action.verb, hint.risk) == ("shoot", 1)
    assert "The lamp may not last" in hint.reason


def test_a_hint_depends_only_on_what_was_seen():
    one, other = staged(pits=(2, 16)).do("s"), staged(1, wumpus=12, pits=(5, 8), bats=(3, 4)).do("s")
    assert one.hint() == other.hint()
    assert one.chart(Sight.COACHED) == other.chart(Sight.COACHED)


def test_a_step_that_the_lamp_may_not_outlast_is_not_called_safe():
    hunter = staged(wumpus=9).do("s", 8, 1, 2, 10, 11)
    hunter.history[-1].events[0] = replace(hunter.events[0], oil_left=3)
    hint = hunter.hint()
    assert (str(hint.action), hint.risk) == ("move north", pytest.approx(2 / 3))
    assert "lamp" in hint.reason


@pytest.mark.parametrize("world", [CAVERN, corridor(9), ring(12, (1, 1, 3)), ring(60)], ids=lambda w: len(w.rooms))
def test_after_any_blunders_a_hint_is_legal_and_no_risk_means_none(world):
    for seed in range(10):
        hunter, chance = Hunter(seed, world=world), Random(seed)
        while not hunter.ending:
            hint = hunter.hint()
            assert 0 <= hint.risk <= 1
            assert hint.estimated == (len(world.rooms) > 50)
            if chance.random() < 0.3:
                hunter.do(chance.choice(hunter.game.options(world, hunter.state)).action)
            else:
                well = went_well(hunter.do(hint.action).events)
                assert well or hint.risk > 0 or ("Miss on purpose" in hint.reason and not hunter.ending)
        assert len(hunter.review().steps) == hunter.state.actions
        hazards = {hunter.state.wumpus, *hunter.state.pits, *hunter.state.bats}
        assert not any(Mark.SAFE in hunter.chart(Sight.COACHED).marks.get(cave, ()) for cave in hazards)


def test_following_hints_wins_most_deals_and_is_never_called_needless():
    hunters = [Hunter(seed) for seed in range(80)]
    for hunter in hunters:
        hunter.follow_hints()
        assert Grade.NEEDLESS not in {leg.grade for leg in hunter.review().chart.route}
    assert sum(hunter.ending.won for hunter in hunters) >= 60


@pytest.mark.parametrize(
    ("chance", "shown"),
    [(0, "0%"), (1e-9, "0.1%"), (0.004, "0.4%"), (0.353, "35%"), (0.996, "99.6%"), (1 - 1e-9, "99.9%"), (1, "100%")],
)
def test_a_chance_never_rounds_to_a_certainty(chance, shown):
    assert percent(chance) == shown


def test_each_sight_shows_no_more_than_it_should():
    hunter = staged(wumpus=9, pits=(3, 16)).do("s", 8, 1, 2, 10)
    met = {8: (wumpus.STENCH,), 2: (wumpus.DRAFT,), 10: (wumpus.STENCH,)}
    assert hunter.chart(Sight.KNOWN).marks == met
    coached = hunter.chart(Sight.COACHED).marks
    assert (coached[9], coached[3], coached[11]) == ((wumpus.WUMPUS,), (wumpus.PIT,), (Mark.SAFE,))
    assert 16 not in coached
    hidden = {9: (wumpus.WUMPUS,), 3: (wumpus.PIT,), 16: (wumpus.PIT,), 14: (wumpus.BATS,), 19: (wumpus.BATS,)}
    assert hunter.chart(Sight.REVEALED).marks == met | hidden


def test_caves_next_to_a_warning_are_suspected():
    marks = staged(pits=(2, 16)).do("s").chart(Sight.COACHED).marks
    assert {cave for cave in marks if wumpus.MAYBE_PIT in marks[cave]} == {2, 5, 8}


def test_bats_once_met_stay_on_the_map():
    assert staged(bats=(2, 19)).do("s", 2).chart(Sight.KNOWN).marks[2] == (wumpus.BATS,)


def test_waking_the_wumpus_rubs_old_stenches_off_the_map():
    assert 8 not in staged(wumpus=9).do("s", 8, 1, "shoot 2").chart(Sight.KNOWN).marks


def test_a_loss_to_a_forced_gamble_offers_fair_caves():
    hunter = staged(pits=(2, 16)).do("s", 2)
    review = hunter.review()
    assert review.chart.route == (Leg(1, 0, 1, Grade.SAFE), Leg(2, 1, 2, Grade.GAMBLE))
    assert review.chart.marks[20] == (wumpus.WUMPUS,)
    assert hunter.debrief().better_mode == "fair"
    assert "bad luck" in hunter.game.remark(hunter.debrief())


def test_a_needless_risk_is_told_what_was_better():
    hunter = staged(pits=(3, 16)).do("s", 2, 3)
    assert hunter.review().steps[-1].startswith("3. Moved from cave 2 to cave 3: a needless risk (5")
    assert hunter.review().steps[-1].endswith("Better: go by 1 and visit cave 8, which was proven safe.")
    assert hunter.debrief().better_mode == ""


def test_a_game_quit_at_the_entrance_can_be_reviewed():
    review = Hunter().review()
    assert (review.summary, review.steps) == ("No step was taken.", ())
