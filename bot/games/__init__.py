"""The registry: every game and mode that can be played, in the order that menus show them."""

from typing import Any

from bot.engine.game import Game
from bot.games.explore import Explore
from bot.games.pvz import Pvz, Siege
from bot.games.quest import QuestGame
from bot.games.wumpus import FairWumpus, Wumpus

AnyGame = Game[Any, Any]

GAMES: tuple[AnyGame, ...] = (FairWumpus(), Wumpus(), QuestGame(), Pvz(), Siege(), Explore())
