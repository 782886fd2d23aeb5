import pytest


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    for pause in ("GRACE", "EDIT_GAP", "RETRY_AFTER"):
        monkeypatch.setattr(f"bot.host.party.upkeep.{pause}", 0)
