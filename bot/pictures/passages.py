"""The lines that stand for exits.

An exit and its way back share one line, which leaves each room on the side that its exit names. Where no line can
be drawn, an exit is a stub that ends in a tag.
"""

from collections.abc import Iterator
from enum import Enum
from itertools import count, product
from string import ascii_lowercase
from typing import NamedTuple

from bot.engine.chart import Chart
from bot.engine.direction import Direction
from bot.pictures.geometry import STEPS, curve, paced, unit
from bot.pictures.knowledge import Knowledge
from bot.pictures.view import View

_SPARE_SIDES = {Direction.UP: 0.5 - 1j, Direction.DOWN: -0.5 + 1j, Direction.IN: 0.5 + 1j, Direction.OUT: -0.5 - 1j}
_LONGEST_CURVE = 5  # cells
_STUB = 21


class Ending(Enum):
    """Why a stub stops short. The value is how the legend says it."""

    UNEXPLORED = "unexplored"
    BEYOND = "the map goes on"
    WRAPS = "wraps round"
    JUMP = "joins its twin"
    NUMBER = "leads to that number"


class Door(NamedTuple):
    room: int
    direction: Direction | None  # None at the far end of a one-way exit
    point: complex
    heading: complex


class Passage(NamedTuple):
    doors: tuple[Door, ...]  # two, or one for a stub
    path: list[complex]
    ending: Ending | None = None
    tag: str = ""
    one_way: bool = False  # a stub that only leads out


def passages(chart: Chart, known: Knowledge, view: View) -> list[Passage]:
    return list(_Surveyor(chart, known, view).survey())


class _Surveyor:
    def __init__(self, chart: Chart, known: Knowledge, view: View) -> None:
        self._world, self._known, self._view = chart.world, known, view
        self._exits = {room: known.exits(room) for room in view.centres}
        self._sides_used = {
            room: {STEPS.get(way, _SPARE_SIDES.get(way)) for way in ways} for room, ways in self._exits.items()
        }
        self._lines_between: dict[frozenset[int], int] = {}
        self._twins = ("".join(name) for size in count(1) for name in product(ascii_lowercase, repeat=size))

    def survey(self) -> Iterator[Passage]:
        for room, direction, target, back in self._pairs():
            if target is None:
                yield self._stub(self._door(room, direction, None), Ending.UNEXPLORED)
            elif self._wraps(room, direction, target):
                yield self._stub(self._door(room, direction, None), Ending.WRAPS)
            elif target not in self._view.centres:
                yield self._leaving(room, direction, target)
            else:
                yield from self._join(room, direction, target, back)

    def _pairs(self) -> Iterator[tuple[int, Direction, int | None, Direction | None]]:
        """Each exit once, with its way back if it has one. Opposite directions pair off first."""
        left = {room: dict(ways) for room, ways in self._exits.items()}
        for opposites_only in (True, False):
            for room, ways in left.items():
                for direction, target in list(ways.items()):
                    backs = []
                    if target in left and target != room and not self._wraps(room, direction, target):
                        backs = [way for way, to in left[target].items() if to == room]
                    if opposites_only and direction.opposite not in backs:
                        continue
                    back = direction.opposite if opposites_only else next(iter(backs), None)
                    del ways[direction]
                    if back and target is not None:
                        del left[target][back]
                    yield room, direction, target, back

    def _wraps(self, room: int, direction: Direction, target: int) -> bool:
        centres = self._view.centres
        if not self._world.grid or not self._view.by_compass or target not in centres:
            return False
        return direction in STEPS and ((centres[target] - centres[room]) / STEPS[direction]).real <= 0

    def _door(self, room: int, direction: Direction | None, target: int | None) -> Door:
        centre = self._view.centres[room]
        towards = self._view.centres[target] - centre if target is not None and target != room else None
        if direction in STEPS and (self._view.by_compass or towards is None):
            side = STEPS[direction]
        elif towards is None:
            side = _SPARE_SIDES[direction] if direction else 1
        elif self._view.by_compass:
            side = self._free_side(room, direction, towards)
        else:
            side = unit(towards)
        heading = complex(0, side.imag) if side in _SPARE_SIDES.values() and not self._view.shape.round else unit(side)
        return Door(room, direction, centre + self._view.shape.rim(side), heading)

    def _free_side(self, room: int, direction: Direction | None, towards: complex) -> complex:
        """For up, down, in, out and arrivals: the side that best faces the other room, of those not in use."""
        used = self._sides_used[room]
        if direction:
            used.discard(_SPARE_SIDES[direction])
        sides = (*STEPS.values(), *_SPARE_SIDES.values())
        side = min(sides, key=lambda side: (side in used, abs(unit(self._view.shape.rim(side)) - unit(towards))))
        used.add(side)
        return side

    def _join(self, room: int, direction: Direction, target: int, back: Direction | None) -> Iterator[Passage]:
        if target == room:
            yield _loop(self._open_door(room, direction))
            return
        near, far = self._door(room, direction, target), self._door(target, back, room)
        if path := next((path for path in self._paths(near, far) if self._is_clear(path, room, target)), None):
            yield Passage((near, far), path)
        elif self._view.shape.round:
            yield self._leaving(room, direction, target, near)
            if back:
                yield self._leaving(target, back, room, far)
        else:
            twin = next(self._twins)
            yield self._stub(near, Ending.JUMP, twin)._replace(one_way=not back)
            yield self._stub(far, Ending.JUMP, twin)

    def _open_door(self, room: int, direction: Direction) -> Door:
        return self._door(room, direction, None)

    def _paths(self, near: Door, far: Door) -> Iterator[list[complex]]:
        """Ways to draw a line between two doors, the plainest first."""
        span = far.point - near.point
        if not self._view.by_compass:
            pair = frozenset((near.room, far.room))
            earlier = self._lines_between[pair] = self._lines_between.get(pair, -1) + 1
            if abs(span) < 2 * _LONGEST_CURVE * self._view.shape.pitch.real:
                bow = unit(span) * 30j * earlier
                yield curve(near.point, near.point + bow, far.point + bow, far.point, pieces=12 if earlier else 1)
            return
        if min((unit(span) / near.heading).real, (unit(-span) / far.heading).real) > 0.97:
            yield [near.point, far.point]
        if abs(span) < _LONGEST_CURVE * self._view.shape.pitch.real:
            usual = min(70, abs(span) / 2)
            for out, back in ((usual, usual), (36, 36), (36, 110), (110, 36), (110, 110)):
                yield curve(near.point, near.point + near.heading * out, far.point + far.heading * back, far.point)

    def _is_clear(self, path: list[complex], *ends: int) -> bool:
        """Whether a line stays in the picture, and off every room."""
        if len(path) == 2 and abs(path[1] - path[0]) < 56:
            return True
        return all(
            self._view.bounds.holds(point)
            and all(room in ends for room in self._view.rooms_at(point, 9))
            and not any(True for _ in self._view.rooms_at(point, -6))
            for point in paced(path, 14)
        )

    def _leaving(self, room: int, direction: Direction, target: int, door: Door | None = None) -> Passage:
        door = door or self._open_door(room, direction)
        if self._view.shape.round:
            return self._stub(door, Ending.NUMBER, self._world.rooms[target].id)
        return self._stub(door, Ending.BEYOND)

    def _stub(self, door: Door, ending: Ending, tag: str = "") -> Passage:
        lettered = door.direction not in STEPS or not self._view.by_compass
        return Passage((door,), [door.point, door.point + door.heading * (_STUB + 9 * lettered)], ending, tag)


def _loop(door: Door) -> Passage:
    across = door.heading * 1j
    start, end = door.point - 9 * across, door.point + 9 * across
    path = curve(start, start + 42 * door.heading - 24 * across, end + 42 * door.heading + 24 * across, end)
    return Passage((door._replace(point=start), Door(door.room, None, end, door.heading)), path)
