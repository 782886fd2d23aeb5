"""Works out the coach's chance in a classic deal: `python -m benchmarks.coach_odds [--paths N] [--runs N]`.

Counting wins in 10,000 games is only good to about 0.4 points, which hides any change to the coach. This uses no deals.
It follows the coach down every branch of what a hunter could see, and adds up the exact chance of losing at each step.
Only branches rarer than one in `paths` are sampled, and so is the oil after the first step.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import sqrt
from random import Random
from statistics import fmean, stdev
from typing import TypeVar

from bot.games.mechanics.oil import FULL_LAMP, LEAST_BURN, MOST_BURN
from bot.games.wumpus.cavern import cavern_of
from bot.games.wumpus.coach import outcomes
from bot.games.wumpus.coach.advice import Situation, best_plan
from bot.games.wumpus.coach.belief import Belief
from bot.games.wumpus.coach.outcomes import Branch
from bot.games.wumpus.coach.probabilities import probabilities
from bot.games.wumpus.events import Hazard
from bot.games.wumpus.rules import STAYS_ONE_IN, Fate
from tests.support.catalog import bundled_world

T = TypeVar("T")


class Survey:
    """Walks the tree of games once. A `share` is the part of all games that go this way."""

    def __init__(self, paths: int, seed: int) -> None:
        self.lost: defaultdict[Fate, float] = defaultdict(float)
        self._least_share, self._random = 1 / paths, Random(seed)

    def play(self, now: Situation, share: float) -> None:
        cave, shot = best_plan(now).first_step
        oil = now.oil - self._random.randint(LEAST_BURN, MOST_BURN)
        (self._shoot if shot else self._enter)(now.belief, cave, oil, share)

    def _enter(self, belief: Belief, cave: int, oil: int, share: float) -> None:
        onward = list(outcomes.of_move(belief, cave))
        eaten = probabilities(belief).of(Hazard.WUMPUS, cave) / STAYS_ONE_IN
        self.lost[Fate.EATEN] += share * eaten
        self.lost[Fate.FELL] += share * (1 - eaten - sum(outcome.chance for outcome in onward))
        self._go_on(onward, oil, share)

    def _shoot(self, belief: Belief, cave: int, oil: int, share: float) -> None:
        onward = list(outcomes.of_shot(belief, cave))
        fatal = 1 - probabilities(belief).of(Hazard.WUMPUS, cave) - sum(outcome.chance for outcome in onward)
        self.lost[Fate.EATEN if belief.arrows > 1 else Fate.NO_ARROWS] += share * fatal
        self._go_on(onward, oil, share)

    def _go_on(self, onward: Sequence[Branch], oil: int, share: float) -> None:
        for outcome, part in self._thinned([(outcome, share * outcome.chance) for outcome in onward]):
            if outcome.flying:
                landings = outcome.belief.cavern.landings
                for cave, landed in self._thinned([(cave, part / len(landings)) for cave in landings]):
                    self._enter(outcome.belief, cave, oil, landed)
            elif oil <= 0:
                self.lost[Fate.NO_OIL] += part
            else:
                self.play(Situation(outcome.belief, oil), part)

    def _thinned(self, branches: Sequence[tuple[T, float]]) -> Iterator[tuple[T, float]]:
        """Return all the likely branches, and an even sample of the rare ones, weighted to stand for the rest."""
        owed = self._random.random() * self._least_share
        for branch, share in branches:
            if share >= self._least_share:
                yield branch, share
            elif (owed := owed + share) >= self._least_share:
                owed -= self._least_share
                yield branch, self._least_share


def losses(first: Branch, paths: int, seed: int) -> dict[Fate, float]:
    """Return the share of all games that begin with this outcome of the first step and are lost, by how they end."""
    survey = Survey(paths, seed)
    survey.play(Situation(first.belief, FULL_LAMP - (LEAST_BURN + MOST_BURN) // 2), first.chance)
    return survey.lost


def _warnings(belief: Belief) -> str:
    heard = {
        Hazard.WUMPUS: belief.tracks[0][1] in belief.cavern.tunnels[belief.here],
        Hazard.PIT: belief.pits.groups,
        Hazard.BATS: belief.bats.groups,
    }
    return ", ".join(hazard for hazard in Hazard if heard[hazard]) or "none"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--paths", type=int, default=8_000)
    parser.add_argument("--runs", type=int, default=6, help="at least 2")
    arguments = parser.parse_args()
    cavern = cavern_of(bundled_world("cavern"))
    wins, endings = [1.0] * arguments.runs, defaultdict[Fate, float](float)
    for first in outcomes.of_move(Belief.at_entrance(cavern), cavern.tunnels[cavern.entrance][0]):
        runs = [losses(first, arguments.paths, seed) for seed in range(arguments.runs)]
        for run, lost in enumerate(runs):
            wins[run] -= sum(lost.values())
            for fate, share in lost.items():
                endings[fate] += share / len(runs)
        cost = fmean(sum(lost.values()) for lost in runs)
        print(
            f"first warnings {_warnings(first.belief)}: {first.chance:.1%} of deals, "
            f"won {1 - cost / first.chance:.1%}, costing {cost * 100:.2f} points",
            flush=True,
        )
    print("lost:", ", ".join(f"{fate} {share:.2%}" for fate, share in endings.items()))
    print(f"won: {fmean(wins):.2%} ± {stdev(wins) / sqrt(len(wins)):.2%}")


if __name__ == "__main__":
    main()
