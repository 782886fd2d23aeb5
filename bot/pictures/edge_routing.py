"""Routes lines at right angles through the gaps between rooms. Lines may cross, but never merge."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, product

from bot.pictures.geometry import Bounds, curve, unit
from bot.pictures.viewport import Viewport

Node = tuple[int, int]
Arrival = tuple[Node, Node]  # a junction, and the heading on arrival

_HEADINGS = ((1, 0), (-1, 0), (0, 1), (0, -1))
_TURN, _CROSSING = 30, 25  # what each costs, as a length
_MAX_TRIES, _MAX_TOTAL_TRIES = 1_500, 40_000


class EdgeRouter:
    """Routes lines on tracks. A cell has five each way: three in line with its room's ports, two in the gap."""

    def __init__(self, view: Viewport) -> None:
        half, pitch = view.shape.half, view.shape.pitch
        self._pitch, self._bounds = pitch, view.bounds
        self._columns, self._rows = _tracks(half.real, pitch.real), _tracks(half.imag, pitch.imag)
        self._cells = {(round(at.real / pitch.real), round(at.imag / pitch.imag)) for at in view.centres.values()}
        self._closed: set[Node] = set()
        self._crossed: dict[Node, bool] = {}  # whether the line that is already there runs across the page
        self._tries = _MAX_TOTAL_TRIES

    def close(self, point: complex, radius: float) -> None:
        """Keep lines away from a symbol."""
        self._closed.update(near for near in self._around(point) if abs(self._point(near) - point) < radius)

    def occupy(self, start: complex, end: complex) -> None:
        """Note a level or upright line, which others may cross but not follow."""
        if start.real == end.real or start.imag == end.imag:
            (left, top), (right, bottom) = (self._nearest(corner) for corner in Bounds.around((start, end)))
            self._crossed.update(dict.fromkeys(product(range(left, right + 1), range(top, bottom + 1)), top == bottom))

    def connect(self, start: complex, leaving: complex, end: complex, entering: complex) -> list[complex] | None:
        """Return a rounded line between two ports, each with its outward heading, or None if there is no way nearby."""
        nodes = self._search(self._node_outside(start, leaving), self._node_outside(end, entering))
        if not nodes:
            return None
        corners = [nodes[0]]
        for before, node, after in zip(nodes, nodes[1:], nodes[2:], strict=False):
            if before[0] != after[0] and before[1] != after[1]:
                corners.append(node)
            else:
                self._crossed[node] = before[1] == after[1]
        corners.append(nodes[-1])
        self._closed.update(corners)
        return _rounded([start, *map(self._point, dict.fromkeys(corners)), end])

    def _search(self, start: Node, goal: Node) -> list[Node]:
        """Find a path by A*, over nodes and the heading that each is reached with."""
        if not all(self._is_open(end) and end not in self._crossed for end in (start, goal)):
            return []
        aim, order = self._point(goal), count()
        waiting: list[tuple[float, int, float, Arrival, list[Node]]] = [(0, 0, 0, (start, (0, 0)), [start])]
        seen: set[Arrival] = set()
        while waiting and len(seen) < _MAX_TRIES and self._tries > 0:
            _, _, spent, move, trail = heappop(waiting)
            if move[0] == goal:
                return trail
            if move not in seen:
                seen.add(move)
                self._tries -= 1
                for cost, onward in self._moves(*move):
                    left = aim - self._point(onward[0])
                    guess = spent + cost + 1.3 * (abs(left.real) + abs(left.imag))  # weighted A*, for speed
                    heappush(waiting, (guess, next(order), spent + cost, onward, [*trail, onward[0]]))
        return []

    def _moves(self, node: Node, arrival: Node) -> Iterator[tuple[float, Arrival]]:
        for heading in (arrival,) if node in self._crossed else _HEADINGS:
            onward = node[0] + heading[0], node[1] + heading[1]
            if self._is_open(onward) and self._crossed.get(onward) != (heading[1] == 0):
                length = abs(self._point(onward) - self._point(node))
                yield length + _TURN * (heading != arrival) + _CROSSING * (onward in self._crossed), (onward, heading)

    def _is_open(self, node: Node) -> bool:
        (x, column), (y, row) = divmod(node[0], 5), divmod(node[1], 5)
        inside_room = column < 3 and row < 3 and (x, y) in self._cells
        return not inside_room and node not in self._closed and self._bounds.holds(self._point(node))

    def _node_outside(self, port: complex, heading: complex) -> Node:
        return self._nearest(port + heading * (21 if heading.real and heading.imag else 14))

    def _nearest(self, point: complex) -> Node:
        x, y = int(point.real // self._pitch.real) * 5, int(point.imag // self._pitch.imag) * 5
        return (
            min(range(x, x + 7), key=lambda column: abs(self._point((column, y)).real - point.real)),
            min(range(y, y + 7), key=lambda row: abs(self._point((x, row)).imag - point.imag)),
        )

    def _around(self, point: complex) -> Iterator[Node]:
        x, y = self._nearest(point)
        return product((x - 1, x, x + 1), (y - 1, y, y + 1))

    def _point(self, node: Node) -> complex:
        (x, column), (y, row) = divmod(node[0], 5), divmod(node[1], 5)
        return complex(x * self._pitch.real + self._columns[column], y * self._pitch.imag + self._rows[row])


def _tracks(half: float, pitch: float) -> tuple[float, ...]:
    clearance = (pitch - 2 * half) * 0.36
    return -half / 2, 0, half / 2, half + clearance, pitch - half - clearance


def _rounded(corners: list[complex]) -> list[complex]:
    path = [corners[0]]
    for before, corner, after in zip(corners, corners[1:], corners[2:], strict=False):
        radius = min(16, abs(corner - before) / 2, abs(after - corner) / 2)
        enter, leave = (corner + unit(neighbour - corner) * radius for neighbour in (before, after))
        path += curve(enter, corner, corner, leave, pieces=4)
    return [*path, corners[-1]]
