"""Lists the installed games, with the file formats and the bundled maps that they bring."""

import logging
import re
from collections.abc import Iterable
from functools import cache

from bot.engine import (
    CLASSIC,
    N_,
    AnyGame,
    BinaryFormat,
    Content,
    Problem,
    Reading,
    ReadOptions,
    Refused,
    World,
    _,
    listed,
    sentences,
    shortened,
)
from bot.engine.typed import folded
from bot.formats import MAP_FORMATS
from bot.formats.errors import UNKNOWN
from bot.formats.limits import MAX_BYTES
from bot.formats.reader import read_file
from bot.storage.tables import worlds

log = logging.getLogger(__name__)

_SMALLER = N_("Look for an edition with fewer pictures or sounds.")


class Catalog:
    def __init__(self, games: Iterable[AnyGame]) -> None:
        self.games = tuple(games)
        self.by_key = {(game.about.name, game.about.mode): game for game in self.games}
        self.names = tuple(dict.fromkeys(name for name, _mode in self.by_key))
        self.modes = tuple(dict.fromkeys((CLASSIC, *(mode for _name, mode in self.by_key))))
        # Where two games declare the same name, the first keeps it.
        self._formats = {each.name: each for game in reversed(self.games) for each in game.formats}
        self._binary_formats = [each for game in self.games for each in game.binary_formats]
        self.max_bytes = max([MAX_BYTES, *(each.max_bytes for each in self._binary_formats)])  # of any file
        bundled = {each.name: each for game in reversed(self.games) for each in game.bundled_maps}
        self.bundled = dict(sorted(bundled.items(), key=lambda item: (item[1].order, item[0])))
        self._games_with_secrets = {game.content_type: game for game in self.games if game.about.has_secrets}
        self.format_names = (*MAP_FORMATS, *sorted(self._formats))
        self.read_bundled = cache(self._read_bundled)

    def __reduce__(self) -> tuple[object, ...]:
        return Catalog, (self.games,)  # for a worker

    def find(self, name: str, mode: str | None = None) -> AnyGame:
        """Return the game with this name and mode, or raise `Refused`.

        With no mode, it is the classic one or the first.
        """
        name = folded(name)
        modes = [each for game, each in self.by_key if game == name]
        if not modes:
            unknown = _("There is no game called “{name}”.", name=shortened(name))
            raise Refused(sentences(unknown, _("Choose {choices}.", choices=listed(self.names, "or"))))
        mode = folded(mode) if mode else CLASSIC if CLASSIC in modes else modes[0]
        if mode not in modes:
            unknown = _("{game} has no mode “{mode}”.", game=name, mode=shortened(mode))
            raise Refused(sentences(unknown, _("Choose {choices}.", choices=listed(modes, "or"))))
        return self.by_key[name, mode]

    def read(self, data: bytes, filename: str, options: ReadOptions) -> Reading:
        """Read a file in whichever format recognises it. What is wrong with it is in the result."""
        is_map = options.format in MAP_FORMATS and b"\0" not in data  # a grid can look like flash cards
        for each in self._binary_formats:
            if not is_map and each.recognises(data, filename):
                if len(data) <= each.max_bytes:
                    return each.read(data, options.inside or filename)
                large = Problem(
                    0,
                    _("The file is larger than the limit of {most} MiB.", most=each.max_bytes >> 20),
                    _(_SMALLER),
                )
                return Reading(UNKNOWN, errors=(large,))
        reading = read_file(data, filename, options, list(self._formats.values()))
        # Almost any text can be read as a grid, so that is no sign that the file is ours.
        if reading.format in self._formats or (reading.content and (reading.format != "grid" or options.format)):
            return reading
        for each in self._binary_formats:
            if each.explain and (problem := each.explain(data, filename)):
                return Reading(UNKNOWN, errors=(problem,))
        return reading

    def content_type(self, format: str) -> type[Content]:
        found = self._formats.get(format) or self.binary_format(format)
        return found.content_type if found else World

    def binary_format(self, name: str) -> BinaryFormat | None:
        return next((each for each in self._binary_formats if name in each.names), None)

    def game_with_secrets_in(self, content: Content | None) -> AnyGame | None:
        """Return the game whose secrets this content holds, if it holds any."""
        return self._games_with_secrets.get(type(content)) if content else None

    def suited_games(self, content: Content) -> tuple[str, ...]:
        return tuple(dict.fromkeys(game.about.name for game in self.games if not why_unsuited(game, content)))

    def bundled_suits(self) -> dict[str, tuple[str, ...]]:
        """Return the games that each bundled map suits. A map that cannot be read is logged and left out."""
        suits = {}
        for name in self.bundled:
            try:
                suits[name] = self.suited_games(self.read_bundled(name))
            except (OSError, ValueError):
                log.exception("The bundled map %s cannot be read", name)
        return suits

    def pack_bundled(self, name: str) -> worlds.StoredContent:
        """Return a bundled map as it is stored. With no name, return the empty content of a game that has no map."""
        if not name:
            return worlds.pack(None, b"")
        return worlds.pack(self.read_bundled(name), self.bundled[name].path.read_bytes())

    def _read_bundled(self, name: str) -> Content:
        entry = self.bundled[name]
        reading = self.read(entry.path.read_bytes(), entry.path.name, entry.options)
        if reading.content is None:
            raise ValueError(f"{entry.path.name}: {reading.errors[0]}")
        return reading.content


def why_unsuited(game: AnyGame, content: Content | None) -> str | None:
    """Return why a game cannot be played on this content, or None if it can."""
    if not game.about.default_map:
        return None if content is None else _("It is not played on a map.")
    if not isinstance(content, game.content_type) or (
        content.is_for_one_game and type(content) is not game.content_type
    ):
        return _(game.wrong_content)
    return game.unsuited(content)


def find_role(game: AnyGame, words: str | None) -> str:
    if not words:
        return ""
    about, wanted = game.about, _letters(words)
    if not about.roles:
        raise Refused(_("{game} has no classes. Leave that option out.", game=_(about.name)))
    matching = [
        role for role in about.roles if wanted and (_letters(role).startswith(wanted) or _letters(_(role)) == wanted)
    ]
    if role := about.role_aliases.get(wanted) or (len(matching) == 1 and matching[0]):
        return role
    unknown = _("There is no class called “{name}”.", name=shortened(words))
    raise Refused(sentences(unknown, _("Choose {choices}.", choices=listed(map(_, about.roles), "or"))))


def _letters(words: str) -> str:
    return re.sub(r"[\W_]", "", folded(words))
