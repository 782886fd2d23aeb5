"""Measures the siege's balance on the bundled maps: `python -m benchmarks.siege [--runs N]`.

The good player knows the rules and what its cards have shown, and never sees the dice. It learns which perks to prefer
from a trial in which perks are taken at random, and is then measured on other seeds.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Mapping
from statistics import median

from bot.engine import World
from bot.games.pvz.siege.balance import PERKS, SIEGE_PLANTS, TWISTS
from tests.support.catalog import bundled_world
from tests.support.siege_players import (
    EARLY_PERKS,
    GoodPlayer,
    PerkRates,
    Player,
    never_guarding,
    random_player,
    simulate,
    win_rate,
)


def try_perks(world: World, role: str, runs: int) -> PerkRates:
    """Return how often a run was won after each perk, when every perk was taken at random."""
    taken = defaultdict(list)
    for outcome in simulate(world, role, GoodPlayer(), runs, seeds="trial"):
        for index, perk in enumerate(outcome.run.perks):
            taken[perk, index < EARLY_PERKS].append(outcome)
    return {key: win_rate(outcomes) for key, outcomes in taken.items()}


def by_twist(world: World, players: Mapping[str, Player], runs: int) -> Iterator[float]:
    """Yield the win rate over all classes, with no twist and then with each. A class with no player plays at random."""
    for twist in (None, *range(len(TWISTS))):
        played = (simulate(world, it, players.get(it, random_player()), runs, twist=twist) for it in SIEGE_PLANTS)
        yield win_rate([outcome for outcomes in played for outcome in outcomes])


def _print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500, help="for each class and way of playing")
    runs, world = parser.parse_args().runs, bundled_world("town")
    rates = {role: try_perks(world, role, 3 * runs) for role in SIEGE_PLANTS}

    _print_row("Class", "Good play", "No detours", "Every room", "Never guards", "Random", "Actions in a win")
    for role, perk_rates in rates.items():
        good = GoodPlayer(perk_rates)
        others = (GoodPlayer(perk_rates, 0), GoodPlayer(perk_rates, 1000), never_guarding(good), random_player())
        results = [simulate(world, role, player, runs) for player in (good, *others)]
        length = median([outcome.actions for outcome in results[0] if outcome.run.won] or [0])
        _print_row(role, *(f"{win_rate(outcomes):.1%}" for outcomes in results), f"{length:.0f}")

    print()
    _print_row("Map", "Play", "No twist", *(f"Twist {twist}" for twist in range(len(TWISTS))))
    for name in ("town", "pier", "manor"):
        for label, players in (("Good", {role: GoodPlayer(it) for role, it in rates.items()}), ("Random", {})):
            _print_row(name, label, *(f"{rate:.0%}" for rate in by_twist(bundled_world(name), players, runs // 4)))

    print()
    columns = [(role, early) for role in SIEGE_PLANTS for early in (True, False)]
    _print_row("Perk", *(f"{role}, {'early' if early else 'late'}" for role, early in columns))
    for perk in PERKS:
        found = [rates[role].get((perk, early)) for role, early in columns]
        _print_row(perk, *("–" if rate is None else f"{rate:.0%}" for rate in found))


if __name__ == "__main__":
    main()
