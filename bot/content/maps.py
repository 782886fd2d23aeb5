"""Finds a map by what someone called it, among the server's own, the library's and the bundled ones."""

from collections import Counter
from difflib import get_close_matches
from pathlib import PurePosixPath

from msgspec import Struct

from bot.content.cache import ContentCache
from bot.engine import AnyGame, Content, Refused, _, isolated, listed, printable, sentences, shortened
from bot.engine.typed import folded, loose
from bot.storage.tables import maps
from bot.storage.tables.saves import Save

STORY = "story"  # the name of the game that plays other people's stories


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
    """Finds the maps, quests and stories that one member may play where they are."""

    cache: ContentCache
    guild_id: int | None
    player_id: int
    sees_drafts: bool
    defaults: dict[str, str]  # the server's choice of map, by game

    async def uploaded(self) -> dict[str, maps.Version]:
        """Return the server's own maps by name, and those of the bot's library that have other names.

        Outside a server, the stories that the player has played in one take the place of its own.
        """
        found = [*await maps.playable(self.cache.db, self.guild_id or maps.LIBRARY, drafts=self.sees_drafts)]
        if self.guild_id is None:
            found += await maps.stories_played_by(self.cache.db, self.player_id)
        return {version.name: version for version in found}

    async def find(self, words: str) -> MapChoice:
        """Return the map whose name or title is the words, or is the only one that has them in it.

        Otherwise raise `Refused` with a suggestion.
        """
        uploaded, bundled = await self.uploaded(), self.cache.catalog.bundled
        name = self._stored_name(words, uploaded)
        if name and name not in uploaded and name not in bundled:
            name = self._only_match(words, uploaded)
        # A server's own map comes first, in case a later release bundles one of the same name.
        if name in uploaded:
            return MapChoice(name, uploaded[name].world_hash, uploaded[name].guild_id)
        return MapChoice(name, await self.cache.bundled(name))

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
        """Match a name however its quotes were typed. So will a label, a title, or the file's name of a titled work."""
        if map_key(words) in uploaded:
            return map_key(words)
        titles = Counter(folded(it.title) for it in uploaded.values())
        spellings = {folded(PurePosixPath(it.filename).stem): name for name, it in uploaded.items() if it.title}
        spellings |= {folded(it.title): name for name, it in uploaded.items() if titles[folded(it.title)] == 1}
        spellings |= {folded(label_of(version)): name for name, version in uploaded.items()}
        spellings |= {folded(name): name for name in (*self.cache.catalog.bundled, *uploaded)}
        return spellings.get(folded(words), map_key(words)) if folded(words) else map_key(words)

    def _only_match(self, words: str, uploaded: dict[str, maps.Version]) -> str:
        """Return the name of the one added work that has these words in its name or title, or raise `Refused`."""
        found = [it for it in uploaded.values() if matches(it, words)] if _letters(words) else []
        found = [it for it in found if _letters(words) in (_letters(it.name), _letters(it.title))] or found
        if len(found) == 1:
            return found[0].name
        titled = {title_of(it).casefold(): name for name, it in uploaded.items()}
        names = titled | {name: name for name in (*uploaded, *self.cache.catalog.bundled)}
        near = [it.name for it in found] or [names[it] for it in get_close_matches(map_key(words), names, cutoff=0.65)]
        advice = _("Did you mean {name}?", name=listed(list(dict.fromkeys(near))[:5], "or")) if near else ""
        unknown = _("There is no story, quest or map called “{name}” here.", name=shortened(words))
        raise Refused(sentences(unknown, advice, _("/stories and /maps list them all.")))


def map_key(words: str) -> str:
    """Return a map's name as it is stored: in lower case, with single spaces."""
    return printable(" ".join(words.casefold().split()))


def matches(version: maps.Version, words: str, *, by_author: bool = False) -> bool:
    """Return whether each word is part of a work's name or title, whatever its spaces, accents and punctuation."""
    known = " ".join(map(_letters, (version.name, version.title, version.author if by_author else "")))
    return all(_letters(word) in known for word in words.split())


def title_of(version: maps.Version) -> str:
    return version.title or version.name


def credited(version: maps.Version) -> str:
    """Return a work's title, with its author if it names one."""
    title = isolated(title_of(version))
    return _("{title}, by {author}", title=title, author=version.author) if version.author else title


def label_of(version: maps.Version) -> str:
    """Return a map's name as a menu shows it, with its title where that says more."""
    label = version.title if map_key(version.title) == version.name else version.name
    if version.title and label != version.title:
        label = _("{title} ({details})", title=shortened(version.title, 50), details=version.name)
    return _("{map} (draft)", map=label) if version.draft else label


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, loose(text)))
