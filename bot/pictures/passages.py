"""The lines that stand for exits.

An exit and its way back share one line, which leaves each room on the side that its exit names. Where no line can
be drawn, an exit is a stub that ends in a tag.
"""

from collections import Counter
from collections.abc import Iterator
from enum import Enum
from itertools import count, product
from string import ascii_lowercase
from typing import NamedTuple

from bot.engine.chart import Chart
from bot.engine.direction import Direction
from bot.pictures.doors import Door, Doors
from bot.pictures.geometry import STEPS, curve, paced, unit
from bot.pictures.knowledge import Knowledge
from bot.pictures.streets import Streets
from bot.pictures.view import View

_LONGEST_LINE = 12  # cells


class Ending(Enum):
    """Why a stub stops short. The value is how the legend says it."""

    UNEXPLORED = "unexplored"
    BEYOND = "the map goes on"
    WRAPS = "wraps round"
    JUMP = "leads to the same letter"
    ARRIVAL = "no way back"
    FAR = "leads far off"
    NUMBER = "leads to that number"


class Passage(NamedTuple):
    doors: tuple[Door, ...]  # two, or one for a stub
    path: list[complex]
    ending: Ending | None = None
    tag: str = ""


def passages(chart: Chart, known: Knowledge, view: View) -> list[Passage]:
    return list(_Surveyor(chart, known, view).survey())


class _Surveyor:
    def __init__(self, chart: Chart, known: Knowledge, view: View) -> None:
        self._world, self._view = chart.world, view
        self._exits = {room: known.exits(room) for room in view.centres}
        self._doors = Doors(view, self._exits)
        self._tunnels: Counter[frozenset[int]] = Counter()
        self._twins = ("".join(name) for size in count(1) for name in product(ascii_lowercase, repeat=size))

    def survey(self) -> Iterator[Passage]:
        plain, awkward = [], []
        for room, direction, target, back in self._pairs():
            if target is None or target == room or target not in self._exits or self._wraps(room, direction, target):
                plain.append(self._lone(self._doors.open(room, direction), target))
                continue
            near, far = self._doors.open(room, direction, target), self._doors.open(target, back, room)
            path = self._direct(near, far)
            if path and self._is_clear(path, room, target):
                plain.append(Passage((near, far), path))
            else:
                awkward.append((near, far))
        yield from plain
        streets = self._streets(plain) if awkward else None
        for near, far in sorted(awkward, key=lambda doors: abs(doors[0].point - doors[1].point)):
            if streets and (path := streets.connect(near.point, near.heading, far.point, far.heading)):
                yield Passage((near, far), path)
            else:
                yield from self._jump(near, far)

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

    def _lone(self, door: Door, target: int | None) -> Passage:
        """An exit with no other room in the picture to be joined to."""
        if target is None:
            return self._stub(door, Ending.UNEXPLORED)
        if target == door.room:
            return _loop(door)
        if target in self._exits:
            return self._stub(door, Ending.WRAPS)
        if self._view.shape.round:
            return self._stub(door, Ending.NUMBER, self._world.rooms[target].id)
        return self._stub(door, Ending.BEYOND)

    def _direct(self, near: Door, far: Door) -> list[complex] | None:
        """A straight line or a gentle curve, if the two doors face each other well enough."""
        span = far.point - near.point
        if abs(span) > _LONGEST_LINE * self._view.shape.pitch.real:
            return None
        if not self._view.by_compass:
            pair = frozenset((near.room, far.room))
            bow = unit(span) * 30j * self._tunnels[pair]  # a second tunnel between two caves swings wide of the first
            self._tunnels[pair] += 1
            return curve(near.point, near.point + bow, far.point + bow, far.point, pieces=12 if bow else 1)
        facing = min((unit(span) / near.heading).real, (unit(-span) / far.heading).real)
        if facing > 0.97:
            return [near.point, far.point]
        if facing < 0.3 or abs(span) > 2 * self._view.shape.pitch.real:
            return None
        reach = abs(span) * 0.45
        return curve(near.point, near.point + near.heading * reach, far.point + far.heading * reach, far.point)

    def _is_clear(self, path: list[complex], *ends: int) -> bool:
        """Whether a line stays off every room but its own two."""
        if abs(path[-1] - path[0]) < 80:
            return True
        return all(room in ends for point in paced(path, 20) for room in self._view.rooms_at(point, 10))

    def _streets(self, drawn: list[Passage]) -> Streets | None:
        if not self._view.by_compass or self._view.vast:
            return None
        streets = Streets(self._view)
        for passage in drawn:
            if passage.ending:
                streets.close(passage.path[-1], 18)
            elif len(passage.path) == 2:
                streets.occupy(*passage.path)
            else:
                for point in passage.path[::3]:
                    streets.close(point, 9)
        return streets

    def _jump(self, near: Door, far: Door) -> Iterator[Passage]:
        """In place of a line: the number of the room at the other end, or for named rooms a pair of letters."""
        if self._view.vast:
            for door in (near, far):
                if door.direction:
                    yield Passage((door,), [door.point, door.point + door.heading * 12], Ending.FAR)
        elif self._view.shape.round:
            for door, other in ((near, far), (far, near)):
                if door.direction:
                    apart = door if self._view.by_compass else self._doors.open(door.room, door.direction)
                    yield self._stub(apart, Ending.NUMBER, self._world.rooms[other.room].id)
        else:
            twin = next(self._twins)
            yield from (
                self._stub(door, Ending.JUMP if door.direction else Ending.ARRIVAL, twin) for door in (near, far)
            )

    def _stub(self, door: Door, ending: Ending, tag: str = "") -> Passage:
        length = 26 if self._view.shape.round else 21
        if any(room != door.room for room in self._view.rooms_at(door.point + door.heading * (length + 16), 12)):
            length = 7  # or it would seem to lead to the room next door
        return Passage((door,), [door.point, door.point + door.heading * length], ending, tag)


def _loop(door: Door) -> Passage:
    across = door.heading * 1j
    start, end = door.point - 9 * across, door.point + 9 * across
    path = curve(start, start + 40 * door.heading - 22 * across, end + 40 * door.heading + 22 * across, end)
    return Passage((door._replace(point=start), Door(door.room, None, end, door.heading)), path)
