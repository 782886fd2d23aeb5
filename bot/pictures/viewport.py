"""Decides which rooms a picture shows, where, and how large. Lengths are in pixels of a picture at full size."""

from cmath import rect
from collections.abc import Iterator
from functools import cached_property
from math import isqrt, sqrt, tau
from typing import NamedTuple

from bot.engine import Chart, Grid
from bot.pictures.geometry import Bounds, stretched, unit
from bot.pictures.layout import Layout
from bot.pictures.visibility import Visibility

MAX_PIXELS = 24_000_000
_CARD_PIXELS = 450_000  # about twice a card's width on a phone, squared
LONGEST_SIDE = 16_000
_MARGIN = 46 + 46j  # around the rooms, for the exits that lead off the picture
_FRAME = 600 + 600j  # the most that margins, heading and legend add
_EXTRA_WINDOW = 2 + 2j  # cells: a map that is all revealed is worth smaller print, if it then fits
_MAX_MARGIN = 12 + 12j  # the largest margin that `rooms_at` is asked about
_MAX_LINE = 12  # cells
_MAX_DETAILED = 1_500
_CARD_SCALES = (13 / 16, 11 / 16, 10 / 16, 9 / 16, 8 / 16)  # few, since each has its own sprites
_POSTER_SCALE = 0.62
_MIN_SCALE = 0.4  # any smaller, and a poster's text cannot be read


class Shape(NamedTuple):
    half: complex  # from a room's centre to its corner
    pitch: complex  # from one cell to the next
    window: complex  # how many cells apart two rooms may be, and still be read together on a phone

    @property
    def round(self) -> bool:
        return self.half.real == self.half.imag

    def rim(self, side: complex) -> complex:
        """Return the offset from a room's centre to its edge, for a `side` such as 1j, which is south."""
        if self.round:
            return unit(side) * self.half.real
        return stretched(side, self.half - (4 + 4j if abs(side) > 1.4 else 0))  # corners are rounded

    def mark_spots(self) -> list[complex]:
        if self.round:
            return [rect(self.half.real + 12, tau * turn / 24) for turn in range(24)]
        return [stretched(complex(x, y), self.half + 4j) for y in (-1, 1) for x in (0.8, -0.8, 0.3, -0.3)]


BOX = Shape(half=66 + 41j, pitch=172 + 128j, window=4 + 6j)
DISC = Shape(half=31 + 31j, pitch=112 + 112j, window=7.6 + 8j)


class Viewport:
    def __init__(self, chart: Chart, known: Visibility, layout: Layout, poster: bool) -> None:
        self.by_compass, self.in_file_order = layout.by_compass, False
        self.shape = BOX if layout.by_compass and not chart.numbered else DISC
        places = {room: layout.places[room] for room in sorted(known.rooms)}
        if poster:
            places = self._fit_poster(places)
        elif not (
            chart.whole and Bounds(0j, self.shape.window + _EXTRA_WINDOW).holds(Bounds.around(places.values()).size)
        ):
            places = _around(
                chart.here, _recentred(places, chart.here, chart.world.grid, self.shape), self.shape.window
            )
        self.longest_line = min(layout.longest_line, _MAX_LINE) * self.shape.pitch.real
        self.centres = {room: stretched(place, self.shape.pitch) for room, place in places.items()}
        self.bounds = Bounds.around(self.centres.values()).grown(self.shape.half + _MARGIN + 12 * self.shape.round)
        self.simplified = len(places) > _MAX_DETAILED  # too many rooms for initials, tags and winding lines
        self._poster = poster
        self._key = (self.by_compass, self.shape, self.longest_line, tuple(self.centres.items()), poster)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Viewport) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @cached_property
    def _by_cell(self) -> dict[complex, list[int]]:
        by_cell: dict[complex, list[int]] = {}
        reach = self.shape.half + _MAX_MARGIN
        for room, centre in self.centres.items():
            for cell in {
                self._cell(centre + stretched(reach, corner)) for corner in (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j)
            }:
                by_cell.setdefault(cell, []).append(room)
        return by_cell

    def scale_for(self, size: complex) -> float:
        """Return how far a whole picture of this size must shrink to keep within its limits."""
        card = _scale_for(size, _CARD_PIXELS)
        if self._poster:
            return min(max(card, _POSTER_SCALE), _scale_for(size, MAX_PIXELS))
        return next((step for step in _CARD_SCALES if step <= card), card)

    def rooms_at(self, point: complex, margin: float) -> Iterator[int]:
        """Yield the rooms that cover a point, or come within `margin` of it."""
        half = self.shape.half + complex(margin, margin)
        for room in self._by_cell.get(self._cell(point), ()):
            gap = point - self.centres[room]
            if abs(gap) < half.real if self.shape.round else abs(gap.real) < half.real and abs(gap.imag) < half.imag:
                yield room

    def _cell(self, point: complex) -> complex:
        return complex(round(point.real / self.shape.pitch.real), round(point.imag / self.shape.pitch.imag))

    def _fit_poster(self, places: dict[int, complex]) -> dict[int, complex]:
        """Shrink a poster to the limits. Give up names, and then directions, before the text gets too small."""
        for shape in (self.shape, DISC):
            self.shape = shape
            size = stretched(Bounds.around(places.values()).size, shape.pitch) + _FRAME
            if _scale_for(size, MAX_PIXELS) >= _MIN_SCALE:
                return places
        self.by_compass, self.in_file_order = False, True
        return _in_file_order(list(places))


def _scale_for(size: complex, pixels: int) -> float:
    return min(1, sqrt(pixels / (size.real * size.imag)), LONGEST_SIDE / max(size.real, size.imag))


def _in_file_order(rooms: list[int]) -> dict[int, complex]:
    """Place rooms in their file's order, to and fro across a square."""
    width = isqrt(len(rooms)) + 1
    rows_and_columns = (divmod(n, width) for n in range(len(rooms)))
    return {
        room: complex(width - 1 - x if y % 2 else x, y) for room, (y, x) in zip(rooms, rows_and_columns, strict=True)
    }


def _recentred(places: dict[int, complex], here: int, grid: Grid | None, shape: Shape) -> dict[int, complex]:
    """Turn a wrapping world that is too large to show whole, so that its seam lies far from the player."""
    if not grid or not grid.wraps:
        return places
    x = grid.width // 2 - places[here].real if grid.width > shape.window.real + 1 else 0
    y = grid.height // 2 - places[here].imag if grid.height > shape.window.imag + 1 else 0
    return {room: complex((at.real + x) % grid.width, (at.imag + y) % grid.height) for room, at in places.items()}


def _around(here: int, places: dict[int, complex], window: complex) -> dict[int, complex]:
    """Return the places in a window that is centred on the player, or shifted so that it stays on the map."""
    low, high = Bounds.around(places.values())
    wanted = places[here] - window / 2
    corner = complex(
        max(low.real, min(wanted.real, high.real - window.real)),
        max(low.imag, min(wanted.imag, high.imag - window.imag)),
    )
    shown = Bounds(corner, corner + window).grown(1e-6 + 1e-6j)
    return {room: place for room, place in places.items() if shown.holds(place)}
