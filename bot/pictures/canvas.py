"""Draws smooth shapes and text on a Pillow image, in the picture's own coordinates."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from io import BytesIO

from PIL import Image, ImageColor, ImageDraw

from bot.pictures.fonts import text_mask
from bot.pictures.geometry import Bounds, paced, unit

_MAX_SMOOTHED = 5_000_000  # pixels

Drawing = Callable[..., object]  # called with a canvas, a centre and its own details


def blends(pairs: Iterable[tuple[str, str]], steps: int) -> bytes:
    """Return a palette with each pair of colours that meet, and the shades that smooth the edge between them."""
    return bytes(
        round(one + (other - one) * step / (steps - 1))
        for first, last in pairs
        for step in range(steps)
        for one, other in zip(ImageColor.getrgb(first), ImageColor.getrgb(last), strict=True)
    )


def in_palette(image: Image.Image, palette: bytes) -> Image.Image:
    """Return an image in a palette's colours. One byte a pixel is far quicker to compress than three."""
    swatch = Image.new("P", (1, 1))
    swatch.putpalette(palette)
    return image.quantize(palette=swatch, dither=Image.Dither.NONE)


def as_png(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG", compress_level=1)  # higher levels take several times as long
    return file.getvalue()


class Canvas:
    def __init__(self, bounds: Bounds, scale: float, colour: str | None, palette: bytes) -> None:
        """Start a blank canvas, which is transparent if it has no `colour`."""
        width, height = round(bounds.size.real * scale), round(bounds.size.imag * scale)
        # Pillow does not smooth edges, so draw at twice the size and then shrink.
        self._oversize = 2 if width * height <= _MAX_SMOOTHED else 1
        self._origin, self._scale = bounds.low, scale * self._oversize
        self._image = Image.new(
            "RGB" if colour else "RGBA", (width * self._oversize, height * self._oversize), colour or 0
        )
        self._palette = palette
        self._pen = ImageDraw.Draw(self._image)

    def fill(self, bounds: Bounds, colour: str) -> None:
        self._pen.rectangle((*self._pixel(bounds.low), *self._pixel(bounds.high)), colour)

    def stamp(self, centre: complex, reach: complex, draw: Drawing, *details: Hashable, behind: str = "") -> None:
        """Draw something that looks the same wherever it is, and lies within `reach` of its centre.

        `reach` and the colour `behind` it matter only to a `SpritePage`, which caches the result.
        """
        draw(self, centre, *details)

    def line(self, path: Sequence[complex], colour: str, width: float) -> None:
        if len(path) == 2 and (span := path[1] - path[0]).real and span.imag:  # Pillow draws some slopes too thin
            side = unit(span) * 1j * (width - 1 / self._scale) / 2
            self.polygon((path[0] + side, path[1] + side, path[1] - side, path[0] - side), colour)
            return
        self._pen.line([self._pixel(point) for point in path], colour, self._length(width))
        if len(path) > 2 and self._oversize > 1:
            for joint in path:
                self.disc(joint, width / 2 - 0.5, colour)

    def dashes(self, path: Sequence[complex], colour: str, width: float, dash: float) -> None:
        points = [*paced(path, dash), path[-1]]
        for start, end in zip(points[::2], points[1::2], strict=False):
            self.line((start, end), colour, width)

    def arrowhead(self, tip: complex, heading: complex, colour: str, size: float) -> None:
        along = unit(heading) * size
        self.polygon([tip, tip - along * (1 + 0.55j), tip - along * 0.8, tip - along * (1 - 0.55j)], colour)

    def polygon(self, corners: Sequence[complex], colour: str) -> None:
        self._pen.polygon([self._pixel(corner) for corner in corners], colour)

    def disc(self, centre: complex, radius: float, colour: str) -> None:
        self._pen.ellipse(self._box(centre, complex(radius, radius)), colour)

    def rounded_box(self, centre: complex, half: complex, radius: float, colour: str) -> None:
        """Draw a rectangle with rounded corners."""
        if half.real == half.imag <= radius:
            self.disc(centre, half.real, colour)
        else:
            # On whole pixels of the final picture, so that straight sides are sharp.
            left, top, right, bottom = (
                round(side / self._oversize) * self._oversize for side in self._box(centre, half)
            )
            self._pen.rounded_rectangle(
                (left, top, right - 1, bottom - 1), max(0, int(radius * self._scale) - 1), colour
            )

    def text(self, centre: complex, text: str, size: float, colour: str) -> None:
        mask, (x, y) = text_mask(text, self._length(size)), self._pixel(centre)
        self._pen.bitmap((x - mask.width // 2, y - mask.height // 2), mask, colour)

    def image(self) -> Image.Image:
        return self._image.reduce(self._oversize) if self._oversize > 1 else self._image

    def png(self) -> bytes:
        return as_png(in_palette(self.image(), self._palette))

    def _pixel(self, point: complex) -> tuple[int, int]:
        pixel = (point - self._origin) * self._scale
        return round(pixel.real), round(pixel.imag)

    def _box(self, centre: complex, half: complex) -> tuple[int, int, int, int]:
        return *self._pixel(centre - half), *self._pixel(centre + half)

    def _length(self, length: float) -> int:
        return max(1, round(length * self._scale))
