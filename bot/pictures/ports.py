"""Chooses the ports, which are the points where exits meet the outlines of their rooms."""

from cmath import rect
from math import tau
from typing import NamedTuple

from bot.engine import Direction
from bot.pictures.geometry import STEPS, unit
from bot.pictures.viewport import Viewport

_SIDES = STEPS | {Direction.UP: 0.5 - 1j, Direction.DOWN: -0.5 + 1j, Direction.IN: 0.5 + 1j, Direction.OUT: -0.5 - 1j}
_ANGLES = [rect(1, tau * turn / 24) for turn in range(24)]


class Port(NamedTuple):
    room: int
    direction: Direction | None  # None at the far end of a one-way exit
    point: complex
    heading: complex  # outward


class PortAllocator:
    """Allocates ports, so that no two of a room's exits share one."""

    def __init__(self, view: Viewport, exits: dict[int, dict[Direction, int | None]]) -> None:
        self._view = view
        self._used: dict[int, list[complex]] = {room: [] for room in exits}
        for room, ways in exits.items():
            for direction, target in ways.items():
                if view.by_compass and direction in STEPS:
                    self._used[room].append(STEPS[direction])
                elif not view.by_compass and target in view.centres and target != room:
                    span = view.centres[target] - view.centres[room]
                    if abs(span) <= view.longest_line:
                        self._used[room].append(unit(span))
                        self._used[target].append(-unit(span))

    def allocate(self, room: int, direction: Direction | None, towards: int | None = None) -> Port:
        """Return the port for an exit, or with no direction for an arrival, whose line runs to the room `towards`."""
        view = self._view
        wanted = _SIDES[direction] if direction else 1
        if towards is not None:
            wanted = unit(view.centres[towards] - view.centres[room])
        if view.by_compass:
            side = STEPS[direction] if direction in STEPS else self._free_side(room, wanted)
        else:
            side = wanted if towards is not None else self._free_angle(room, wanted)
        heading = complex(0, side.imag) if abs(side.real) == 0.5 and view.by_compass else unit(side)
        return Port(room, direction, view.centres[room] + view.shape.rim(side), heading)

    def _free_side(self, room: int, wanted: complex) -> complex:
        used, rim = self._used[room], self._view.shape.rim
        sides = _SIDES.values()
        if wanted in sides and wanted not in used:
            used.append(wanted)
        else:
            used.append(min(sides, key=lambda side: (side in used, abs(unit(rim(side)) - unit(wanted)))))
        return used[-1]

    def _free_angle(self, room: int, wanted: complex) -> complex:
        used = self._used[room]
        gaps = {angle: min([0.95, *(abs(angle - other) for other in used)]) for angle in _ANGLES}
        used.append(min(_ANGLES, key=lambda angle: (-gaps[angle], abs(angle - wanted))))
        return used[-1]
