import logging

import pytest
from hypothesis import settings

from tests.support.server import serving
from tests.support.table import Table

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def database_url(tmp_path):
    return f"sqlite:///{tmp_path / 'test.db'}"


@pytest.fixture
def no_errors_logged(request, caplog):
    """The host answers an unexpected error politely, so without this a test could miss one."""
    yield
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert request.node.get_closest_marker("logs_errors") or not errors, caplog.text


@pytest.fixture
async def table(database_url, no_errors_logged):
    """The host on a new database."""
    async with Table(database_url) as table:
        yield table


@pytest.fixture
async def server(tmp_path, no_errors_logged):
    """The whole bot in a mocked Discord server."""
    async with Table(f"sqlite:///{tmp_path / 'test.db'}") as table, serving(table) as server:
        yield server
