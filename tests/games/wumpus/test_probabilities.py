"""The coach's counts, against a brute force that lists every deal and shares no code with it."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

from bot.games.wumpus.cavern import cavern_of
from bot.games.wumpus.coach.advice import situation
from bot.games.wumpus.coach.outcomes import of_move, of_shot
from bot.games.wumpus.coach.probabilities import probabilities, step_risk
from bot.games.wumpus.events import Hazard, Sensed, Shot, Snatched, Startled
from tests.games.wumpus.hunter import Hunter, cavern_with, ring

SMALL = {
    "ring": ring(8, (1, -1, 4)),
    "two-way entrance": cavern_with([1], [0, 2, 7], [1, 3], [2, 4, 6], [3, 5], [4, 6], [5, 7, 3], [6, 8, 1], [7]),
    "one-way, doubled and looping": cavern_with([1], [2, 2, 5], [3, 2], [4, 1, 7], [5], [6, 3], [7, 7, 1], [8, 4], [1]),
}


def every_deal(world):
    """Each with a weight that divides evenly through any number of wakings that these games reach."""
    lairs = set(range(1, len(world.rooms))) - set(world.neighbours[0])
    return {
        (wumpus, pits, bats): 4**20 * 3**10
        for wumpus in lairs
        for pits in combinations(lairs - {wumpus}, 2)
        for bats in combinations(lairs - {wumpus, *pits}, 2)
    }


def woken(world, deals):
    after = Counter()
    for (wumpus, pits, bats), weight in deals.items():
        after[wumpus, pits, bats] += weight // 4
        for beyond in world.neighbours[wumpus]:
            after[beyond, pits, bats] += weight * 3 // 4 // len(world.neighbours[wumpus])
    return after


def seen(world, deals, event):
    def keep(fits):
        return {deal: weight for deal, weight in deals.items() if fits(*deal)}

    def warnings(cave, *lairs):
        return tuple(kind for kind, caves in zip(Hazard, lairs, strict=True) if {*caves} & {*world.neighbours[cave]})

    match event:
        case Shot(cave):
            return woken(world, keep(lambda wumpus, pits, bats: wumpus != cave))
        case Startled(cave):
            return woken(world, keep(lambda wumpus, pits, bats: wumpus == cave))
        case Snatched(cave):
            return keep(lambda wumpus, pits, bats: wumpus != cave and cave in bats)
        case Sensed(cave, met):
            return keep(lambda w, pits, bats: cave not in (w, *pits, *bats) and warnings(cave, [w], pits, bats) == met)
    return deals


def positions(world, seeds):
    """Random play, with the deals that still fit after each turn."""
    for seed in seeds:
        hunter, chance, deals = Hunter(seed, world=world), Random(seed), every_deal(world)
        while not hunter.do(chance.choice(hunter.game.options(world, hunter.state)).action).ending:
            for event in hunter.events:
                deals = seen(world, deals, event)
            yield hunter, deals


def share(deals, holds):
    return sum(weight for deal, weight in deals.items() if holds(*deal)) / sum(deals.values())


@pytest.mark.parametrize("world", SMALL.values(), ids=SMALL)
def test_every_chance_and_risk_is_exact(world):
    met = set()
    for hunter, deals in positions(world, range(30)):
        met.update(map(type, hunter.events))
        belief = situation(cavern_of(world), hunter.history).belief
        odds, whole, expected = probabilities(belief), sum(deals.values()), Counter()
        for (wumpus, pits, bats), weight in deals.items():
            for hazard, caves in zip(Hazard, ([wumpus], pits, bats), strict=True):
                for cave in caves:
                    expected[hazard, cave] += weight
        counted = {(kind, cave): n for kind, counts in odds.by_hazard.items() for cave, n in counts.items()}
        assert {key: Fraction(n, odds.total) for key, n in counted.items()} == {
            key: Fraction(weight, whole) for key, weight in expected.items()
        }
        for cave in world.neighbours[belief.here]:
            anything = share(deals, lambda wumpus, pits, bats, cave=cave: cave in (wumpus, *pits, *bats))
            assert step_risk(belief, cave, shot=False) == anything
            assert step_risk(belief, cave, shot=True) == (whole - expected[Hazard.WUMPUS, cave]) / whole
    assert met >= {Shot, Startled, Snatched, Sensed}


@pytest.mark.parametrize("world", SMALL.values(), ids=SMALL)
def test_an_estimate_says_so_and_never_calls_a_risky_step_safe(world, monkeypatch):
    monkeypatch.setattr("bot.games.wumpus.coach.belief.MAX_EXACT_CAVES", 0)
    proven = 0
    for hunter, deals in positions(world, range(25)):
        belief, hint = situation(cavern_of(world), hunter.history).belief, hunter.hint()
        assert hint.estimated
        assert "estimates" in hint.reason
        possible = {cave for wumpus, pits, bats in deals for cave in (wumpus, *pits, *bats)}
        safe = {cave for cave in range(len(world.rooms)) if step_risk(belief, cave, shot=False) == 0}
        assert not safe & possible
        proven += len(safe - {0, *hunter.state.visited})
    assert proven


@pytest.mark.parametrize("world", SMALL.values(), ids=SMALL)
def test_the_outcomes_of_an_action_add_up_to_the_chance_of_hunting_on(world):
    def stirred_into(cave, lair):
        return 1 / 4 * (lair == cave) + 3 / 4 * world.neighbours[lair].count(cave) / len(world.neighbours[lair])

    for hunter, deals in positions(world, range(8)):
        belief, whole = situation(cavern_of(world), hunter.history).belief, sum(deals.values())
        for cave in world.neighbours[belief.here]:
            walks_on = shoots_on = 0
            for (wumpus, pits, _), weight in deals.items():
                walks_on += weight / whole * (cave not in pits) * (1 - (wumpus == cave) * stirred_into(cave, wumpus))
                shoots_on += weight / whole * (wumpus != cave) * (1 - stirred_into(belief.here, wumpus))
            assert sum(outcome.chance for outcome in of_move(belief, cave)) == pytest.approx(walks_on)
            assert sum(outcome.chance for outcome in of_shot(belief, cave)) == pytest.approx(
                shoots_on * (belief.arrows > 1)
            )
