"""Finding a map by what someone called it, among the server's own, the library's and the bundled ones."""

from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from msgspec import Struct

from bot.engine import AnyGame, Content, Refused, _, listed, printable, sentences, shortened
from bot.engine.spelling import probably_meant
from bot.engine.typed import folded
from bot.host.request import Request, Services
from bot.storage.tables import maps
from bot.storage.tables.saves import Save


class MapChoice(Struct, frozen=True):
    name: str  # empty for a game that is played on no map
    world_hash: str
    guild_id: int | None = None

    @classmethod
    def of(cls, save: Save) -> "MapChoice":
        return cls(save.map_name, save.world_hash, save.map_guild_id)


async def content_of(services: Services, where: MapChoice) -> Content | None:
    """In the reader's language."""
    return await services.contents.translated(where.world_hash, where.name if where.guild_id is None else "")


def map_key(words: str) -> str:
    """A map's name as it is stored: case and spacing do not matter."""
    return printable(" ".join(words.casefold().split()))


async def uploaded_maps(request: Request) -> dict[str, maps.Version]:
    """The server's own, and those of the bot's library that have other names."""
    found = await maps.playable(request.db, request.caller.guild or maps.LIBRARY, drafts=request.manages_maps)
    return {version.name: version for version in found}


def label_of(version: maps.Version) -> str:
    return _("{map} (draft)", map=version.name) if version.draft else version.name


async def name_meant(request: Request, words: str) -> str:
    return _name_meant(words, await uploaded_maps(request), request.catalog.bundled)


def _name_meant(words: str, own: Mapping[str, maps.Version], bundled: Iterable[str]) -> str:
    """Return the name as it is stored. A label will do, and so will the file's name, for a work that has a title."""
    spellings = {folded(PurePosixPath(version.filename).stem): name for name, version in own.items() if version.title}
    spellings |= {folded(label_of(version)): name for name, version in own.items()}
    spellings |= {folded(name): name for name in (*bundled, *own)}
    return map_key(words) if map_key(words) in own else spellings.get(folded(words), map_key(words))


async def default_map(request: Request, game: AnyGame) -> str:
    """The server's choice while it can still be played, and otherwise the game's own."""
    chosen = request.settings.default_maps.get(game.about.name)
    if chosen and chosen not in request.catalog.bundled:
        version = (await uploaded_maps(request)).get(chosen)
        chosen = chosen if version and version.suits_game(game.about.name) else None
    return chosen or game.about.default_map


async def find_map(request: Request, words: str) -> MapChoice:
    own, bundled = await uploaded_maps(request), request.catalog.bundled
    name = _name_meant(words, own, bundled)
    # A server's own map comes first, in case a later release bundles one of the same name.
    if name in own:
        return MapChoice(name, own[name].world_hash, own[name].guild_id)
    if name in bundled or not name:
        return MapChoice(name, await request.services.contents.bundled(name))
    near = probably_meant(name, [*own, *bundled])
    advice = _("Did you mean {name}?", name=near) if near else _("The bundled maps are {maps}.", maps=listed(bundled))
    unknown = _("There is no map called “{name}” here.", name=shortened(words))
    raise Refused(sentences(unknown, advice, _("/maps lists them all.")))
