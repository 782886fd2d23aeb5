"""Finding a game, a mode, a class or a map by what someone called it."""

import re

from msgspec import Struct

from bot.engine.action import Refused
from bot.engine.game import CLASSIC, About
from bot.engine.text import listed, printable, shortened
from bot.games import REGISTRY, AnyGame, load_game
from bot.host.bundled import BUNDLED
from bot.host.visit import Visit
from bot.storage.tables import maps

NAMES = tuple(dict.fromkeys(name for name, _ in REGISTRY))
MODES = tuple(dict.fromkeys((CLASSIC, *(mode for _, mode in REGISTRY))))


class MapChoice(Struct, frozen=True):
    name: str
    world_hash: str
    guild_id: int | None = None


def find_game(name: str, mode: str | None = None) -> AnyGame:
    name, mode = name.casefold(), (mode or CLASSIC).casefold()
    if name not in NAMES:
        raise Refused(f"There is no game called “{shortened(name)}”. Choose {listed(NAMES, 'or')}.")
    if (name, mode) not in REGISTRY:
        modes = [each for game, each in REGISTRY if game == name]
        raise Refused(f"{name} has no mode “{shortened(mode)}”. Choose {listed(modes, 'or')}.")
    return load_game(name, mode)


def about(name: str) -> About:
    return load_game(name, CLASSIC).about


def title_of(name: str, mode: str) -> str:
    """Also for a damaged save."""
    return load_game(name, mode).about.title if (name, mode) in REGISTRY else "Unknown game"


def find_role(game: AnyGame, words: str | None) -> str:
    if not words:
        return ""
    roles = game.about.roles
    if not roles:
        raise Refused(f"{game.about.name} has no classes. Leave that option out.")
    wanted = _letters(words).replace("none", "noclass")
    matching = [role for role in roles if wanted and _letters(role).startswith(wanted)]
    if len(matching) != 1:
        raise Refused(f"There is no class called “{shortened(words)}”. Choose {listed(roles, 'or')}.")
    return matching[0]


def map_key(words: str) -> str:
    """A map's name as it is stored: case and spacing do not matter."""
    return printable(" ".join(words.casefold().split()))


async def default_map(visit: Visit, game: AnyGame) -> str:
    """The server's choice while it can still be played, and otherwise the game's own."""
    chosen = visit.settings.default_maps.get(game.about.name)
    if chosen and chosen not in BUNDLED:
        version = (await uploaded(visit)).get(chosen)
        chosen = chosen if version and version.suits_game(game.about.name) else None
    return chosen or game.about.default_map


async def uploaded(visit: Visit) -> dict[str, maps.Version]:
    guild = visit.visitor.guild
    found = await maps.playable(visit.db, guild, drafts=visit.manages_maps) if guild else ()
    return {version.name: version for version in found}


async def find_map(visit: Visit, words: str) -> MapChoice:
    name = map_key(words)
    # A server's own map comes first, in case a later release bundles one of the same name.
    own = await uploaded(visit)
    if name in own:
        return MapChoice(name, own[name].world_hash, own[name].guild_id)
    if name in BUNDLED:
        return MapChoice(name, await visit.services.shelf.bundled(name))
    from difflib import get_close_matches

    near = get_close_matches(name, [*own, *BUNDLED], n=1)
    advice = f"Did you mean {near[0]}?" if near else f"The bundled maps are {listed(BUNDLED)}."
    raise Refused(f"There is no map called “{shortened(words)}” here. {advice} /maps lists them all.")


def _letters(words: str) -> str:
    return re.sub(r"[\W_]", "", words.casefold())
