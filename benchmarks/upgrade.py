"""Upgrades a database of the first format: killed at random moments, and then timed with a million saves.

Set BENCHMARK_DATABASE_URL to a PostgreSQL database to try that too. Its tables are replaced.
"""

import asyncio
import os
import random
import shutil
import sqlite3
import sys
import tempfile
import time
from contextlib import chdir, closing
from pathlib import Path

from bot.features.privacy.tables import privacy
from bot.storage import migrate
from bot.storage.backends.locations import locate
from bot.storage.backends.snapshots import open_snapshot
from bot.storage.backup.restore import restore_backup
from bot.storage.tables import saves
from tests.support.large_database import numbers_up_to

FIXTURE = Path(__file__).parents[1] / "tests" / "released" / "format-1.db"
KILLS, KILLED_SAVES, TIMED_SAVES = 25, 20_000, 1_000_000
_UPGRADE = """
import asyncio, sys
from bot.storage.opening import open_database
async def main():
    print(flush=True)
    async with open_database(sys.argv[1]):
        pass
asyncio.run(main())
"""


def old_database(path: Path, count: int) -> Path:
    """Write ten won games for each player, over a year and a thousand servers. One of the ten is a daily hunt."""
    player, ended = f"{10**18} + n / 10", "1740000000 + n % 365 * 86400"
    daily = f"CASE WHEN n % 10 = 0 THEN date({ended}, 'unixepoch') END"
    changed = {"id": "n", "player_id": player, "status": "'won'", "daily": daily}
    copied, numbers = ", ".join(changed.get(name, name) for name in saves.FIELDS), numbers_up_to(count)
    with closing(sqlite3.connect(shutil.copy(FIXTURE, path))) as db, db:
        [(model,)] = db.execute("SELECT min(id) FROM saves WHERE game = 'wumpus' AND party_id IS NULL")
        db.executescript(f"""
            {numbers} INSERT INTO saves ({", ".join(saves.FIELDS)})
                SELECT {copied} FROM saves, numbers WHERE id = {model};
            {numbers} INSERT INTO turns SELECT n, 0, {player}, 0, 'start', '[]', NULL FROM numbers;
            {numbers} INSERT INTO results SELECT n, {player}, 'hunter', 1 + n / 10 % 1000, 'wumpus', 'fair', 'won',
                9, 9, 1, {daily}, 9, 0, {ended} FROM numbers;
        """)
    return path


async def upgrade(url: str, kill_after: float | None = None) -> float:
    """Upgrade a database in a process of its own, and return the seconds that it ran for."""
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", _UPGRADE, url, stdout=asyncio.subprocess.PIPE)
    assert process.stdout
    await process.stdout.readline()
    began = time.perf_counter()
    try:
        assert await asyncio.wait_for(process.wait(), kill_after) == 0
    except TimeoutError:
        process.kill()
        await process.wait()
    return time.perf_counter() - began


async def summary(url: str) -> tuple[object, ...]:
    """Return the format, and then each table with its count of rows."""
    async with open_snapshot(locate(url)) as db:
        counts = [(name, (await db.query(f"SELECT count(*) FROM {name}"))[0][0]) for name in sorted(await db.tables())]
        return max(await migrate.applied(db)), *counts


async def reset(url: str, source: Path) -> None:
    await restore_backup(source, locate(url), privacy.forget)
    for folder in (Path("data", "backups"), Path("backups")):
        shutil.rmtree(folder, ignore_errors=True)


async def try_on(name: str, url: str, small: Path, large: Path) -> None:
    await reset(url, small)
    old, seconds, new = await summary(url), await upgrade(url), await summary(url)
    chance, undone = random.Random(1), 0
    for _ in range(KILLS):
        await reset(url, small)
        await upgrade(url, chance.uniform(0, seconds * 1.1))
        found = await summary(url)
        assert found in (old, new), found
        undone += found == old
        await upgrade(url)
        assert await summary(url) == new
    print(f"{name}: of {KILLS} kills, {undone} left the old database whole and the rest the new; all then upgraded")
    await reset(url, large)
    print(f"{name}: {TIMED_SAVES:,} saves and results took {await upgrade(url):.0f} s, with the backup", flush=True)


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        small, large = old_database(Path("small.db"), KILLED_SAVES), old_database(Path("large.db"), TIMED_SAVES)
        await try_on("SQLite", f"sqlite:///{folder}/bot.db", small, large)
        if url := os.environ.get("BENCHMARK_DATABASE_URL"):
            await try_on("PostgreSQL", url, small, large)


if __name__ == "__main__":
    asyncio.run(main())
