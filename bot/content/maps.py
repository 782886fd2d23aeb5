"""Finds a map by what someone called it, among the server's own, the library's and the bundled ones."""

from pathlib import PurePosixPath

from msgspec import Struct

from bot.content.cache import ContentCache
from bot.engine import AnyGame, Content, Refused, _, listed, printable, sentences, shortened
from bot.engine.spelling import probably_meant
from bot.engine.typed import folded
from bot.storage.tables import maps
from bot.storage.tables.saves import Save


class MapChoice(Struct, frozen=True):
    """Identifies one version of a map, and says whose it is."""

    name: str  # empty for a game that is played on no map
    world_hash: str
    guild_id: int | None = None  # None for a bundled map

    @classmethod
    def of(cls, save: Save) -> "MapChoice":
        return cls(save.map_name, save.world_hash, save.map_guild_id)

    async def content(self, cache: ContentCache) -> Content | None:
        """Return the map's content, in the reader's language."""
        return await cache.translated(self.world_hash, self.name if self.guild_id is None else "")


class MapFinder(Struct, frozen=True):
    """Finds the maps that one member of one server may play."""

    cache: ContentCache
    guild_id: int | None
    sees_drafts: bool
    defaults: dict[str, str]  # the server's choice of map, by game

    async def uploaded(self) -> dict[str, maps.Version]:
        """Return the server's own maps by name, and those of the bot's library that have other names."""
        found = await maps.playable(self.cache.db, self.guild_id or maps.LIBRARY, drafts=self.sees_drafts)
        return {version.name: version for version in found}

    async def find(self, words: str) -> MapChoice:
        """Return the map that the words name, or raise `Refused` with a suggestion."""
        uploaded, bundled = await self.uploaded(), self.cache.catalog.bundled
        name = self._stored_name(words, uploaded)
        # A server's own map comes first, in case a later release bundles one of the same name.
        if name in uploaded:
            return MapChoice(name, uploaded[name].world_hash, uploaded[name].guild_id)
        if name in bundled or not name:
            return MapChoice(name, await self.cache.bundled(name))
        near = probably_meant(name, [*uploaded, *bundled])
        advice = (
            _("Did you mean {name}?", name=near) if near else _("The bundled maps are {maps}.", maps=listed(bundled))
        )
        unknown = _("There is no map called “{name}” here.", name=shortened(words))
        raise Refused(sentences(unknown, advice, _("/maps lists them all.")))

    async def stored_name(self, words: str) -> str:
        """Return the name under which the map that the words name is stored, even if it has been removed."""
        return self._stored_name(words, await self.uploaded())

    async def default_for(self, game: AnyGame) -> str:
        """Return the server's default map for a game while it can still be played, and otherwise the game's own."""
        chosen = self.defaults.get(game.about.name)
        if chosen and chosen not in self.cache.catalog.bundled:
            version = (await self.uploaded()).get(chosen)
            chosen = chosen if version and version.suits_game(game.about.name) else None
        return chosen or game.about.default_map

    def _stored_name(self, words: str, uploaded: dict[str, maps.Version]) -> str:
        """Match a name however its quotes were typed. A label will do, and so will the file's name of a titled work."""
        if map_key(words) in uploaded:
            return map_key(words)
        spellings = {folded(PurePosixPath(it.filename).stem): name for name, it in uploaded.items() if it.title}
        spellings |= {folded(label_of(version)): name for name, version in uploaded.items()}
        spellings |= {folded(name): name for name in (*self.cache.catalog.bundled, *uploaded)}
        return spellings.get(folded(words), map_key(words))


def map_key(words: str) -> str:
    """Return a map's name as it is stored: in lower case, with single spaces."""
    return printable(" ".join(words.casefold().split()))


def label_of(version: maps.Version) -> str:
    """Return a map's name as a menu shows it."""
    return _("{map} (draft)", map=version.name) if version.draft else version.name
