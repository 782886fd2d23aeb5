"""Chooses the name of an uploaded file, and notices when that name belongs to a different work."""

from collections.abc import Mapping
from itertools import count
from pathlib import PurePosixPath
from textwrap import shorten

from bot.content.catalog import Catalog
from bot.content.maps import STORY, map_key
from bot.engine import _, length
from bot.engine.typed import folded
from bot.features.library.check import Verdict
from bot.storage.tables.maps import Version

MAX_MAP_NAME = 40  # in UTF-16 units; it is part of a button's id
# Never add to these: a server may already load a map under the name of one that is bundled later.
RESERVED_NAMES = ("moor", "planetoid", "cavern", "street", "town", "tutorial", "campaign")


def choose_name(
    given: str | None, filename: str, verdict: Verdict, in_use: Mapping[str, Version], catalog: Catalog
) -> str:
    """Return the name that was given, or else a story's title, or else the file's name.

    A story's file name says little: Inky calls every export `story.js`. One from a catalogue gets a name that is free.
    """
    by_file = map_key(given or PurePosixPath(filename).stem)
    if given or STORY not in verdict.suits:
        return by_file
    if verdict.source:
        base = _shortened(map_key(verdict.title) or by_file, MAX_MAP_NAME - len(" 100"))
        names = (base if number == 1 else f"{base} {number}" for number in count(1))
        return next(name for name in names if name not in in_use and name not in catalog.bundled)
    if by_file in in_use and folded(in_use[by_file].title) == folded(verdict.title):
        return by_file  # a new version of a story that already has this name
    by_title = shorten(map_key(verdict.title), MAX_MAP_NAME, placeholder="")
    return by_title if 0 < length(by_title) <= MAX_MAP_NAME and by_title not in RESERVED_NAMES else by_file


def other_work(name: str, verdict: Verdict, in_use: Mapping[str, Version], catalog: Catalog, *, was_named: bool) -> str:
    """Return the title of the work that has this name now, if the upload is a different one. Otherwise return ""."""
    old, is_story = in_use.get(name), STORY in verdict.suits
    if old is None:
        hides_bundled = name in catalog.bundled and (is_story or name == STORY)
        return _(catalog.bundled[name].blurb) if hides_bundled else ""
    if verdict.packed and verdict.packed.hash == old.world_hash:
        differs = False
    elif old.title and verdict.title:
        authors = {folded(author) for author in (old.author, verdict.author) if author}
        differs = folded(old.title) != folded(verdict.title) or len(authors) > 1
    else:  # only the uploader can know whether an untitled story is the same work
        differs = is_story != old.suits_game(STORY) or (is_story and not was_named)
    return (old.title or old.filename) if differs else ""


def _shortened(name: str, most: int) -> str:
    """Return a name cut to so many UTF-16 units, between words if it has several."""
    cut = name.encode("utf-16-le")[: 2 * most].decode("utf-16-le", "ignore")
    return name if cut == name else cut.rpartition(" ")[0] or cut
