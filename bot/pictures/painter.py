"""Draws a chart: a heading, the map and its legend."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from bot.engine import Chart, _, number
from bot.pictures import symbols
from bot.pictures.canvas import Canvas
from bot.pictures.edges import Edge, EdgesKey, Stub, build_edges
from bot.pictures.fonts import clipped, drawable, fitted, width
from bot.pictures.geometry import STEPS, Bounds
from bot.pictures.layout import Layout
from bot.pictures.legend import Legend, Stroke, Symbol, write_on_panel
from bot.pictures.ports import Port
from bot.pictures.review_arrows import arrows, draw_arrow
from bot.pictures.sprites import Page, SpritePage
from bot.pictures.symbols import RoomStyle
from bot.pictures.viewport import Shape, Viewport
from bot.pictures.visibility import Visibility

_MIN_SIZE = 620 + 240j
_HEADING, _INSET = 64, 24


def paint(chart: Chart, layout: Layout, poster: bool) -> tuple[bytes, dict[str, str]]:
    """Return a PNG, and the names that no font could write in it, by the labels that stand in their place."""
    painter = _Painter(chart, layout, poster)
    return painter.paint(), painter.key


class _Painter:
    def __init__(self, chart: Chart, layout: Layout, poster: bool) -> None:
        self._chart, self._poster = chart, poster
        self.key: dict[str, str] = {}
        self._known = Visibility(chart)
        self._view = Viewport(chart, self._known, layout, poster)
        self._styles = {room: self._style(room) for room in self._view.centres}
        self._visited = {room for room, style in self._styles.items() if style is not RoomStyle.UNVISITED}
        self._edges_key = EdgesKey.of(chart, self._known, self._view)
        self._edges = build_edges(self._edges_key)
        self._arrows = list(arrows(self._known.route(), self._view, self._numbered_stubs())) if chart.route else []

    def _numbered_stubs(self) -> dict[tuple[int, int], complex]:
        ports = (edge.ports[0] for edge in self._edges if edge.stub is Stub.NUMBER)
        rooms = self._chart.world.rooms
        return {(it.room, rooms[it.room].exits[it.direction]): it.heading for it in ports if it.direction}

    def paint(self) -> bytes:
        spare = _MIN_SIZE - self._view.bounds.size
        low, high = self._view.bounds.grown(complex(max(0, spare.real), max(0, spare.imag)) / 2)
        breadth = high.real - low.real
        legend = Legend(set(self._symbols()), breadth - 2 * _INSET)
        bounds = Bounds(low - _HEADING * 1j, high + legend.height * 1j)
        # Posters and reviews are drawn once, and would only crowd the cache.
        surface = Canvas if self._poster or self._arrows else SpritePage
        page = surface(bounds, self._view.scale_for(bounds.size), symbols.NIGHT, symbols.PALETTE)
        page.stamp(self._view.centres[self._chart.here], symbols.GLOW_REACH, symbols.glow)
        self._draw_map(page)
        page.fill(Bounds(bounds.low, low + breadth), symbols.PANEL)
        page.fill(Bounds(high - breadth, bounds.high), symbols.PANEL)
        self._draw_heading(page, low + complex(_INSET, -_HEADING / 2), breadth - 2 * _INSET)
        legend.draw(page, complex(low.real + _INSET, high.imag))
        return page.png()

    def _symbols(self) -> Iterator[Symbol]:
        for room, style in self._styles.items():
            if not self._known.unplayed or room == self._chart.here:
                yield style
            yield from self._known.marks(room)
        for arrow in self._arrows:
            yield from (arrow.grade, Stroke.SHOT) if arrow.shot else (arrow.grade,)
        for edge in self._edges:
            if edge.stub:
                yield edge.stub
            elif self._is_one_way(edge):
                yield Stroke.ONE_WAY
            yield from (port.direction for port in edge.ports if port.direction and self._is_lettered(port))

    def _style(self, room: int) -> RoomStyle:
        if room == self._chart.here:
            return RoomStyle.START if self._known.unplayed else RoomStyle.HERE
        return RoomStyle.VISITED if self._known.unplayed or room in self._known.visited else RoomStyle.UNVISITED

    def _draw_map(self, page: Page) -> None:
        edges, rooms = list(self._edges), self._styles
        if not isinstance(page, Canvas) and self._chart.whole and self._chart.numbered:
            page.layer(self._edges_key, self._draw_unvisited)  # the same picture in every hunt on this cavern
            edges = [edge for edge in edges if self._is_visited(edge)]
            rooms = {room: style for room, style in rooms.items() if room in self._visited}
        for edge in edges:
            _draw_line(page, edge, symbols.TRAIL if self._is_visited(edge) else symbols.DUSK)
        for room, style in rooms.items():
            self._draw_room(page, room, style)
        for edge in self._edges:
            self._draw_ends(page, edge)
        if isinstance(page, Canvas):
            for arrow in self._arrows:
                draw_arrow(page, arrow)
        self._draw_marks(page)
        for arrow in self._arrows:
            page.stamp(arrow.middle, symbols.REACH, symbols.step, arrow.grade, arrow.numbers)

    def _draw_unvisited(self, page: Page) -> None:
        for edge in self._edges:
            _draw_line(page, edge, symbols.DUSK)
        for room in self._view.centres:
            self._draw_room(page, room, RoomStyle.UNVISITED)

    def _is_visited(self, edge: Edge) -> bool:
        both_ends = edge.ports[0].room in self._visited and edge.ports[-1].room in self._visited
        return both_ends and edge.stub in (None, Stub.JUMP, Stub.WRAPS)

    def _draw_room(self, page: Page, index: int, style: RoomStyle) -> None:
        shape, centre = self._view.shape, self._view.centres[index]
        if shape.round:
            lines, size = fitted(self._id(index), 52 + 0j, (32, 27, 23, 19))
        else:
            lines, size = fitted(self._name(index), shape.half * 2 - (10 + 10j), (26, 24, 22, 20, 18))
        page.stamp(centre, shape.half + (6 + 6j), symbols.room, shape.half, style, lines, size)

    def _name(self, index: int) -> str:
        """Return what to write for a room. One whose name no font can write goes by its location or id."""
        world = self._chart.world
        if name := drawable(world.rooms[index].name):
            return name
        if world.grid:
            label = world.grid.location(index)
        else:
            number = self._id(index)
            label = _("Cave {cave}", cave=number) if self._chart.numbered else _("Room {room}", room=number)
        label = drawable(label) or self._id(index)
        self.key[label] = world.rooms[index].name
        return label

    def _id(self, index: int) -> str:
        return drawable(self._chart.world.rooms[index].id) or f"#{index + 1}"

    def _draw_ends(self, page: Page, edge: Edge) -> None:
        colour = symbols.TRAIL if self._is_visited(edge) else symbols.MIST
        prefix = ""
        for port in edge.ports:
            lettered = port.direction if self._is_lettered(port) else None
            if edge.stub not in (None, Stub.BEYOND):
                prefix = symbols.initials(lettered) if lettered else ""
            elif lettered:
                page.stamp(self._letter_place(port), symbols.REACH, symbols.bearing, symbols.initials(lettered), colour)
            elif port.direction is None and (edge.stub or self._is_one_way(edge)):
                page.stamp(port.point, symbols.REACH, Canvas.arrowhead, -port.heading, colour, 17)
        if edge.stub:
            page.stamp(edge.path[-1], symbols.REACH, symbols.stub, edge.ports[0].heading, edge.stub, edge.tag, prefix)

    def _is_one_way(self, edge: Edge) -> bool:
        near, far = edge.ports
        return far.direction is None and (near.room == far.room or self._known.is_one_way(near.room, far.room))

    def _is_lettered(self, port: Port) -> bool:
        """Return whether a port needs its direction's initials. In a hunt, only those of the current cave get them."""
        if self._known.is_unnamed(port.room, port.direction):
            return False
        if self._view.by_compass:
            return port.direction not in STEPS
        if self._chart.numbered and not self._known.unplayed:
            return port.room == self._chart.here and not self._arrows
        return not self._view.simplified

    def _letter_place(self, port: Port) -> complex:
        if self._view.by_compass:
            return port.point + port.heading * 6
        return port.point + port.heading * (24 if self._chart.numbered and not self._known.unplayed else 10)

    def _draw_marks(self, page: Page) -> None:
        """Put each mark on its room's rim, as far as may be from exits, arrows and the other marks."""
        if not self._chart.marks:
            return
        ports = defaultdict(list)
        for edge in self._edges:
            for port in edge.ports:
                ports[port.room].append(port.point + port.heading * 9)
        crowd = [point for arrow in self._arrows for point in (arrow.middle, arrow.path[-1])]
        for room, centre in self._view.centres.items():
            for mark in self._known.marks(room):
                near = tuple(symbol for symbol in crowd if abs(symbol - centre) < 200)
                spot = _least_crowded(centre, self._view.shape, tuple(ports[room]), near)
                crowd = [*crowd[-200:], spot]
                page.stamp(spot, symbols.REACH, symbols.mark, mark)

    def _draw_heading(self, page: Page, left: complex, breadth: float) -> None:
        chart, shown, total = self._chart, len(self._view.centres), len(self._known.rooms)
        rooms, visited = self._known.counted(total), number(len(self._known.visited))
        if shown < total:
            tally = _("{count} of {rooms} shown", count=shown, rooms=rooms)
        elif self._known.unplayed:
            tally = rooms
        elif chart.whole:
            tally = _("{count} of {rooms} visited", count=visited, rooms=rooms)
        else:
            tally = _("{rooms} visited", rooms=rooms)
        if self._view.in_file_order:
            tally = _("{rooms}, in the order of the file and not by the compass", rooms=tally)
        title = (drawable(chart.world.title) or _("Map")) if self._known.unplayed else self._name(chart.here)
        title = clipped(title, 32, breadth - width(tally, 25) - _INSET)
        write_on_panel(page, left, title, 32, symbols.LAMP)
        write_on_panel(page, left + breadth - width(tally, 25), tally, 25, symbols.MIST)


def _draw_line(page: Page, edge: Edge, colour: str) -> None:
    low, high = Bounds.around(edge.path)
    centre = (low + high) / 2
    offsets = tuple(point - centre for point in edge.path)
    page.stamp(centre, high - centre + (6 + 6j), symbols.passage, offsets, colour)


@lru_cache(maxsize=2048)
def _least_crowded(centre: complex, shape: Shape, ports: tuple[complex, ...], near: tuple[complex, ...]) -> complex:
    """Return the spot on a room's rim with most space. Covering a line matters less than covering a symbol."""

    def crowding(spot: complex) -> float:
        return sum(weight / (abs(spot - at) + 1) ** 4 for weight, all_at in ((1, ports), (8, near)) for at in all_at)

    return min((centre + spot for spot in shape.mark_spots()), key=crowding)
