"""Lay rooms on a lattice so that exits point the way that they say.

Rooms joined by compass exits form a district. A district's corridors stretch until its loops close and its
rooms stand clear of one another. Districts are then set down whole, each beside the one that leads to it.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import count, product
from math import isqrt

from bot.engine.direction import Direction
from bot.pictures.geometry import STEPS, Bounds, Exits

Cells = dict[int, complex]
Bearings = list[dict[int, complex]]  # for each room, the step towards each room that a compass exit joins it to

_LEANINGS = STEPS | {Direction.UP: -1j, Direction.DOWN: 1j, Direction.IN: 1 + 0j, Direction.OUT: -1 + 0j}
_NEARBY = sorted((complex(x, y) for x, y in product(range(-5, 6), repeat=2)), key=abs)
_EFFORT = 150_000  # the most steps of work for each axis of a map; past it, corridors stop stretching
_MOST_UNTANGLED = 300  # rooms in a district


def by_compass(exits: Exits, start: int, heed_directions: bool = True) -> list[complex]:
    """A cell of its own for every room. Without `heed_directions`, neighbours are only kept close."""
    bearings: Bearings = _bearings(exits) if heed_directions else [{} for _ in exits]
    across, down = _Axis(), _Axis()
    ground = _Ground(len(exits))
    leads: list[list[tuple[int, complex]]] = [[] for _ in exits]
    for room, ways in enumerate(exits):
        for direction, target in ways.items():
            leads[room].append((target, _LEANINGS[direction]))
            leads[target].append((room, -_LEANINGS[direction]))
    for island in (start, *range(len(exits))):
        waiting: deque[tuple[int, complex | None, complex]] = deque([(island, None, 0j)])
        while waiting:
            first, door, leaning = waiting.popleft()
            if first not in ground.cells:
                district = _district(first, bearings, across, down)
                ground.settle(district, _corridors(district, bearings), door, leaning)
                waiting += ((to, ground.cells[room], lean) for room in district for to, lean in leads[room])
    return [ground.cells[room] for room in range(len(exits))]


def _bearings(exits: Exits) -> Bearings:
    """The steps that compass exits imply. A bent one, out by the east and in by the north, goes south-east."""
    found: Bearings = [{} for _ in exits]
    implied = (
        (*_implied(direction, [way for way, to in exits[target].items() if to == room]), room, target)
        for room, ways in enumerate(exits)
        for direction, target in ways.items()
        if direction in STEPS and target != room
    )
    for _, step, room, target in sorted(implied, key=lambda guess: guess[0]):
        if step and target not in found[room]:
            found[room][target], found[target][room] = step, -step
    return found


def _implied(direction: Direction, backs: list[Direction]) -> tuple[int, complex]:
    """How doubtful the step that an exit implies is, and the step."""
    if direction.opposite in backs:
        return 0, STEPS[direction]
    if not backs or backs[0] not in STEPS:
        return 1, STEPS[direction]
    bent = STEPS[direction] - STEPS[backs[0]]
    return 2, complex(max(-1, min(1, bent.real)), max(-1, min(1, bent.imag)))


class _Axis:
    """Positions along one axis, under rules of the form: this room is at least so far beyond that one."""

    def __init__(self) -> None:
        self.at: dict[int, float] = {}
        self._rules: dict[int, list[tuple[int, float]]] = defaultdict(list)
        self.effort = _EFFORT

    def pushes(self, near: int, far: int, gap: float) -> dict[int, float] | None:
        """The moves that a new rule would force, or None if it contradicts the others."""
        moves: dict[int, float] = {}
        waiting = deque([(far, self.at[near] + gap)])
        while waiting:
            room, least = waiting.popleft()
            if moves.get(room, self.at[room]) < least:
                self.effort -= 1 + len(self._rules[room])
                if room == near or self.effort < 0:
                    return None
                moves[room] = least
                waiting += ((other, least + apart) for other, apart in self._rules[room])
        return moves

    def require(self, near: int, far: int, gap: float) -> None:
        if (moves := self.pushes(near, far, gap)) is not None:
            self.at.update(moves)
            self._rules[near].append((far, gap))

    def align(self, room: int, target: int, step: float) -> None:
        if step >= 0:
            self.require(room, target, step)
        if step <= 0:
            self.require(target, room, -step)


def _district(first: int, bearings: Bearings, across: _Axis, down: _Axis) -> Cells:
    """The cells of the rooms that compass exits join to `first`, relative to it. Rarely, two share a cell."""
    rooms, done = [first], set()
    across.at[first] = down.at[first] = 0
    for room in rooms:
        done.add(room)
        for target, step in bearings[room].items():
            if target not in across.at:
                across.at[target], down.at[target] = across.at[room] + step.real, down.at[room] + step.imag
                rooms.append(target)
            if target not in done:
                across.align(room, target, step.real)
                down.align(room, target, step.imag)

    def cells() -> Cells:
        return {room: complex(across.at[room] - across.at[first], down.at[room] - down.at[first]) for room in rooms}

    if 2 < len(rooms) <= _MOST_UNTANGLED:
        for _ in rooms:
            across.effort -= len(rooms)
            down.effort -= len(rooms)
            if not any(_part(*clash, across, down) for clash in _clashes(cells(), bearings)):
                break
    return cells()


def _corridors(cells: Cells, bearings: Bearings) -> dict[complex, int]:
    """The cells that stretched exits pass through, each with a room at the end of its exit."""
    passed = {}
    for room, cell in cells.items():
        for target, step in bearings[room].items():
            length = (cells[target] - cell) / step
            if room < target and length.imag == 0 and length.real < len(_NEARBY):
                passed.update({cell + step * along: room for along in range(1, int(length.real))})
    return passed


def _clashes(cells: Cells, bearings: Bearings) -> Iterator[tuple[int, int]]:
    """Pairs of rooms of which one stands on the other, or in its corridor."""
    holders = _corridors(cells, bearings)
    for room, cell in cells.items():
        if holders.setdefault(cell, room) != room:
            yield holders[cell], room


def _part(one: int, other: int, across: _Axis, down: _Axis) -> bool:
    """Separate two rooms that are level with each other, in the way that disturbs the fewest."""
    ways = [
        (len(moves), axis, near, far)
        for axis in (down, across)
        if axis.at[one] == axis.at[other]
        for near, far in ((one, other), (other, one))
        if (moves := axis.pushes(near, far, 1)) is not None
    ]
    if ways:
        _, axis, near, far = min(ways, key=lambda way: way[0])
        axis.require(near, far, 1)
    return bool(ways)


class _Ground:
    """The lattice, as it fills with districts."""

    def __init__(self, rooms: int) -> None:
        self.cells: Cells = {}
        self._taken: set[complex] = set()
        self._shelves = self._shelf_cells(isqrt(rooms) + 1)

    def settle(self, district: Cells, corridors: dict[complex, int], door: complex | None, leaning: complex) -> None:
        """Set a district down with its first room near `door`, on the side that it leans to."""
        footprint = {*district.values(), *corridors}
        origin = self._room_for(footprint, door, leaning) if self.cells else 0j
        self._taken.update(origin + cell for cell in footprint)
        housed: set[complex] = set()
        for room, cell in district.items():
            self.cells[room] = self._room_for({0j}, origin + cell, 0j) if cell in housed else origin + cell
            self._taken.add(self.cells[room])
            housed.add(cell)

    def _room_for(self, footprint: set[complex], door: complex | None, leaning: complex) -> complex:
        def fits(origin: complex) -> bool:
            return origin not in self._taken and self._taken.isdisjoint(origin + cell for cell in footprint)

        if door is not None:
            for offset in _LEANING_TO[leaning]:
                if fits(door + offset):
                    return door + offset
        corner = Bounds.around(footprint).low
        return next(cell - corner for cell in self._shelves if fits(cell - corner))

    def _shelf_cells(self, least_width: int) -> Iterator[complex]:
        """Rows of cells below the map, for what has no place beside a neighbour."""
        low, high = Bounds.around(self._taken)
        width = max(least_width, int(high.real - low.real))
        yield from (complex(low.real + x, high.imag + y) for y in count(1) for x in range(width))


def _leaning_to(leaning: complex) -> list[complex]:
    return sorted(_NEARBY, key=lambda offset: abs(offset - 0.8 * leaning))


_LEANING_TO = {leaning: _leaning_to(leaning) for leaning in (0j, *STEPS.values())}
