import pytest

from benchmarks.catalog import CATALOG
from bot.features.library import upload
from bot.features.library.check import check_file


@pytest.fixture
def reading_in_process(monkeypatch):
    """For tests with many uploads, which would spend their time starting interpreters."""

    async def check_here(data, filename, options, timeout):
        return check_file(CATALOG, data, filename, options)

    monkeypatch.setattr(upload, "check_in_process", check_here)
