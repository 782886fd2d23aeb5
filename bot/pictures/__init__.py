"""A chart as a picture, and as words.

`visibility` says what may be shown, `layout` gives each room its place, `viewport` picks the rooms that fit, `edges`
joins them, and `painter` draws it all. The bot only names these functions, for a worker to run, so each imports what
it needs.
"""

import pickle

from msgspec import Struct

from bot.engine import Chart, World

MAX_POSTER_ROOMS = 400  # more would take seconds to draw, and be too small to read


class Rendering(Struct, frozen=True):
    words: str
    png: bytes = b""
    unabridged: str = ""  # what of a poster is in neither


def draw(chart: Chart, poster: bool = False, layout: bytes = b"") -> bytes:
    """A PNG of the part around the player, or with `poster` of all of it. `layout` is from `packed_layout`."""
    from bot.pictures.layout import lay_out
    from bot.pictures.painter import paint

    return paint(chart, pickle.loads(layout) if layout else lay_out(chart.world, chart.numbered), poster)


def packed_layout(world: World, numbered: bool) -> bytes:
    """The slow part of a large map's picture, which all its pictures can share."""
    from bot.pictures.layout import lay_out

    return pickle.dumps(lay_out(world, numbered))


def render(chart: Chart, poster: bool, as_picture: bool, layout: bytes) -> Rendering:
    from bot.pictures.alt_text import describe

    words, drawn_whole = describe(chart), poster and as_picture and len(chart.world.rooms) <= MAX_POSTER_ROOMS
    whole = describe(chart, unabridged=True) if poster and not drawn_whole else words
    return Rendering(words, draw(chart, drawn_whole, layout) if as_picture else b"", "" if whole == words else whole)
