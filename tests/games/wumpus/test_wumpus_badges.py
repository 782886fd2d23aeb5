from random import Random

import pytest

from bot.engine import Finish, Grade, Mark, Sight
from bot.games.wumpus.events import Snatched
from bot.games.wumpus.game import FairWumpus
from tests.games.badges import earned
from tests.games.wumpus.hunter import Hunter, staged
from tests.support.catalog import bundled_world

FAIR = FairWumpus()


def badges(hunter, bundled_map="cavern"):
    debrief = hunter.debrief()
    lucky = any(grade is not Grade.SAFE for grade in debrief.grades)
    return earned(hunter.game, hunter.world, hunter.state, par=debrief.par, lucky=lucky, bundled_map=bundled_map)


def reasoned(hunter):
    hunter.follow_hints()
    return hunter


@pytest.mark.parametrize("name", ["ribbon", "beads", "net"])
def test_each_cavern_has_its_badge(name):
    assert badges(reasoned(Hunter(0, FAIR, bundled_world(name), 0)), name) == {"win", "proven", name}


def test_a_long_proof_counts_only_on_a_bundled_map():
    hunter = reasoned(Hunter(0, FAIR, difficulty=6))
    assert badges(hunter) == {"win", "proven", "long_proof"}
    assert badges(hunter, bundled_map="") == {"win"}


def test_par_can_be_beaten_with_safe_steps_alone():
    def another_way(seed):
        hunter = Hunter(seed, FAIR, difficulty=4).do("s")
        marks = hunter.chart(Sight.COACHED).marks
        safe = [cave for cave in hunter.world.neighbours[1] if Mark.SAFE in marks.get(cave, ())]
        return reasoned(hunter.do(Random(seed).choice(safe)))

    quick = next(hunter for hunter in map(another_way, range(30)) if hunter.state.actions < hunter.state.par)
    assert badges(quick) == {"win", "proven", "under_par"}


def test_a_lucky_shot_neither_proves_nor_beats_par():
    assert badges(Hunter(0, FAIR, wumpus=9, pits=(13, 16), bats=(14, 19)).do("s", 8, "shoot 9")) == {"win"}


def test_the_last_arrow_can_win():
    hunters = (staged(seed).do("s", *["shoot 2"] * 2) for seed in range(30))
    wasted = (hunter.do("shoot 2") for hunter in hunters if not hunter.ending)
    played = (reasoned(hunter.do("shoot 2")) for hunter in wasted if not hunter.ending)
    assert "last_arrow" in badges(next(hunter for hunter in played if hunter.ending.won))


def test_classic_hunts_earn_their_badge_and_another_after_a_flight():
    seen = set()
    for hunter in (reasoned(Hunter(seed)) for seed in range(40)):
        flew = any(isinstance(event, Snatched) for turn in hunter.history for event in turn.events)
        seen.add((hunter.ending.won, flew))
        expected = ({"win", "classic", "bats"} if flew else {"win", "classic"}) if hunter.ending.won else set()
        assert badges(hunter) - {"last_arrow"} == expected
    assert seen >= {(True, True), (True, False), (False, False)}


def test_a_result_with_no_save_earns_what_it_can_show():
    old = Finish(mode="fair", won=True, score=9, turns=9, par=10, bundled_map="cavern")
    assert [it.key for it in FAIR.badges if it.finish(old)] == ["wumpus.win", "wumpus.proven", "wumpus.under_par"]
