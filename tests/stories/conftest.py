import pytest

from bot.features.stories.sites import Sites
from tests.support.sites import mock_sites


@pytest.fixture
async def sites(harness):
    """IFDB and the IF Archive, mocked, with the app pointed at them."""
    async with mock_sites() as mock:
        await harness.restart(sites=Sites(mock.url, mock.url))
        yield mock


@pytest.fixture
def admin(harness):
    return harness.player("Admin", is_admin=True)


@pytest.fixture
def member(harness):
    return harness.player("Member")
