import logging
import os

import pytest
from hypothesis import settings

from tests.support.harness import Harness
from tests.support.postgres import SERVER_URL, scratch_database
from tests.support.server import serving

os.environ["LANGUAGE"] = "en"  # which the terminal game would otherwise take from whoever runs the tests
os.environ["IFDB_URL"] = os.environ["IF_ARCHIVE_URL"] = ""  # so that no test can reach the real sites
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_terminal_summary(terminalreporter):
    if not SERVER_URL:
        terminalreporter.write_line("Skipped PostgreSQL: TEST_POSTGRES_URL is not set. Try `.ci/postgres make test`.")


def pytest_itemcollected(item):
    if item.path.parent.name == "process":  # each starts the bot as a program
        item.add_marker("slow")


def pytest_collection_modifyitems(config, items):
    """Without a server, its tests are counted as deselected, and not listed one by one."""
    if not SERVER_URL:
        config.hook.pytest_deselected(items=[item for item in items if "postgres_url" in item.fixturenames])
        items[:] = [item for item in items if "postgres_url" not in item.fixturenames]


@pytest.fixture(scope="session")
def scratch_postgres():
    with scratch_database() as database:
        yield database


@pytest.fixture
def postgres_url(scratch_postgres, tmp_path, monkeypatch):
    """An empty PostgreSQL database."""
    monkeypatch.setattr("bot.storage.backends.locations.SERVER_BACKUPS", tmp_path / "backups")
    return scratch_postgres.emptied()


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'test.db'}"


@pytest.fixture(params=["sqlite", "postgres"] if SERVER_URL else ["sqlite"])
def database_url(request):
    """An empty database of each kind in turn."""
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
def no_errors_logged(request, caplog):
    """The host answers an unexpected error politely, so without this a test could miss one."""
    yield
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert request.node.get_closest_marker("logs_errors") or not errors, caplog.text


@pytest.fixture
async def harness(database_url, no_errors_logged):
    """The host on a new database."""
    async with Harness(database_url) as harness:
        yield harness


@pytest.fixture
async def server(sqlite_url, no_errors_logged):
    """The whole bot in a mocked Discord server."""
    async with Harness(sqlite_url) as harness, serving(harness) as server:
        yield server
