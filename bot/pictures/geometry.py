"""Provides plane geometry. A point is a complex number: x is its real part, and y, which grows southward, the rest."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.engine import COMPASS, Direction

Exits = Sequence[Mapping[Direction, int]]  # a world's shape: each room's exits

STEPS = dict(zip(COMPASS, (-1j, 1 - 1j, 1 + 0j, 1 + 1j, 1j, -1 + 1j, -1 + 0j, -1 - 1j), strict=True))


class Bounds(NamedTuple):
    low: complex
    high: complex

    @staticmethod
    def around(points: Iterable[complex]) -> "Bounds":
        xs, ys = zip(*((point.real, point.imag) for point in points), strict=True)
        return Bounds(complex(min(xs), min(ys)), complex(max(xs), max(ys)))

    @property
    def size(self) -> complex:
        return self.high - self.low

    def grown(self, margin: complex) -> "Bounds":
        return Bounds(self.low - margin, self.high + margin)

    def holds(self, point: complex) -> bool:
        return self.low.real <= point.real <= self.high.real and self.low.imag <= point.imag <= self.high.imag


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1


def stretched(point: complex, by: complex) -> complex:
    return complex(point.real * by.real, point.imag * by.imag)


def nearest_on(start: complex, end: complex, point: complex) -> complex:
    """Return the point of a segment that is nearest to `point`."""
    if start == end:
        return start
    return start + (end - start) * min(1, max(0, ((point - start) / (end - start)).real))


def cross(a: complex, b: complex, c: complex, d: complex) -> bool:
    """Return whether the segments ab and cd cross. Sharing an end is not crossing."""

    def apart(start: complex, end: complex, one: complex, other: complex) -> bool:
        along = (end - start).conjugate()
        return ((one - start) * along).imag * ((other - start) * along).imag < -1e-12

    return apart(a, b, c, d) and apart(c, d, a, b)


def curve(a: complex, b: complex, c: complex, d: complex, pieces: int = 20) -> list[complex]:
    """Return points along the cubic Bézier curve from a to d."""
    shares = (piece / pieces for piece in range(pieces + 1))
    return [(1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d for t in shares]


def paced(path: Sequence[complex], pace: float) -> Iterator[complex]:
    """Yield points along a path, `pace` apart."""
    ahead = 0.0
    for start, end in pairwise(path):
        length, heading = abs(end - start), unit(end - start)
        while ahead <= length:
            yield start + heading * ahead
            ahead += pace
        ahead -= length
