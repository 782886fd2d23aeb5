"""Measures costly work by one server's crowd, while players in a second server go on playing.

Each case starts a real bot against the loopback Discord. The others move five times a second each, and now and then
start a game. Linux only.
"""

import argparse
import asyncio
import itertools
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from pathlib import Path

from bot.storage.opening import open_database
from tests.support import map_files
from tests.support.large_database import add_hunts
from tests.support.loopback import Json, Loopback, Process, buttons, fields, usage

CROWDED, QUIET, ADMIN = 1 << 40, 2 << 40, 1
OTHERS = range(10**6, 10**6 + 10)


class Trial:
    def __init__(self, discord: Loopback) -> None:
        self.discord = discord
        self.bot: Process
        self.waits: list[float] = []  # of the others
        self.failures = self.late = 0
        self.peak_mib = 0.0
        self._watching: list[asyncio.Task[None]] = []

    async def slash(self, player: int, command: str, guild: int = CROWDED, /, **options: object) -> Json:
        return await self.ask(self.discord.command(player, command, guild, **options))

    async def ask(self, interaction: Json) -> Json:
        began = time.perf_counter()
        answer = await self.discord.ask(interaction)
        self.late += self.discord.acknowledged[interaction["token"]] - began > 3
        return answer

    async def watch(self) -> None:
        """Start the other server's players, and the sampling of memory."""
        await self.slash(OTHERS[0], "play", QUIET, game="explore")
        self._watching = [asyncio.create_task(each) for each in (self._sample(), *map(self._play, OTHERS))]
        await asyncio.sleep(0.25)
        self.waits.clear()

    def stop_watching(self) -> None:
        for task in self._watching:
            task.cancel()

    async def _sample(self) -> None:
        while True:
            self.peak_mib = max(self.peak_mib, usage(self.bot).memory_mib)
            await asyncio.sleep(0.2)

    async def _play(self, player: int) -> None:
        await asyncio.sleep(player % 10 / 50)
        for turn in itertools.count():
            began = time.perf_counter()
            if turn % 5:
                card = await self.slash(player, "move", QUIET, direction="ns"[turn % 2])
            else:
                card = await self.slash(player, "play", QUIET, game="explore", new=True)
            self.waits.append(time.perf_counter() - began)
            self.failures += "Exits" not in fields(card)
            await asyncio.sleep(0.2)


def _served(cards: list[Json], field: str) -> str:
    return f"{sum(field in fields(card) for card in cards)} of {len(cards)} served"


def _long_quest(rooms: int, title: str = "Long") -> tuple[str, bytes]:
    """Return a corridor, with a key in every tenth room for the door after it."""
    lines = [f'title = "{title}"', 'start = "r0"', f'goal.reach = "r{rooms - 1}"']
    for room in range(rooms - 1):
        ahead = f'{{ to = "r{room + 1}", needs = "k{room}" }}' if room % 10 == 5 else f'"r{room + 1}"'
        lines += [f"rooms.r{room}.exits.east = {ahead}", f'rooms.r{room + 1}.exits.west = "r{room}"']
        lines += [f'items.k{room}.in = "r{room - 3}"'] if room % 10 == 5 else []
    return f"{title}.toml", "\n".join(lines).encode()


async def quiet(trial: Trial) -> str:
    await trial.watch()
    await asyncio.sleep(5)
    return "nobody else"


async def daily(trial: Trial) -> str:
    await trial.watch()
    return _served(await asyncio.gather(*(trial.slash(player, "daily") for player in range(2, 302))), "Oil")


async def hints(trial: Trial) -> str:
    """Ask for a hint in many games. Each has its own dice, so no two hints are the same job."""
    await asyncio.gather(*(trial.slash(player, "play", game="quest") for player in range(2, 102)))
    await trial.watch()
    return _served(await asyncio.gather(*(trial.slash(player, "hint") for player in range(2, 102))), "Hint")


async def one_greedy(trial: Trial) -> str:
    await trial.slash(ADMIN, "loadmap", file=_long_quest(1000))
    await trial.slash(2, "play", game="quest", map="long")
    await trial.watch()
    asked = []
    for turn in range(50):
        asked.append(asyncio.create_task(trial.slash(2, "hint")))
        asked.append(asyncio.create_task(trial.slash(2, "move", direction="ew"[turn % 2])))
        await asyncio.sleep(0.2)
    return _served((await asyncio.gather(*asked))[::2], "Hint")


async def party_hints(trial: Trial) -> str:
    card, members = await trial.slash(2, "party start", game="quest"), range(2, 22)
    for member in members:
        await trial.ask(trial.discord.button(member, card, "Join", CROWDED))
    panels = {member: await trial.slash(member, "party options") for member in members}
    await trial.watch()
    presses = (trial.discord.button(member, panel, "Hint", CROWDED) for member, panel in panels.items())
    return _served(await asyncio.gather(*map(trial.ask, presses)), "Hint")


async def boards(trial: Trial) -> str:
    await _stop(trial)
    async with open_database(f"sqlite:///{trial.discord.folder}/data/lamplighter.db") as db:
        await add_hunts(db, CROWDED, hunters=3000, days=365, last=datetime.now(UTC).date())
    trial.bot, costs = await trial.discord.serve(FLOOD_RATE="0"), []
    for board in ("today", "streaks", "wumpus"):
        cpu = usage(trial.bot).cpu_seconds
        for _ in range(20):
            await trial.slash(2, "leaderboard", board=board)
        costs.append(f"{board} {(usage(trial.bot).cpu_seconds - cpu) * 50:.0f} ms")
    await trial.watch()
    for _ in range(20):
        await trial.slash(2, "leaderboard", board="streaks")
        await asyncio.sleep(0.1)
    return f"CPU a look: {', '.join(costs)}"


async def large_map(trial: Trial) -> str:
    await trial.slash(ADMIN, "loadmap", file=("big.txt", map_files.adjacency(10_000).encode()))
    cards = {player: await trial.slash(player, "play", game="wumpus", map="big") for player in range(2, 8)}
    said = []
    for stopping in (False, True):
        trial.stop_watching()
        await _stop(trial)
        trial.bot = await trial.discord.serve()
        await trial.watch()
        began = time.perf_counter()
        presses = asyncio.gather(*(trial.ask(trial.discord.button(*each, "Map", CROWDED)) for each in cards.items()))
        if stopping:
            await asyncio.sleep(0.5)
            trial.stop_watching()
            said.append(f"SIGTERM: exit in {await _stop(trial):.1f} s, {len(await presses)} answered")
        else:
            drawn = sum("image" in card["embeds"][0] for card in await presses)
            said.append(f"{drawn} of 6 drawn in {time.perf_counter() - began:.1f} s")
    return "; ".join(said)


async def uploads(trial: Trial) -> str:
    await trial.watch()
    many = asyncio.gather(*(trial.slash(ADMIN, "loadmap", file=_long_quest(1000, f"q{n}")) for n in range(12)))
    await asyncio.sleep(0.5)
    began = time.perf_counter()
    await trial.slash(ADMIN, "loadmap", QUIET, file=_long_quest(20))
    waited = time.perf_counter() - began
    loaded = sum(card["embeds"][0]["title"].startswith("Loaded") for card in await many)
    return f"{loaded} of 12 loaded; the other server's took {waited:.1f} s"


async def reposts(trial: Trial) -> str:
    await trial.slash(2, "party start", game="explore")
    card = await trial.slash(3, "party start", game="explore", mode="vote", seconds=2)
    await trial.ask(trial.discord.button(4, card, "Join", CROWDED))
    await trial.watch()
    for _ in range(30):
        await trial.slash(2, "party card")
    await trial.ask(trial.discord.button(3, card, next(iter(buttons(card))), CROWDED))
    began = time.perf_counter()
    while "turn 1" not in (await trial.discord.edits.get())["embeds"][0].get("footer", {}).get("text", ""):
        pass
    return f"another party's vote showed {time.perf_counter() - began - 2:.1f} s after its end"


async def _stop(trial: Trial) -> float:
    began = time.perf_counter()
    trial.bot.terminate()
    assert await trial.bot.wait() == 0
    return time.perf_counter() - began


CASES = (quiet, daily, hints, one_greedy, party_hints, boards, large_map, uploads, reposts)


async def run(case: Callable[[Trial], Awaitable[str]]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with Loopback(Path(folder)) as discord:
            trial = Trial(discord)
            trial.bot = await discord.serve()
            outcome = await case(trial)
            trial.stop_watching()
            assert "ERROR" not in discord.log, discord.log
    waits = f"{statistics.median(trial.waits) * 1000:8.1f}{max(trial.waits) * 1000:8.0f}"
    print(f"{case.__name__:12}{waits}{trial.failures:8}{trial.late:6}{trial.peak_mib:6.0f}  {outcome}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*")
    wanted = parser.parse_args().cases
    print(f"{'':12}{'The others, in ms':>16}\n{'':12}{'median':>8}{'worst':>8}{'failed':>8}{'late':>6}{'MiB':>6}")
    for case in CASES:
        if not wanted or case.__name__ in wanted:
            asyncio.run(run(case))


if __name__ == "__main__":
    main()
