"""Measures the host and SQLite on their own: what a turn costs, and that nothing makes it cost more.

200 players press direction buttons at once, and every turn is synced to disk. The cases take turns, round after round,
so that a busy machine slows them alike. Linux only, for the memory figure.
"""

import asyncio
import os
import random
import statistics
import tempfile
import time
from contextlib import AsyncExitStack, aclosing
from functools import partial
from pathlib import Path

from bot.app import App
from bot.content.maps import MapChoice
from bot.engine import ReadOptions
from bot.features.play import start
from bot.features.play.start import PlayOptions
from bot.host.host import Host
from bot.host.request import Caller
from bot.host.screen import Screen
from bot.storage.opening import open_database
from bot.storage.tables import worlds
from tests.support.catalog import read_map
from tests.support.large_database import fill, numbers_up_to

PLAYERS, TURNS, ROUNDS = 200, 10, 15
SAVES, LATE_TURN, SIDE = 1_000_000, 10_000, 100
GROWTH_TURNS = 100_000


class Players:
    """Holds the players of one case, on a database of their own."""

    def __init__(self, host: Host) -> None:
        self.host, self.db = host, host.services.db
        self._cards: dict[Caller, Screen] = {}
        self._chance = random.Random(1)

    async def start_games(self, side: int) -> None:
        """Start each player's game, on a square grid that wraps."""
        text = "\n".join(f"Area {area} :: {'A path runs on. ' * 10}" for area in range(side * side)).encode()
        world = read_map(text, "grid.txt", ReadOptions(wrap=True)).content
        assert world is not None
        packed = worlds.pack(world, text)
        async with self.db.transaction() as tx:
            await worlds.put(tx, packed)
        begin = partial(start.play, options=PlayOptions(game="explore", map=MapChoice("grid", packed.hash)))
        for number in range(PLAYERS):
            caller = Caller(id=10**17 + number, name="player")
            self._cards[caller] = await self.host.serve(caller, begin)

    async def skip_to(self, turn: int) -> None:
        """Give every game the history of so many turns."""
        async with self.db.transaction() as tx:
            await tx.query(
                f"{numbers_up_to(turn)} INSERT INTO turns (save_id, number, actor_id, request, action, events)"
                """ SELECT id, n, player_id, 0, 'move north', '[{"type":"Walked","direction":"north","room":1}]'"""
                " FROM saves CROSS JOIN numbers"
            )
            await tx.query("UPDATE saves SET turn = ?", turn)
        for caller in self._cards:
            self._cards[caller] = await self.host.type_line(caller, "look")

    async def play(self, turns: int) -> tuple[float, float]:
        """Play some turns, and return the CPU and the time that each took, in seconds."""
        cpu, began = time.process_time(), time.perf_counter()
        await asyncio.gather(*(self._wander(caller, turns) for caller in self._cards))
        played = turns * PLAYERS
        return (time.process_time() - cpu) / played, (time.perf_counter() - began) / played

    async def _wander(self, caller: Caller, turns: int) -> None:
        for _ in range(turns):
            card = self._cards[caller]
            assert card.turn_ref, card.text
            pad = card.rows[0]
            assert isinstance(pad, tuple)
            self._cards[caller] = await self.host.press(caller, self._chance.choice(pad).action, card.turn_ref)


def _memory_mib() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


async def _measure(folder: str, stack: AsyncExitStack) -> None:
    async def case(name: str, side: int = 5) -> Players:
        db = await stack.enter_async_context(open_database(f"sqlite:///{folder}/{name}.db"))
        players = Players((await stack.enter_async_context(aclosing(App(db, flood_rate=0)))).host)
        await players.start_games(side)
        return players

    long_run = await case("long")
    await long_run.play(GROWTH_TURNS // 10 // PLAYERS)
    before = _memory_mib()
    await long_run.play(GROWTH_TURNS // PLAYERS)
    print(f"Memory growth over {GROWTH_TURNS:,} turns, after a tenth as many: {_memory_mib() - before:.1f} MiB")
    [(turns,)] = await long_run.db.query("SELECT count(*) FROM turns")
    print(f"A stored turn: {Path(folder, 'long.db').stat().st_size / turns:.0f} bytes")

    plain, stored, late, large = [
        await case("plain"),
        await case("stored"),
        await case("late"),
        await case("large", SIDE),
    ]
    await fill(stored.db, SAVES)
    await late.skip_to(LATE_TURN)
    cases = {
        "A new game on a small map": plain,
        f"With {SAVES:,} saves stored": stored,
        f"At turn {LATE_TURN:,}": late,
        f"On a {SIDE**2:,}-room map": large,
    }
    rounds = [[await each.play(TURNS) for each in cases.values()] for _ in range(ROUNDS)]
    print(f"{f'Median of {ROUNDS} rounds':30}{'CPU a turn':>12}{'ratio':>8}{'turns a second':>16}")
    for index, name in enumerate(cases):
        cpu, seconds = (statistics.median(each[index][figure] for each in rounds) for figure in (0, 1))
        ratio = statistics.median(each[index][0] / each[0][0] for each in rounds)
        print(f"{name:30}{cpu * 1e6:9.0f} µs{ratio:8.2f}{1 / seconds:16,.0f}")


async def _run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with AsyncExitStack() as stack:
            await _measure(folder, stack)


def main() -> None:
    asyncio.run(_run())


if __name__ == "__main__":
    main()
