"""Measures the real bot beside `empty_bot`, each as a process against the loopback Discord, in alternate rounds.

200 players each press 20 direction buttons, as fast as the answers come; with the map open, 40 press 100.
Set BENCHMARK_DATABASE_URL to an empty PostgreSQL database to measure on that.
"""

import argparse
import asyncio
import compileall
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks import empty_bot
from tests.support.loopback import Json, Loopback, buttons, usage

PLAYERS, TURNS, BURST, GUILD = 200, 20, 1000, 1 << 40
MAP_PLAYERS = 40  # more would wait for their pictures past the time in which an answer is deferred


class Case(NamedTuple):
    game: str
    locale: str = "en-US"
    map_open: bool = False


CASES = {
    "explore": Case("explore"),
    "wumpus": Case("wumpus"),
    "japanese": Case("explore", "ja"),
    "explore-map": Case("explore", map_open=True),
    "wumpus-map": Case("wumpus", map_open=True),
}


async def measure(ours: bool, case: Case) -> dict[str, float]:
    game, with_map = case.game, ours and case.map_open
    settings = {"DATABASE_URL": os.environ.get("BENCHMARK_DATABASE_URL", "")}
    with tempfile.TemporaryDirectory() as folder:
        async with Loopback(Path(folder), case.locale) as discord:
            began = time.perf_counter()
            bot = await (
                discord.serve(**settings) if ours else discord.serve(empty_bot.__file__, program=sys.executable)
            )
            figures = {
                "Start to ready, s": time.perf_counter() - began,
                "Memory after start, MiB": usage(bot).memory_mib,
            }
            players = random.sample(range(2, 10**9), MAP_PLAYERS if with_map else BURST)
            cards = {player: await discord.ask(discord.command(player, "play", GUILD, game=game)) for player in players}

            for player in players if with_map else ():
                cards[player] = await discord.ask(discord.button(player, cards[player], "Map", GUILD))

            async def wander(player: int, turns: int) -> float:
                began = time.perf_counter()
                for _ in range(turns):
                    cards[player] = await discord.ask(_next_press(discord, player, cards[player], game))
                return time.perf_counter() - began

            each = TURNS * PLAYERS // len(players[:PLAYERS])
            cpu, calls, began = usage(bot).cpu_seconds, discord.calls.total(), time.perf_counter()
            await asyncio.gather(*(wander(player, each) for player in players[:PLAYERS]))
            turns = PLAYERS * TURNS
            figures["Turns a second"] = turns / (time.perf_counter() - began)
            figures["CPU a turn, ms"] = (usage(bot).cpu_seconds - cpu) * 1000 / turns
            figures["Requests to Discord a turn"] = (discord.calls.total() - calls) / turns
            if case.map_open:
                return figures
            slowest = max(await asyncio.gather(*(wander(player, 1) for player in players)))
            return figures | {f"Slowest of {BURST:,} presses at once, s": slowest}


def _next_press(discord: Loopback, player: int, card: Json, game: str) -> Json:
    ways = [label for label, control in buttons(card).items() if ":move " in control or control in empty_bot.DIRECTIONS]
    if not ways:
        return discord.command(player, "play", GUILD, game=game)
    return discord.button(player, card, random.choice(ways), GUILD)


async def compare(case: str, rounds: int) -> None:
    runs = [[await measure(ours, CASES[case]) for ours in (True, False)] for _ in range(rounds)]
    print(f"{f'{case}, median of {rounds} rounds':40}{'ours':>10}{'empty':>10}{'ratio':>8}")
    for name in runs[0][0]:
        ours, empty = (statistics.median(run[side][name] for run in runs) for side in (0, 1))
        print(f"{name:40}{ours:10.2f}{empty:10.2f}{ours / empty:8.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES))
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    for package in ("bot", "cogs"):  # as an installed package would be
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    for case in args.cases:
        asyncio.run(compare(case, args.rounds))


if __name__ == "__main__":
    main()
