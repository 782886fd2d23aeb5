"""Builds the lines that stand for exits.

An exit and its way back share one line, which leaves each room on the side that its exit names. Where no line can
be drawn, an exit is a stub that ends in a tag.
"""

from collections import Counter
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from itertools import count, product
from string import ascii_lowercase
from typing import NamedTuple

from bot.engine import N_, Chart, Direction
from bot.pictures.edge_routing import EdgeRouter
from bot.pictures.geometry import STEPS, curve, paced, unit
from bot.pictures.ports import Port, PortAllocator
from bot.pictures.viewport import Viewport
from bot.pictures.visibility import Visibility

_MAX_CACHED_ROOMS = 50

_Exits = tuple[tuple[int, tuple[tuple[Direction, int | None], ...]], ...]


class Stub(Enum):
    """Says why a line stops short. The value is how the legend says it."""

    UNEXPLORED = N_("unexplored")
    BEYOND = N_("the map goes on")
    WRAPS = N_("wraps round")
    JUMP = N_("leads to the same letter")
    ARRIVAL = N_("no way back")
    FAR = N_("leads far off")
    NUMBER = N_("leads to that number")


class Edge(NamedTuple):
    ports: tuple[Port, ...]  # two, or one for a stub
    path: list[complex]
    stub: Stub | None = None
    tag: str = ""


class EdgesKey(NamedTuple):
    """Holds all that a picture's edges depend on."""

    view: Viewport
    exits: _Exits
    ids: tuple[tuple[int, str], ...]
    is_grid: bool
    has_all_exits: bool  # so an exit with no way back is one way

    @classmethod
    def of(cls, chart: Chart, known: Visibility, view: Viewport) -> "EdgesKey":
        exits = tuple((room, tuple(known.exits(room).items())) for room in view.centres)
        near = {*view.centres, *(target for _room, ways in exits for _way, target in ways if target is not None)}
        ids = tuple((room, chart.world.rooms[room].id) for room in sorted(near))
        return cls(view, exits, ids, bool(chart.world.grid), chart.one_way is None)


def build_edges(key: EdgesKey) -> tuple[Edge, ...]:
    return _cached_edges(key) if len(key.exits) <= _MAX_CACHED_ROOMS else _edges(key)


def _edges(key: EdgesKey) -> tuple[Edge, ...]:
    exits = {room: dict(ways) for room, ways in key.exits}
    edges = _EdgeBuilder(key.view, exits, dict(key.ids), key.is_grid).build()
    return tuple(
        it._replace(stub=Stub.JUMP) if it.stub is Stub.ARRIVAL and not key.has_all_exits else it for it in edges
    )


_cached_edges = lru_cache(maxsize=16)(_edges)  # a cavern's are the same on every turn of every hunt


class _EdgeBuilder:
    def __init__(
        self, view: Viewport, exits: dict[int, dict[Direction, int | None]], ids: dict[int, str], is_grid: bool
    ) -> None:
        self._view, self._exits, self._ids, self._is_grid = view, exits, ids, is_grid
        self._ports = PortAllocator(view, self._exits)
        self._tunnels: Counter[frozenset[int]] = Counter()
        self._letters = ("".join(name) for size in count(1) for name in product(ascii_lowercase, repeat=size))

    def build(self) -> Iterator[Edge]:
        plain, indirect = [], []
        for room, direction, target, back in self._pairs():
            if target is None or target == room or target not in self._exits or self._wraps(room, direction, target):
                plain.append(self._lone(self._ports.allocate(room, direction), target))
                continue
            near, far = self._ports.allocate(room, direction, target), self._ports.allocate(target, back, room)
            path = self._direct(near, far)
            if path and self._is_clear(path, room, target):
                plain.append(Edge((near, far), path))
            else:
                indirect.append((near, far))
        yield from plain
        router = self._router(plain) if indirect else None
        for near, far in sorted(indirect, key=lambda ports: abs(ports[0].point - ports[1].point)):
            if router and (path := router.connect(near.point, near.heading, far.point, far.heading)):
                yield Edge((near, far), path)
            else:
                yield from self._jump(near, far)

    def _pairs(self) -> Iterator[tuple[int, Direction, int | None, Direction | None]]:
        """Yield each exit once, with its way back if it has one. Opposite directions pair off first."""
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
        if not self._is_grid or not self._view.by_compass or target not in centres:
            return False
        return direction in STEPS and ((centres[target] - centres[room]) / STEPS[direction]).real <= 0

    def _lone(self, port: Port, target: int | None) -> Edge:
        """Return the edge for an exit that has no other room in the picture to be joined to."""
        if target is None:
            return self._stub(port, Stub.UNEXPLORED)
        if target == port.room:
            return _loop(port)
        if target in self._exits:
            return self._stub(port, Stub.WRAPS)
        if self._view.shape.round:
            return self._stub(port, Stub.NUMBER, self._ids[target])
        return self._stub(port, Stub.BEYOND)

    def _direct(self, near: Port, far: Port) -> list[complex] | None:
        """Return a straight line or a gentle curve, if the two ports face each other well enough."""
        span = far.point - near.point
        if abs(span) > self._view.longest_line:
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
        """Return whether a line stays off every room but its own two."""
        if abs(path[-1] - path[0]) < 80:
            return True
        return all(room in ends for point in paced(path, 20) for room in self._view.rooms_at(point, 10))

    def _router(self, drawn: list[Edge]) -> EdgeRouter | None:
        if not self._view.by_compass or self._view.simplified:
            return None
        router = EdgeRouter(self._view)
        for edge in drawn:
            if edge.stub:
                router.close(edge.path[-1], 18)
            elif len(edge.path) == 2:
                router.occupy(*edge.path)
            else:
                for point in edge.path[::3]:
                    router.close(point, 9)
        return router

    def _jump(self, near: Port, far: Port) -> Iterator[Edge]:
        """Yield two stubs in place of a line.

        Each has the number of the other room, or for named rooms the same letter.
        """
        if self._view.simplified:
            for port in (near, far):
                if port.direction:
                    yield Edge((port,), [port.point, port.point + port.heading * 12], Stub.FAR)
        elif self._view.shape.round:
            for port, other in ((near, far), (far, near)):
                if port.direction:
                    apart = port if self._view.by_compass else self._ports.allocate(port.room, port.direction)
                    yield self._stub(apart, Stub.NUMBER, self._ids[other.room])
        else:
            letter = next(self._letters)
            yield from (self._stub(port, Stub.JUMP if port.direction else Stub.ARRIVAL, letter) for port in (near, far))

    def _stub(self, port: Port, stub: Stub, tag: str = "") -> Edge:
        length = 26 if self._view.shape.round else 21
        if any(room != port.room for room in self._view.rooms_at(port.point + port.heading * (length + 16), 12)):
            length = 7  # or it would seem to lead to the room next door
        return Edge((port,), [port.point, port.point + port.heading * length], stub, tag)


def _loop(port: Port) -> Edge:
    across = port.heading * 1j
    start, end = port.point - 9 * across, port.point + 9 * across
    path = curve(start, start + 40 * port.heading - 22 * across, end + 40 * port.heading + 22 * across, end)
    return Edge((port._replace(point=start), Port(port.room, None, end, port.heading)), path)
