"""A chart as a picture, and as words.

`visibility` says what may be shown, `layout` gives each room its place, `viewport` picks the rooms that fit, `edges`
joins them, and `painter` draws it all. Only the drawing needs Pillow.
"""

from bot.engine import Chart


def draw(chart: Chart, poster: bool = False) -> bytes:
    """A PNG of the part around the player, or with `poster` of all of it. Safe to call from any thread."""
    from bot.pictures.painter import paint  # Pillow is of no use until someone asks for a picture

    return paint(chart, poster)
