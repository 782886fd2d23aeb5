"""Find a way for a line through the gaps between rooms, as on a circuit board: lines may cross, but never merge."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, product

from bot.pictures.geometry import Bounds, curve, unit
from bot.pictures.view import View

Junction = tuple[int, int]
Move = tuple[Junction, Junction]  # a junction, and the heading on arrival

_HEADINGS = ((1, 0), (-1, 0), (0, 1), (0, -1))
_TURN, _CROSSING = 30, 25  # what each costs, as a length
_MOST_TRIES, _MOST_TRIES_IN_ALL = 1_500, 40_000


class Streets:
    """Each cell has five tracks each way: three in line with its room's doors, and two in the gap after it."""

    def __init__(self, view: View) -> None:
        half, pitch = view.shape.half, view.shape.pitch
        self._pitch, self._bounds = pitch, view.bounds
        self._columns, self._rows = _tracks(half.real, pitch.real), _tracks(half.imag, pitch.imag)
        self._cells = {(round(at.real / pitch.real), round(at.imag / pitch.imag)) for at in view.centres.values()}
        self._closed: set[Junction] = set()
        self._crossed: dict[Junction, bool] = {}  # whether the line that is already there runs across the page
        self._tries = _MOST_TRIES_IN_ALL

    def close(self, point: complex, radius: float) -> None:
        """Keep lines away from a sign."""
        self._closed.update(near for near in self._around(point) if abs(self._point(near) - point) < radius)

    def occupy(self, start: complex, end: complex) -> None:
        """Note a level or upright line, which others may cross but not follow."""
        if start.real == end.real or start.imag == end.imag:
            (left, top), (right, bottom) = (self._nearest(corner) for corner in Bounds.around((start, end)))
            self._crossed.update(dict.fromkeys(product(range(left, right + 1), range(top, bottom + 1)), top == bottom))

    def connect(self, start: complex, leaving: complex, end: complex, entering: complex) -> list[complex] | None:
        """A rounded line between two doors, each with its outward heading. None if there is no way nearby."""
        junctions = self._search(self._doorstep(start, leaving), self._doorstep(end, entering))
        if not junctions:
            return None
        corners = [junctions[0]]
        for before, junction, after in zip(junctions, junctions[1:], junctions[2:], strict=False):
            if before[0] != after[0] and before[1] != after[1]:
                corners.append(junction)
            else:
                self._crossed[junction] = before[1] == after[1]
        corners.append(junctions[-1])
        self._closed.update(corners)
        return _rounded([start, *map(self._point, dict.fromkeys(corners)), end])

    def _search(self, start: Junction, goal: Junction) -> list[Junction]:
        """A*, over junctions and the heading that each is reached with."""
        if not all(self._is_open(end) and end not in self._crossed for end in (start, goal)):
            return []
        aim, order = self._point(goal), count()
        waiting: list[tuple[float, int, float, Move, list[Junction]]] = [(0, 0, 0, (start, (0, 0)), [start])]
        seen: set[Move] = set()
        while waiting and len(seen) < _MOST_TRIES and self._tries > 0:
            _, _, spent, move, trail = heappop(waiting)
            if move[0] == goal:
                return trail
            if move not in seen:
                seen.add(move)
                self._tries -= 1
                for cost, onward in self._moves(*move):
                    left = aim - self._point(onward[0])
                    guess = spent + cost + 1.3 * (abs(left.real) + abs(left.imag))  # hasty, for speed
                    heappush(waiting, (guess, next(order), spent + cost, onward, [*trail, onward[0]]))
        return []

    def _moves(self, junction: Junction, arrival: Junction) -> Iterator[tuple[float, Move]]:
        for heading in (arrival,) if junction in self._crossed else _HEADINGS:
            onward = junction[0] + heading[0], junction[1] + heading[1]
            if self._is_open(onward) and self._crossed.get(onward) != (heading[1] == 0):
                length = abs(self._point(onward) - self._point(junction))
                yield length + _TURN * (heading != arrival) + _CROSSING * (onward in self._crossed), (onward, heading)

    def _is_open(self, junction: Junction) -> bool:
        (x, column), (y, row) = divmod(junction[0], 5), divmod(junction[1], 5)
        indoors = column < 3 and row < 3 and (x, y) in self._cells
        return not indoors and junction not in self._closed and self._bounds.holds(self._point(junction))

    def _doorstep(self, door: complex, heading: complex) -> Junction:
        return self._nearest(door + heading * (21 if heading.real and heading.imag else 14))

    def _nearest(self, point: complex) -> Junction:
        x, y = int(point.real // self._pitch.real) * 5, int(point.imag // self._pitch.imag) * 5
        return (
            min(range(x, x + 7), key=lambda column: abs(self._point((column, y)).real - point.real)),
            min(range(y, y + 7), key=lambda row: abs(self._point((x, row)).imag - point.imag)),
        )

    def _around(self, point: complex) -> Iterator[Junction]:
        x, y = self._nearest(point)
        return product((x - 1, x, x + 1), (y - 1, y, y + 1))

    def _point(self, junction: Junction) -> complex:
        (x, column), (y, row) = divmod(junction[0], 5), divmod(junction[1], 5)
        return complex(x * self._pitch.real + self._columns[column], y * self._pitch.imag + self._rows[row])


def _tracks(half: float, pitch: float) -> tuple[float, ...]:
    kerb = (pitch - 2 * half) * 0.36
    return -half / 2, 0, half / 2, half + kerb, pitch - half - kerb


def _rounded(corners: list[complex]) -> list[complex]:
    path = [corners[0]]
    for before, corner, after in zip(corners, corners[1:], corners[2:], strict=False):
        radius = min(16, abs(corner - before) / 2, abs(after - corner) / 2)
        enter, leave = (corner + unit(neighbour - corner) * radius for neighbour in (before, after))
        path += curve(enter, corner, corner, leave, pieces=4)
    return [*path, corners[-1]]
