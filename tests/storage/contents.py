"""Filling a database and reading it back, without the code that copies one."""

import signal
import subprocess
import sys

from bot.storage import migrate
from bot.storage.backends.locations import locate
from bot.storage.backends.snapshots import open_snapshot
from bot.storage.backup import schema
from bot.storage.opening import open_database


async def fill(url, rows=5):
    """Awkward values in every column of every table. Those of one type are alike in a row, so foreign keys hold."""
    async with open_database(url) as db, db.transaction() as tx:
        for table in schema.tables(list(migrate.scripts())):
            for row in range(rows):
                values = {int: 2**63 - 1 - row, str: f"{row}'\"\\?é🕯️\n[1]", bytes: bytes([row, 0, 255]), float: row / 3}
                marks = ", ".join("?" * len(table.columns))
                await tx.query(f"INSERT INTO {table.name} VALUES ({marks})", *map(values.get, table.columns.values()))


async def contents(url):
    async with open_snapshot(locate(url)) as db:
        return {name: sorted(await db.query(f"SELECT * FROM {name}"), key=repr) for name in await db.tables()}


async def change(url, sql, *values):
    async with open_database(url) as db, db.transaction() as tx:
        await tx.query(sql, *values)


def killed_after(url, *lines):
    """Run these lines in a coroutine of another process, where `die()` is a SIGKILL."""
    script = "\n".join(
        [
            "import asyncio, os, sys",
            "from bot.storage import migrate",
            "from bot.storage.opening import open_database",
            "def die(): os.kill(os.getpid(), 9)",
            "async def main(url):",
            *(f"    {line}" for line in lines),
            "asyncio.run(main(sys.argv[1]))",
        ]
    )
    ended = subprocess.run([sys.executable, "-c", script, url], capture_output=True, text=True)
    assert ended.returncode == -signal.SIGKILL, ended.stderr


def leave_in_the_log(url, sql):
    """Commit as a bot does that is then killed."""
    killed_after(
        url,
        "async with open_database(url) as db:",
        f"    async with db.transaction() as tx: await tx.query({sql!r})",
        "    die()",
    )


def names_in(folder):
    return sorted(file.name for file in folder.iterdir())
