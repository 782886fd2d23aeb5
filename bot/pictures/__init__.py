"""A chart as a picture, and as words.

`visibility` says what may be shown, `layout` gives each room its place, `viewport` picks the rooms that fit, `edges`
joins them, and `painter` draws it all, a card from cached `sprites`. The bot only names these functions, for a
worker to run, so each imports what it needs.
"""

import pickle

from msgspec import Struct

from bot.engine import Chart, World

SHARED_LAYOUT_ROOMS = 200  # from this size on, the layout is a job of its own
MAX_POSTER_ROOMS = 400  # more would take seconds to draw, and be too small to read


class Rendering(Struct, frozen=True):
    words: str
    png: bytes = b""
    key: dict[str, str] = {}  # the names that no font could write, by what stands in their place
    unabridged: str = ""  # what of a poster is in neither


def draw(chart: Chart, poster: bool = False) -> bytes:
    """A PNG of the part around the player, or with `poster` of all of it."""
    return _paint(chart, poster, b"")[0]


def names_with_no_font(world: World) -> list[str]:
    unusual = [room.name for room in world.rooms if not room.name.isascii()]
    if not unusual:
        return []
    from bot.pictures.fonts import lacks_font

    return list(filter(lacks_font, unusual))


def packed_layout(world: World, numbered: bool) -> bytes:
    """The slow part of a large map's picture, which all its pictures can share."""
    from bot.pictures.layout import lay_out

    return pickle.dumps(lay_out(world, numbered))


def render(chart: Chart, poster: bool, as_picture: bool, layout: bytes) -> Rendering:
    """`layout` is empty, or from `packed_layout`."""
    from bot.pictures.alt_text import alt_text, describe

    words = alt_text(chart) if as_picture and not poster and not chart.route else describe(chart)
    drawn_whole = poster and as_picture and len(chart.world.rooms) <= MAX_POSTER_ROOMS
    whole = describe(chart, unabridged=True) if poster and not drawn_whole else words
    png, key = _paint(chart, drawn_whole, layout) if as_picture else (b"", {})
    return Rendering(words, png, key, "" if whole == words else whole)


def _paint(chart: Chart, poster: bool, layout: bytes) -> tuple[bytes, dict[str, str]]:
    from bot.pictures.layout import lay_out
    from bot.pictures.painter import paint

    return paint(chart, pickle.loads(layout) if layout else lay_out(chart.world, chart.numbered), poster)
