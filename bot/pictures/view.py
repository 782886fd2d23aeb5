"""Which rooms a picture shows, where, and how large. Lengths are in the pixels of a picture drawn at full size."""

from cmath import rect
from collections.abc import Iterator
from itertools import product
from math import isqrt, sqrt, tau
from typing import NamedTuple

from bot.engine.chart import Chart
from bot.engine.world import Grid
from bot.pictures.geometry import Bounds, stretched, unit
from bot.pictures.knowledge import Knowledge
from bot.pictures.layout import lay_out

MOST_PIXELS = 24_000_000
LONGEST_SIDE = 16_000
MARGIN = 46 + 46j  # around the rooms, for the exits that lead off the picture
_FURNITURE = 600 + 600j  # the most that margins, heading and legend add
_LEAST_SCALE = 0.45  # any smaller, and a poster's lettering cannot be read


class Shape(NamedTuple):
    half: complex  # from a room's centre to its corner
    pitch: complex  # from one cell to the next
    window: complex  # how many cells apart two rooms may be, and still be read together on a phone

    @property
    def round(self) -> bool:
        return self.half.real == self.half.imag

    def rim(self, side: complex) -> complex:
        """From a room's centre to its edge, for a `side` such as 1j (south) or 1 - 1j (north-east)."""
        if self.round:
            return unit(side) * self.half.real
        return stretched(side, self.half - (4 + 4j if abs(side) > 1.4 else 0))  # corners are rounded

    def badge_spots(self) -> list[complex]:
        if self.round:
            return [rect(self.half.real + 9, tau * turn / 24) for turn in range(24)]
        return [stretched(complex(x, y), self.half + 4j) for y in (-1, 1) for x in (0.8, -0.8, 0.3, -0.3)]


BOX = Shape(half=66 + 41j, pitch=172 + 128j, window=4 + 6j)
DISC = Shape(half=29 + 29j, pitch=108 + 108j, window=7.6 + 8.6j)


class View:
    def __init__(self, chart: Chart, known: Knowledge, poster: bool) -> None:
        layout = lay_out(chart.world, chart.numbered)
        self.by_compass = layout.by_compass
        self.shape = BOX if layout.by_compass and not chart.numbered else DISC
        self.scale = 1.0
        places = {room: layout.places[room] for room in sorted(known.rooms)}
        if poster:
            places = self._fit_poster(places)
        else:
            places = _around(chart.here, _rolled(places, chart.here, chart.world.grid, self.shape), self.shape.window)
        self.centres = {room: stretched(place, self.shape.pitch) for room, place in places.items()}
        self.bounds = Bounds.around(self.centres.values()).grown(self.shape.half + MARGIN)
        self._by_cell: dict[complex, list[int]] = {}
        for room, centre in self.centres.items():
            self._by_cell.setdefault(self._cell(centre), []).append(room)

    def rooms_at(self, point: complex, margin: float) -> Iterator[int]:
        """The rooms that cover a point, or come within `margin` of it."""
        half, cell = self.shape.half, self._cell(point)
        for x, y in product((-1, 0, 1), repeat=2):
            for room in self._by_cell.get(cell + complex(x, y), ()):
                gap = point - self.centres[room]
                within = abs(gap.real) < half.real + margin and abs(gap.imag) < half.imag + margin
                if within and (not self.shape.round or abs(gap) < half.real + margin):
                    yield room

    def _cell(self, point: complex) -> complex:
        return complex(point.real // self.shape.pitch.real, point.imag // self.shape.pitch.imag)

    def _fit_poster(self, places: dict[int, complex]) -> dict[int, complex]:
        """Shrink a poster to the limits. Give up names, and then bearings, before the lettering gets too small."""
        for self.shape in (self.shape, DISC):
            self.scale = _scale_for(places, self.shape)
            if self.scale >= _LEAST_SCALE - 0.05 * self.shape.round:
                return places
        self.by_compass = False
        places = _folded(list(places))
        self.scale = _scale_for(places, self.shape)
        return places


def _scale_for(places: dict[int, complex], shape: Shape) -> float:
    size = stretched(Bounds.around(places.values()).size, shape.pitch) + _FURNITURE
    return min(1, sqrt(MOST_PIXELS / (size.real * size.imag)), LONGEST_SIDE / max(size.real, size.imag))


def _folded(rooms: list[int]) -> dict[int, complex]:
    """Rooms in their file's order, to and fro across a square."""
    width = isqrt(len(rooms)) + 1
    rows_and_columns = (divmod(n, width) for n in range(len(rooms)))
    return {
        room: complex(width - 1 - x if y % 2 else x, y) for room, (y, x) in zip(rooms, rows_and_columns, strict=True)
    }


def _rolled(places: dict[int, complex], here: int, grid: Grid | None, shape: Shape) -> dict[int, complex]:
    """Turn a wrapping world that is too large to show whole, so that its seam lies far from the player."""
    if not grid or not grid.wraps:
        return places
    x = grid.width // 2 - places[here].real if grid.width > shape.window.real + 1 else 0
    y = grid.height // 2 - places[here].imag if grid.height > shape.window.imag + 1 else 0
    return {room: complex((at.real + x) % grid.width, (at.imag + y) % grid.height) for room, at in places.items()}


def _around(here: int, places: dict[int, complex], window: complex) -> dict[int, complex]:
    """The places in a window that is centred on the player, except where that would waste it beyond the map."""
    low, high = Bounds.around(places.values())
    wanted = places[here] - window / 2
    corner = complex(
        max(low.real, min(wanted.real, high.real - window.real)),
        max(low.imag, min(wanted.imag, high.imag - window.imag)),
    )
    shown = Bounds(corner, corner + window).grown(1e-6 + 1e-6j)
    return {room: place for room, place in places.items() if shown.holds(place)}
