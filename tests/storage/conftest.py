import asyncio

import pytest

from bot.cli import main
from bot.storage import migrate


@pytest.fixture
def lamplighter(tmp_path, monkeypatch, capsys):
    """Runs the command line on a database, and returns its exit code and all that it printed."""
    monkeypatch.chdir(tmp_path)

    async def run(url, *words):
        monkeypatch.setenv("DATABASE_URL", url)
        code = await asyncio.to_thread(main, [str(word) for word in words])
        return code, "".join(capsys.readouterr())

    return run


@pytest.fixture
def next_release(monkeypatch):
    """Adds one more migration, and returns a function that takes it away again."""
    released = migrate.scripts()

    def add(script):
        monkeypatch.setattr(migrate, "scripts", lambda: released | {max(released) + 1: script})
        return lambda: monkeypatch.setattr(migrate, "scripts", lambda: released)

    return add
