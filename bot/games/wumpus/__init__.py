"""Hunt the Wumpus, in its classic and fair modes, and the coach that reasons about it."""

from bot.games.wumpus.game import FairWumpus, Wumpus

__all__ = ["FairWumpus", "Wumpus"]
