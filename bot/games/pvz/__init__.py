"""Plants against zombies: the classic game, which cannot be won, and the siege, which can."""

from bot.games.pvz.classic import Pvz

__all__ = ["Pvz"]
