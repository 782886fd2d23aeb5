"""Finds the installed games: the built-in ones, and plug-ins from other packages."""

import logging
import pickle
import re
from importlib.metadata import EntryPoint, entry_points

import msgspec
from msgspec.structs import replace

from bot.engine import AnyGame, Game
from bot.games.explore import Explore
from bot.games.pvz.classic import Pvz
from bot.games.pvz.siege.game import Siege
from bot.games.quest.game import QuestGame
from bot.games.story.game import StoryGame
from bot.games.wumpus.game import FairWumpus, OriginalWumpus, Wumpus

log = logging.getLogger(__name__)

ENTRY_POINT_GROUP = "lamplighter.games"
# These are in the menu's order.
BUILT_IN: tuple[type[AnyGame], ...] = (FairWumpus, Wumpus, OriginalWumpus, Pvz, Siege, QuestGame, StoryGame, Explore)
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,19}")  # it is part of a button's id


def installed_games() -> list[AnyGame]:
    """Return the built-in games and the plug-ins. A plug-in that fails to load is logged and left out."""
    games, failures = load_games()
    for plugin, error in failures.items():
        log.error("The game plug-in %s failed to load, and is left out", plugin, exc_info=error)
    return games


def load_games() -> tuple[list[AnyGame], dict[str, BaseException]]:
    """Return the games that load, and the error of each plug-in that does not, by its name and entry point."""
    games = [game() for game in BUILT_IN]
    failures: dict[str, BaseException] = {}
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        try:
            games.append(_load(entry, games))
        except (Exception, SystemExit) as error:
            failures[f"{entry.name} ({entry.value})"] = error
    return games, failures


def _load(entry: EntryPoint, loaded: list[AnyGame]) -> AnyGame:
    game = entry.load()()
    if not isinstance(game, Game):
        raise TypeError("it is not a subclass of bot.engine.Game")
    taken = {(other.about.name, other.about.mode) for other in loaded}
    if (game.about.name, game.about.mode) in taken:  # a copy of another game goes by its entry's name
        game.about = replace(game.about, name=entry.name)
    about = game.about
    if (about.name, about.mode) in taken:
        raise ValueError(f"there is already a game called {about.name}, with the mode {about.mode}")
    if not (_NAME.fullmatch(about.name) and _NAME.fullmatch(about.mode)):
        raise ValueError("a name or a mode has 1 to 20 lower-case letters, digits, - and _, and starts with a letter")
    bundled = {each.name: each.path for other in (game, *loaded) for each in other.bundled_maps}
    if about.default_map and not (about.default_map in bundled and bundled[about.default_map].is_file()):
        raise ValueError(f"its default map, {about.default_map}, is not bundled with any game")
    for stored in (game.state_type, game.event_type):
        msgspec.json.Decoder(stored)  # which refuses a type that cannot be stored
    pickle.dumps(game)  # as it will be, for a worker
    return game
