import pytest

from bot.host.inspection import inspect_map
from bot.host.library import loading


@pytest.fixture
def reading_in_process(monkeypatch):
    """For tests with many uploads, which would spend their time starting interpreters."""

    async def inspect_here(data, filename, options, patience):
        return inspect_map(data, filename, options)

    monkeypatch.setattr(loading, "inspect_apart", inspect_here)
