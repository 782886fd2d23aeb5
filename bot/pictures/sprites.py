"""Draws a card's picture quickly: each symbol is drawn smooth once, cached, and from then on only pasted.

A player with the map open gets a picture on every turn, and drawing each afresh takes about ten times as long. Sprites
are already in the palette's colours, so the whole picture is never oversized, shrunk or quantized. The price is that a
sprite's edge is blended with the colour that is expected behind it, and not with what is really there.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cachedmethod
from PIL import Image

from bot.pictures.canvas import Canvas, Drawing, as_png, in_palette
from bot.pictures.geometry import Bounds

MAX_CACHED_BYTES = 8 << 20
_STRIP = 96  # pixels high. Cut into strips, a slanting line does not keep the empty corners around it
_STRIP_OVERHEAD = 1_500  # bytes, about, for two images besides their pixels


class _Strip(NamedTuple):
    left: int  # from the sprite's centre
    top: int
    pixels: Image.Image
    mask: Image.Image


_Sprite = tuple[_Strip, ...]


def _size(sprite: _Sprite) -> int:
    return _STRIP_OVERHEAD + sum(2 * strip.mask.width * strip.mask.height + _STRIP_OVERHEAD for strip in sprite)


# Bounded by bytes, since sprites differ a hundredfold in size.
CACHE: LRUCache[Hashable, _Sprite] = LRUCache(MAX_CACHED_BYTES, _size)
_CACHE_LOCK = Lock()


class SpritePage:
    """Stands in for a `Canvas`, for a painter that only fills and stamps."""

    def __init__(self, bounds: Bounds, scale: float, colour: str, palette: bytes) -> None:
        self._bounds, self._scale, self._colour, self._palette = bounds, scale, colour, palette
        self._image = Image.new("P", self._pixel(bounds.high), _index(colour, palette))

    def fill(self, bounds: Bounds, colour: str) -> None:
        self._image.paste(_index(colour, self._palette), (*self._pixel(bounds.low), *self._pixel(bounds.high)))

    def stamp(self, centre: complex, reach: complex, draw: Drawing, *details: Hashable, behind: str = "") -> None:
        behind = behind or self._colour
        key = (draw, details, behind, self._scale, self._palette)
        self._paste(self._pixel(centre), key, lambda: self._sprite(reach, draw, details, behind))

    def layer(self, key: Hashable, draw: "Callable[[SpritePage], None]") -> None:
        """Paste all that `draw` stamps as one cached sprite. `key` must differ whenever the drawing would."""

        def merged() -> _Sprite:
            blank = SpritePage(self._bounds, self._scale, self._colour, self._palette)
            draw(blank)
            background = _index(self._colour, self._palette)
            return _strips(blank._image, blank._image.point([255 * (it != background) for it in range(256)], "1"), 0, 0)

        self._paste((0, 0), (key, self._bounds.low, self._scale, self._palette), merged)

    def png(self) -> bytes:
        self._image.putpalette(self._palette)
        return as_png(self._image)

    def _paste(self, at: tuple[int, int], key: Hashable, make: Callable[[], _Sprite]) -> None:
        for left, top, pixels, mask in self._cached(key, make):
            self._image.paste(pixels, (at[0] + left, at[1] + top), mask)

    @cachedmethod(lambda self: CACHE, key=lambda self, key, make: key, lock=lambda self: _CACHE_LOCK)
    def _cached(self, key: Hashable, make: Callable[[], _Sprite]) -> _Sprite:
        return make()

    def _sprite(self, reach: complex, draw: Drawing, details: tuple[Hashable, ...], behind: str) -> _Sprite:
        across, down = int(reach.real * self._scale) + 2, int(reach.imag * self._scale) + 2
        corner = complex(across, down) / self._scale
        canvas = Canvas(Bounds(-corner, corner), self._scale, None, self._palette)
        draw(canvas, 0j, *details)
        drawn = canvas.image()
        blended = Image.new("RGB", drawn.size, behind)
        blended.paste(drawn, mask=drawn)
        mask = drawn.getchannel("A").point([0] * 16 + [255] * 240, "1")
        return _strips(in_palette(blended, self._palette), mask, -across, -down)

    def _pixel(self, point: complex) -> tuple[int, int]:
        pixel = (point - self._bounds.low) * self._scale
        return round(pixel.real), round(pixel.imag)


Page = Canvas | SpritePage


def _strips(pixels: Image.Image, mask: Image.Image, left: int, top: int) -> _Sprite:
    strips = []
    for y in range(0, mask.height, _STRIP):
        if used := mask.crop((0, y, mask.width, y + _STRIP)).getbbox():
            box = used[0], used[1] + y, used[2], used[3] + y
            strips.append(_Strip(left + box[0], top + box[1], pixels.crop(box), mask.crop(box)))
    return tuple(strips)


@lru_cache(maxsize=16)
def _index(colour: str, palette: bytes) -> int:
    return in_palette(Image.new("RGB", (1, 1), colour), palette).tobytes()[0]
