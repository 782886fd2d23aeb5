"""Turns a chart into a picture, and into words.

`visibility` says what may be shown, `layout` gives each room its place, `viewport` picks the rooms that fit, `edges`
joins them, and `painter` draws it all. The functions here are slow enough that the bot runs them in a worker.
"""

import pickle

from msgspec import Struct

from bot.engine import Chart, World
from bot.pictures.alt_text import alt_text, describe
from bot.pictures.fonts import lacks_font
from bot.pictures.layout import lay_out
from bot.pictures.painter import paint

SHARED_LAYOUT_ROOMS = 200  # from this size on, the layout is a job of its own
MAX_POSTER_ROOMS = 400  # more would take seconds to draw, and be too small to read


class Rendering(Struct, frozen=True):
    """Holds a chart as words and, if one was asked for, as a picture."""

    words: str
    png: bytes = b""
    key: dict[str, str] = {}  # the names that no font could write, by what stands in their place
    unabridged: str = ""  # what of a poster is in neither


def draw(chart: Chart, poster: bool = False) -> bytes:
    """Return a PNG of the part of a chart around the player, or with `poster` of all of it."""
    return _paint(chart, poster, b"")[0]


def names_with_no_font(world: World) -> list[str]:
    return [room.name for room in world.rooms if not room.name.isascii() and lacks_font(room.name)]


def packed_layout(world: World, numbered: bool) -> bytes:
    """Return a world's layout as bytes. It is the slow part of a large map's picture, and all of them can share it."""
    return pickle.dumps(lay_out(world, numbered))


def render(chart: Chart, poster: bool, as_picture: bool, layout: bytes) -> Rendering:
    """Return a chart as words and perhaps as a picture. `layout` is empty, or comes from `packed_layout`."""
    words = alt_text(chart) if as_picture and not poster and not chart.route else describe(chart)
    drawn_whole = poster and as_picture and len(chart.world.rooms) <= MAX_POSTER_ROOMS
    whole = describe(chart, unabridged=True) if poster and not drawn_whole else words
    png, key = _paint(chart, drawn_whole, layout) if as_picture else (b"", {})
    return Rendering(words, png, key, "" if whole == words else whole)


def _paint(chart: Chart, poster: bool, layout: bytes) -> tuple[bytes, dict[str, str]]:
    return paint(chart, pickle.loads(layout) if layout else lay_out(chart.world, chart.numbered), poster)
