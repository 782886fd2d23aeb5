"""Measures the Wumpus coach: `python -m benchmarks.coach [classic|fair|week|caverns|large ...] [--deals N]`.

Every game is played as a player would play it, by asking for a hint and doing what it says. Times are CPU times.
"""

import argparse
import gc
from collections import Counter
from collections.abc import Callable, Sequence
from math import sqrt
from statistics import fmean, median
from time import process_time

from msgspec import Struct

from bot.engine import Dice, Refused, Setup, Step, Turn, World
from bot.games.wumpus.coach.fair import WEEK_OF_PARS
from bot.games.wumpus.events import HuntEvent, Sensed
from bot.games.wumpus.game import FairWumpus, Wumpus
from bot.games.wumpus.rules import FULL_QUIVER, Fate, Hunt
from tests.support.catalog import bundled_world, read_map

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class HuntStep(Struct):
    hunt: Hunt
    history: list[Turn[HuntEvent]]
    risks: list[float]
    deal_seconds: float
    hint_seconds: list[float]


def follow_hints(game: Wumpus, world: World, seed: int, difficulty: int | None = None) -> HuntStep:
    began = process_time()
    hunt = game.start(world, Setup(Dice(str(seed)), difficulty=difficulty)).state
    played = HuntStep(hunt, [], [], process_time() - began, [])
    while not played.hunt.fate:
        began = process_time()
        hint = game.hint(world, played.hunt, played.history, again=False)
        played.hint_seconds.append(process_time() - began)
        assert hint.action is not None and hint.risk is not None  # noqa: PT018
        step = game.play(world, played.hunt, hint.action)
        assert isinstance(step, Step)
        played.hunt = step.state
        played.history.append(Turn(hint.action, step.events))
        played.risks.append(hint.risk)
    return played


def classic(deals: int) -> None:
    games = [follow_hints(Wumpus(), bundled_world("cavern"), seed) for seed in range(deals)]
    rate = _won(games) / deals
    print(f"classic: won {_won(games):,} of {deals:,}, {rate:.2%} ± {sqrt(rate * (1 - rate) / deals):.2%}")
    print("  endings:", dict(Counter(str(game.hunt.fate) for game in games).most_common()))
    proven = [game for game in games if not any(game.risks) and game.hunt.arrows == FULL_QUIVER - 1]
    print(f"  won with no gamble: {_won(proven) / deals:.1%}")
    print(f"  lost in or next to the first cave: {sum(map(_lost_at_the_door, games)) / deals:.1%}")
    _print_times(games)


def fair(deals: int) -> None:
    games = [follow_hints(FairWumpus(), bundled_world("cavern"), seed) for seed in range(deals)]
    actions = [game.hunt.actions for game in games]
    print(f"fair: won {_won(games):,} of {deals:,}; greatest risk {max(max(game.risks) for game in games):.0%}")
    print(f"  actions: least {min(actions)}, median {median(actions):g}, most {max(actions)}")
    print(f"  games that took par exactly: {sum(game.hunt.actions == game.hunt.par for game in games):,}")
    _print_times(games)


def caverns(deals: int) -> None:
    """Print how often each bundled cavern deals a par in each day's range. A refusal would end the run."""
    for name in (each.name for each in Wumpus.bundled_maps):
        days = [
            [follow_hints(FairWumpus(), bundled_world(name), seed, day) for seed in range(deals // 50)]
            for day in range(len(DAYS))
        ]
        shares = (fmean(game.hunt.par in pars for game in day) for day, pars in zip(days, WEEK_OF_PARS, strict=True))
        games = [game for day in days for game in day]
        print(f"{name}: won {_won(games):,} of {len(games):,}; greatest risk {max(max(it.risks) for it in games):.0%}")
        print("  par in the day's range:", ", ".join(f"{share:.0%}" for share in shares))
        _print_times(games)


def week(deals: int) -> None:
    for difficulty, day in enumerate(DAYS):
        games = [follow_hints(FairWumpus(), bundled_world("cavern"), seed, difficulty) for seed in range(deals // 50)]
        print(
            f"{day}: won {_won(games)} of {len(games)}; mean par {fmean(game.hunt.actions for game in games):.1f}; "
            f"caves with a warning {fmean(map(_warned_caves, games)):.1f}; "
            f"slowest deal {max(game.deal_seconds for game in games) * 1000:.0f} ms"
        )


def large(deals: int) -> None:
    """Hunt in square grids: the largest that is counted exactly, and some that are estimated."""
    for side in (7, 12, 31, 100):
        world = read_map("".join(f"Chamber {n}.\n" for n in range(side * side)).encode(), "grid.txt").content
        assert world is not None
        assert isinstance(world, World)
        for game in (Wumpus(), FairWumpus()):
            games, tried = [], max(1, deals // 100 // side)
            for seed in range(tried):
                try:
                    games.append(follow_hints(game, world, seed))
                except Refused:
                    continue
            print(f"{side * side:,} caves, {game.about.mode}: dealt {len(games)} of {tried}, won {_won(games)}")
            if games:
                _print_times(games)


def _won(games: Sequence[HuntStep]) -> int:
    return sum(game.hunt.fate is Fate.WON for game in games)


def _sensed(game: HuntStep) -> list[Sensed]:
    return [event for turn in game.history for event in turn.events if isinstance(event, Sensed)]


def _lost_at_the_door(game: HuntStep) -> bool:
    return game.hunt.fate is not Fate.WON and len({event.cave for event in _sensed(game)}) == 1


def _warned_caves(game: HuntStep) -> int:
    return len({event.cave for event in _sensed(game) if event.warnings})


def _print_times(games: Sequence[HuntStep]) -> None:
    deals, hints = [game.deal_seconds for game in games], [took for game in games for took in game.hint_seconds]
    for name, times in (("a deal", deals), ("a hint", hints)):
        print(f"  {name}: median {median(times) * 1000:.1f} ms, slowest {max(times) * 1000:.0f} ms", flush=True)


PARTS: dict[str, Callable[[int], None]] = {part.__name__: part for part in (classic, fair, week, caverns, large)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--deals", type=int, default=10_000)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    gc.disable()  # the games kept for the figures would make the collector's pauses count against the coach
    for name in arguments.parts or PARTS:
        PARTS[name](arguments.deals)


if __name__ == "__main__":
    main()
