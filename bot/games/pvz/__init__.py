"""Plants against zombies: the classic game, which cannot be won, and the siege, which can."""

from bot.games.pvz.classic import Pvz
from bot.games.pvz.siege.game import Siege

__all__ = ["Pvz", "Siege"]
