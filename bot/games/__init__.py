"""The registry: every game and mode, in the order that menus show them. Each is imported when it is first wanted."""

from functools import cache
from pkgutil import resolve_name
from typing import Any

from bot.engine.game import CLASSIC, Game

AnyGame = Game[Any, Any]

REGISTRY = {
    ("wumpus", "fair"): "bot.games.wumpus:FairWumpus",
    ("wumpus", CLASSIC): "bot.games.wumpus:Wumpus",
    ("pvz", CLASSIC): "bot.games.pvz:Pvz",
    ("pvz", "siege"): "bot.games.pvz:Siege",
    ("quest", CLASSIC): "bot.games.quest:QuestGame",
    ("explore", CLASSIC): "bot.games.explore:Explore",
}


@cache
def load_game(name: str, mode: str) -> AnyGame:
    game: AnyGame = resolve_name(REGISTRY[name, mode])()
    return game


def all_games() -> list[AnyGame]:
    return [load_game(name, mode) for name, mode in REGISTRY]
