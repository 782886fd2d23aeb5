"""What the retention chore, an export and a deletion cost on a large SQLite file."""

import argparse
import asyncio
import tempfile
import time
from collections.abc import Awaitable
from contextlib import aclosing
from pathlib import Path

from benchmarks.crowded import fill
from bot.engine.action import Action
from bot.host import starting
from bot.host.crowd import RateLimit
from bot.host.export import Exporter
from bot.host.host import Host
from bot.host.retention import Retention
from bot.host.starting import Wish
from bot.host.visit import Visitor
from bot.storage.opening import open_database
from bot.storage.tables import erasures

PLAYER = Visitor(id=10**17, name="player")


async def _time(label: str, work: Awaitable[object]) -> None:
    began = time.process_time()
    await work
    print(f"{label}: {(time.process_time() - began) * 1000:,.0f} ms of CPU")


async def _measure(path: Path, count: int) -> None:
    async with open_database(f"sqlite:///{path}") as db, aclosing(Host(db)) as host:
        await host.serve(PLAYER, lambda visit: starting.play(visit, Wish(game="wumpus")))
        await fill(db, count)
        retention, exporter = Retention(host.services), Exporter(RateLimit(0, 0, time.monotonic))
        servers = set(range(1, 2501))
        await retention.review_servers(servers, lambda _: False)
        print(f"{count:,} saves, {path.stat().st_size >> 20:,} MiB")
        await _time("Reviewing 2,500 servers", retention.review_servers(servers, lambda _: False))
        await _time("A round of tidying", retention.tidy())
        await _time("An export", host.serve(PLAYER, exporter.export))
        await _time("A deletion", host.press(PLAYER, Action("privacy.delete"), None))
        await _time("The rebuild, if it was put off", erasures.run_pending(db))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--saves", type=int, default=1_000_000)
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(_measure(Path(folder) / "large.db", parser.parse_args().saves))


if __name__ == "__main__":
    main()
