"""Lays rooms on a lattice so that exits point the way that they say.

Rooms joined by compass exits form a component. Its corridors stretch until its loops close and no rooms overlap.
Components are then placed whole, each beside the one that leads to it.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import count, product
from math import isqrt

from bot.engine import Direction
from bot.pictures.geometry import STEPS, Bounds, Exits

Cells = dict[int, complex]
Steps = list[dict[int, complex]]  # for each room, the step towards each room that a compass exit joins it to

_OFFSETS = STEPS | {Direction.UP: -1j, Direction.DOWN: 1j, Direction.IN: 1 + 0j, Direction.OUT: -1 + 0j}
_NEARBY = sorted((complex(x, y) for x, y in product(range(-5, 6), repeat=2)), key=abs)
_MAX_STEPS = 150_000  # the most steps of work for each axis of a map; past it, corridors stop stretching
_MAX_UNTANGLED = 300  # rooms in a component


def by_compass(exits: Exits, start: int, heed_directions: bool = True) -> list[complex]:
    """Return a cell of its own for every room. Without `heed_directions`, neighbours are only kept close."""
    steps: Steps = _compass_steps(exits) if heed_directions else [{} for _ in exits]
    across, down = _Axis(), _Axis()
    lattice = _Lattice(len(exits))
    leads: list[list[tuple[int, complex]]] = [[] for _ in exits]
    for room, ways in enumerate(exits):
        for direction, target in ways.items():
            leads[room].append((target, _OFFSETS[direction]))
            leads[target].append((room, -_OFFSETS[direction]))
    for island in (start, *range(len(exits))):
        waiting: deque[tuple[int, complex | None, complex]] = deque([(island, None, 0j)])
        while waiting:
            first, anchor, offset_hint = waiting.popleft()
            if first not in lattice.cells:
                component = _component(first, steps, across, down)
                lattice.place(component, _corridors(component, steps), anchor, offset_hint)
                waiting += ((to, lattice.cells[room], hint) for room in component for to, hint in leads[room])
    return [lattice.cells[room] for room in range(len(exits))]


def _compass_steps(exits: Exits) -> Steps:
    """Return the steps that compass exits imply. One that leaves east and enters from the north goes south-east."""
    found: Steps = [{} for _ in exits]
    ways = [(room, way, target) for room, each in enumerate(exits) for way, target in each.items() if way in STEPS]
    arrivals: dict[int, list[complex]] = defaultdict(list)
    for _room, way, target in ways:
        arrivals[target].append(STEPS[way])
    implied = ((*_implied(exits, room, way, arrivals[room]), room, to) for room, way, to in ways if to != room)
    for _, step, room, target in sorted(implied, key=lambda guess: guess[0]):
        if step and target not in found[room]:
            found[room][target], found[target][room] = step, -step
    return found


def _implied(exits: Exits, room: int, direction: Direction, arrivals: list[complex]) -> tuple[int, complex]:
    """Return how doubtful the step that an exit implies is, and the step. `arrivals` are the steps into its room."""
    target, step = exits[room][direction], STEPS[direction]
    backs = [way for way, to in exits[target].items() if to == room]
    if direction.opposite in backs:
        return 0, step
    if backs and backs[0] in STEPS:
        return 2, _clamped(step - STEPS[backs[0]])
    if backs or direction.opposite not in exits[target]:
        return 1, step
    # The side that faces this room leads to another, so the path bends. It is taken to go on turning as it began, as
    # one does that goes round a house.
    return 2, _clamped(step - next((it for it in arrivals if (it / step).real == 0), 0))


def _clamped(step: complex) -> complex:
    return complex(max(-1, min(1, step.real)), max(-1, min(1, step.imag)))


class _Axis:
    """Keeps positions along one axis, under rules of the form “this room is at least so far beyond that one”."""

    def __init__(self) -> None:
        self.at: dict[int, float] = {}
        self._rules: dict[int, list[tuple[int, float]]] = defaultdict(list)
        self.steps_left = _MAX_STEPS

    def pushes(self, near: int, far: int, gap: float) -> dict[int, float] | None:
        """Return the moves that a new rule would force, or None if it contradicts the others."""
        moves: dict[int, float] = {}
        waiting = deque([(far, self.at[near] + gap)])
        while waiting:
            room, least = waiting.popleft()
            if moves.get(room, self.at[room]) < least:
                self.steps_left -= 1 + len(self._rules[room])
                if room == near or self.steps_left < 0:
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


def _component(first: int, steps: Steps, across: _Axis, down: _Axis) -> Cells:
    """Return the cells of the rooms that compass exits join to `first`, relative to it. Rarely, two share a cell."""
    rooms, done = [first], set()
    across.at[first] = down.at[first] = 0
    for room in rooms:
        done.add(room)
        for target, step in steps[room].items():
            if target not in across.at:
                across.at[target], down.at[target] = across.at[room] + step.real, down.at[room] + step.imag
                rooms.append(target)
            if target not in done:
                across.align(room, target, step.real)
                down.align(room, target, step.imag)

    def cells() -> Cells:
        return {room: complex(across.at[room] - across.at[first], down.at[room] - down.at[first]) for room in rooms}

    if 2 < len(rooms) <= _MAX_UNTANGLED:
        for _ in rooms:
            across.steps_left -= len(rooms)
            down.steps_left -= len(rooms)
            is_mended = any(_separate(*clash, across, down) for clash in _clashes(cells(), steps))
            if not (is_mended or _uncross_dead_end(cells(), steps, across, down)):
                break
    return cells()


def _corridors(cells: Cells, steps: Steps) -> dict[complex, int]:
    """Return the cells that stretched exits pass through, each with a room at the end of its exit."""
    passed = {}
    for room, cell in cells.items():
        for target, step in steps[room].items():
            length = (cells.get(target, cell) - cell) / step
            if room < target and length.imag == 0 and length.real < len(_NEARBY):
                passed.update({cell + step * along: room for along in range(1, int(length.real))})
    return passed


def _clashes(cells: Cells, steps: Steps) -> Iterator[tuple[int, int]]:
    """Yield the pairs of rooms of which one stands on the other, or in its corridor."""
    holders = _corridors(cells, steps)
    for room, cell in cells.items():
        if holders.setdefault(cell, room) != room:
            yield holders[cell], room


def _separate(one: int, other: int, across: _Axis, down: _Axis) -> bool:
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


def _uncross_dead_end(cells: Cells, steps: Steps, across: _Axis, down: _Axis) -> bool:
    """Move a dead end to its neighbour's side of a corridor that its own crosses, and return whether one moved."""
    for room in (room for room in cells if len(steps[room]) == 1):
        [(neighbour, step)] = steps[room].items()
        length = (cells[neighbour] - cells[room]) / step
        if abs(step) != 1 or length.imag or length.real < 2:
            continue
        others = _corridors({it: cell for it, cell in cells.items() if it not in (room, neighbour)}, steps)
        axis = across if step.real else down
        for crossed in (others.get(cells[room] + step * along) for along in range(1, int(length.real))):
            near, far = (crossed, room) if step.real + step.imag > 0 else (room, crossed)
            if near is not None and far is not None and axis.pushes(near, far, 1):
                axis.require(near, far, 1)
                return True
    return False


class _Lattice:
    """Tracks which cells are taken, as components are placed."""

    def __init__(self, rooms: int) -> None:
        self.cells: Cells = {}
        self._taken: set[complex] = set()
        self._spare_cells = self._cells_below(isqrt(rooms) + 1)

    def place(
        self, component: Cells, corridors: dict[complex, int], anchor: complex | None, offset_hint: complex
    ) -> None:
        """Place a component with its first room near `anchor`, on the side that `offset_hint` points to."""
        footprint = {*component.values(), *corridors}
        origin = self._free_origin(footprint, anchor, offset_hint) if self.cells else 0j
        self._taken.update(origin + cell for cell in footprint)
        occupied: set[complex] = set()
        for room, cell in component.items():
            self.cells[room] = self._free_origin({0j}, origin + cell, 0j) if cell in occupied else origin + cell
            self._taken.add(self.cells[room])
            occupied.add(cell)

    def _free_origin(self, footprint: set[complex], anchor: complex | None, offset_hint: complex) -> complex:
        def fits(origin: complex) -> bool:
            return origin not in self._taken and self._taken.isdisjoint(origin + cell for cell in footprint)

        if anchor is not None:
            for offset in _OFFSETS_TOWARD[offset_hint]:
                if fits(anchor + offset):
                    return anchor + offset
        corner = Bounds.around(footprint).low
        return next(cell - corner for cell in self._spare_cells if fits(cell - corner))

    def _cells_below(self, least_width: int) -> Iterator[complex]:
        """Yield rows of cells below the map, for components that have no place beside a neighbour."""
        low, high = Bounds.around(self._taken)
        width = max(least_width, int(high.real - low.real))
        yield from (complex(low.real + x, high.imag + y) for y in count(1) for x in range(width))


def _offsets_toward(offset_hint: complex) -> list[complex]:
    return sorted(_NEARBY, key=lambda offset: abs(offset - 0.8 * offset_hint))


_OFFSETS_TOWARD = {offset_hint: _offsets_toward(offset_hint) for offset_hint in (0j, *STEPS.values())}
