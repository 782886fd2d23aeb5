import pytest


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    for pause in ("SETTLE_DELAY", "EDIT_INTERVAL", "RETRY_DELAY"):
        monkeypatch.setattr(f"bot.features.party.scheduler.{pause}", 0)
