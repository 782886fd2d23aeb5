"""Reads IFDB's answers. Anyone can edit a listing, so each value is checked, and all of it becomes plain text."""

import html
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from bot.engine import _, printable, shortened
from bot.features.library.check import MAX_BLURB, MAX_CREDIT
from bot.features.stories.addresses import Source, source_at

_FORMATS = ("zcode", "blorb/zcode", "glulx", "blorb/glulx")
_MAYBE_INK = ("hypertextgame", "storyfile", "", None)  # IFDB has no format for Ink
_OUR_SYSTEMS = re.compile(r"inform|\bzil|dialog|z-?code|z-?machine|glulx|\bink\b|\binky\b", re.IGNORECASE)
_OTHER_SYSTEMS = re.compile(
    r"tads|twine|hugo|adrift|alan|quest|choicescript|\bagt\b|texture|ren'?py|unity|adventuron|inklewriter|undum"
    r"|dendry|bitsy|squiffy|eamon|quill|\bpaw|level 9|magnetic|html|javascript",
    re.IGNORECASE,
)


class Listing(Struct, frozen=True, kw_only=True):
    """Holds what is known of one story. A search gives no blurb and no file."""

    source: Source
    title: str
    author: str = ""
    system: str = ""  # that it was made with
    rating: float = 0  # of 5
    ratings: int = 0
    minutes: int = 0
    blurb: str = ""
    file: Source | None = None  # one that we may be able to play, in the IF Archive
    inside: str = ""  # the story's path, if that file is a zip
    is_hosted_elsewhere: bool = False  # there is such a file, but on another site

    @property
    def is_other_system(self) -> bool:
        return bool(_OTHER_SYSTEMS.search(self.system)) and not _OUR_SYSTEMS.search(self.system)

    def why_unplayable(self) -> str:
        """Return why a story whose whole listing has been read cannot be added, or "" if it can."""
        if self.file:
            return ""
        if self.is_hosted_elsewhere:
            return _(
                "Its file is not in the IF Archive, and I fetch from nowhere else. Download it from its IFDB page, "
                "and attach it to /loadmap."
            )
        if self.is_other_system:
            return _("It was made with {system}, which I cannot play.", system=self.system)
        return _("IFDB lists no file of it in Z-code, Glulx or Ink, which are what I play.")


class _Link(Struct, rename="camel"):
    url: str
    is_game: bool = False
    format: str | None = None
    compression: str | None = None
    compressed_primary: str | None = None


def read_search(answer: Any) -> list[Listing]:
    """Return the stories in a search's answer, each once. Raise `ValueError` if it is no such answer."""
    found = {}
    for row in _value(answer, "games", list[Any], required=True):
        if source := Source.parse(f"id:{_value(row, 'tuid', str)}"):
            found[source] = Listing(
                source=source,
                title=_text(_value(row, "title", str)) or source.key,
                author=_text(_value(row, "author", str)),
                system=_text(_value(row, "devsys", str)),
                rating=_value(row, "averageRating", Annotated[float, Meta(ge=0, le=5)]) or 0,
                ratings=_count(row, "numRatings"),
                minutes=_count(row, "playTimeInMinutes"),
            )
    return list(found.values())


def read_listing(answer: Any, seen: Mapping[Source, Listing]) -> Listing:
    """Return the story in a listing, with what a search has said of it. Raise `ValueError` if it is no listing."""
    about, ifdb = (_value(answer, part, dict[str, Any], required=True) for part in ("bibliographic", "ifdb"))
    source = Source.parse(f"id:{_value(ifdb, 'tuid', str)}")
    if source is None:
        raise ValueError("a listing with no id")
    [row] = read_search({"games": [ifdb | {"numRatings": ifdb.get("ratingCountAvg")}]})
    listing = replace(
        seen.get(source, row),
        title=_text(_value(about, "title", str)) or source.key,
        author=_text(_value(about, "author", str)),
        blurb=_text(_without_tags(_value(about, "description", str)), MAX_BLURB),
    )
    links = _playable_links(_value(ifdb.get("downloads"), "links", list[Any]) or [], listing)
    for link in links:
        if (file := source_at(link.url)) and file.kind == "path":
            return replace(listing, file=file, inside=link.compressed_primary or "")
    return replace(listing, is_hosted_elsewhere=bool(links))


def _playable_links(rows: list[Any], listing: Listing) -> list[_Link]:
    """Return the links to files that we may be able to play, the surest first."""
    links = []
    for row in rows:
        with suppress(msgspec.ValidationError):
            links.append(msgspec.convert(row, _Link))
    links = [link for link in links if link.compression in (None, "", "zip")]
    maybe_ink = [
        link
        for link in links
        if link.is_game and link.format in _MAYBE_INK and link.url.lower().endswith((".zip", ".json", ".js"))
    ]
    sure = sorted((link for link in links if link.format in _FORMATS), key=lambda link: not link.is_game)
    return sure if listing.is_other_system else sure + maybe_ink


def _value(row: Any, key: str, kind: Any, *, required: bool = False) -> Any:
    """Return a value of a JSON object if it is of this kind, and otherwise "". IFDB gives null or false for none."""
    try:
        return msgspec.convert(row[key], kind, strict=False)
    except (msgspec.ValidationError, LookupError, TypeError):
        if required:
            raise ValueError(f"an answer with no {key}") from None
        return ""


def _count(row: Any, key: str) -> int:
    return _value(row, key, Annotated[int, Meta(ge=0, le=1_000_000)]) or 0


def _text(escaped: str, most: int = MAX_CREDIT) -> str:
    return printable(shortened(html.unescape(escaped[: 10 * most]), most))


def _without_tags(description: str) -> str:
    with_gaps = re.sub(r"</?(?:p|br|li|blockquote)\b", r" \g<0>", description[: 10 * MAX_BLURB], flags=re.IGNORECASE)
    return re.sub(r"</?[a-zA-Z][^<>]*>", "", with_gaps)
