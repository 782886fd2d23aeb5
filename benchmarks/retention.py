"""Measures what pruning, an export and a deletion cost on a large SQLite file."""

import argparse
import asyncio
import tempfile
import time
from collections.abc import Awaitable
from contextlib import aclosing
from pathlib import Path

from bot.app import App
from bot.engine import Action
from bot.features.play import start
from bot.features.play.start import PlayOptions
from bot.features.privacy.export import export
from bot.features.privacy.tables import erasures
from bot.host.request import Caller
from bot.storage.opening import open_database
from tests.support.large_database import fill

PLAYER = Caller(id=10**17, name="player")


async def _time(label: str, work: Awaitable[object]) -> None:
    began = time.process_time()
    await work
    print(f"{label}: {(time.process_time() - began) * 1000:,.0f} ms of CPU")


async def _measure(path: Path, count: int) -> None:
    async with open_database(f"sqlite:///{path}") as db, aclosing(App(db)) as app:
        host = app.host
        await host.serve(PLAYER, lambda request: start.play(request, PlayOptions(game="wumpus")))
        await fill(db, count)
        retention = app.retention
        servers = set(range(1, 2501))
        await retention.sync_servers(servers, lambda _: False)
        print(f"{count:,} saves, {path.stat().st_size >> 20:,} MiB")
        await _time("Syncing 2,500 servers", retention.sync_servers(servers, lambda _: False))
        await _time("One run of pruning", retention.prune())
        await _time("An export", host.serve(PLAYER, export))
        await _time("A deletion", host.press(PLAYER, Action("privacy.delete"), None))
        await _time("The VACUUM, if it was put off", erasures.run_pending(db))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--saves", type=int, default=1_000_000)
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(_measure(Path(folder) / "large.db", parser.parse_args().saves))


if __name__ == "__main__":
    main()
