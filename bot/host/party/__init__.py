"""Party play: a way for a group to choose a game's next action. No game knows of it."""

from bot.host.party.managing import ROUTES
from bot.host.party.presses import pressed

__all__ = ["ROUTES", "pressed"]
