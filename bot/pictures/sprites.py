"""A quick way to draw a card's picture: each symbol is drawn smooth once, cached, and then only pasted.

Sprites are already in the palette's colours, so the whole picture is never oversized, shrunk or quantized. The price
is that a sprite's edge is blended with the colour that is expected behind it, and not with what is really there.
"""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

from PIL import Image

from bot.pictures.canvas import Canvas, Drawing, in_palette
from bot.pictures.geometry import Bounds
from bot.pictures.png import encode

MAX_CACHED_BYTES = 8 << 20
_STRIP = 96  # pixels high. Cut into strips, a slanting line does not keep the empty corners around it
_STRIP_OVERHEAD = 1_500  # bytes, about, for two images besides their pixels


class _Strip(NamedTuple):
    left: int  # from the sprite's centre
    top: int
    pixels: Image.Image
    mask: Image.Image


_Sprite = tuple[_Strip, ...]


class SpriteCache:
    """A least-recently-used cache that is bounded by bytes, since sprites differ a hundredfold in size."""

    def __init__(self, max_bytes: int) -> None:
        self.bytes = 0
        self._max_bytes = max_bytes
        self._sprites: OrderedDict[Hashable, _Sprite] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable, make: Callable[[], _Sprite]) -> _Sprite:
        with self._lock:
            if (sprite := self._sprites.get(key)) is not None:
                self._sprites.move_to_end(key)
                return sprite
            sprite = self._sprites[key] = make()
            self.bytes += _size(sprite)
            while self.bytes > self._max_bytes:
                self.bytes -= _size(self._sprites.popitem(last=False)[1])
            return sprite


CACHE = SpriteCache(MAX_CACHED_BYTES)


class SpritePage:
    """It stands in for a `Canvas`, for a painter that only fills and stamps."""

    def __init__(self, bounds: Bounds, scale: float, colour: str, palette: bytes) -> None:
        self._origin, self._scale, self._colour, self._palette = bounds.low, scale, colour, palette
        self._image = Image.new("P", self._pixel(bounds.high), _index(colour, palette))

    def fill(self, bounds: Bounds, colour: str) -> None:
        self._image.paste(_index(colour, self._palette), (*self._pixel(bounds.low), *self._pixel(bounds.high)))

    def stamp(self, centre: complex, reach: complex, draw: Drawing, *details: Hashable, behind: str = "") -> None:
        behind, (x, y) = behind or self._colour, self._pixel(centre)
        key = (draw, details, behind, self._scale, self._palette)
        for left, top, pixels, mask in CACHE.get(key, lambda: self._sprite(reach, draw, details, behind)):
            self._image.paste(pixels, (x + left, y + top), mask)

    def png(self) -> bytes:
        return encode(self._image, self._palette)

    def _sprite(self, reach: complex, draw: Drawing, details: tuple[Hashable, ...], behind: str) -> _Sprite:
        across, down = int(reach.real * self._scale) + 2, int(reach.imag * self._scale) + 2
        corner = complex(across, down) / self._scale
        canvas = Canvas(Bounds(-corner, corner), self._scale, None, self._palette)
        draw(canvas, 0j, *details)
        drawn = canvas.image()
        blended = Image.new("RGB", drawn.size, behind)
        blended.paste(drawn, mask=drawn)
        pixels = in_palette(blended, self._palette)
        mask = drawn.getchannel("A").point([0] * 16 + [255] * 240, "1")
        strips = []
        for top in range(0, drawn.height, _STRIP):
            if used := mask.crop((0, top, drawn.width, top + _STRIP)).getbbox():
                box = used[0], used[1] + top, used[2], used[3] + top
                strips.append(_Strip(box[0] - across, box[1] - down, pixels.crop(box), mask.crop(box)))
        return tuple(strips)

    def _pixel(self, point: complex) -> tuple[int, int]:
        pixel = (point - self._origin) * self._scale
        return round(pixel.real), round(pixel.imag)


Page = Canvas | SpritePage


def _size(sprite: _Sprite) -> int:
    return _STRIP_OVERHEAD + sum(2 * strip.mask.width * strip.mask.height + _STRIP_OVERHEAD for strip in sprite)


@lru_cache(maxsize=16)
def _index(colour: str, palette: bytes) -> int:
    return in_palette(Image.new("RGB", (1, 1), colour), palette).tobytes()[0]
