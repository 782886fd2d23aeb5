"""Draw a chart: a heading, the map and its legend."""

from collections import defaultdict
from collections.abc import Iterator

from bot.engine import Chart, _, number
from bot.pictures import symbols
from bot.pictures.canvas import Canvas
from bot.pictures.edges import Edge, Stub, build_edges
from bot.pictures.fonts import clipped, drawable, fitted, width
from bot.pictures.geometry import STEPS, Bounds
from bot.pictures.layout import Layout
from bot.pictures.legend import Legend, Stroke, Symbol
from bot.pictures.ports import Port
from bot.pictures.review_arrows import arrows, draw_arrow
from bot.pictures.symbols import RoomStyle
from bot.pictures.viewport import Viewport
from bot.pictures.visibility import Visibility

_MIN_SIZE = 620 + 240j
_HEADING, _INSET = 64, 24


def paint(chart: Chart, layout: Layout, poster: bool) -> tuple[bytes, dict[str, str]]:
    """A PNG, and the names that no font could write in it, by what stands in their place."""
    painter = _Painter(chart, layout, poster)
    return painter.paint(), painter.key


class _Painter:
    def __init__(self, chart: Chart, layout: Layout, poster: bool) -> None:
        self._chart = chart
        self.key: dict[str, str] = {}
        self._known = Visibility(chart)
        self._view = Viewport(chart, self._known, layout, poster)
        self._edges = build_edges(chart, self._known, self._view)
        self._arrows = list(arrows(self._known.route(), self._view))

    def paint(self) -> bytes:
        spare = _MIN_SIZE - self._view.bounds.size
        low, high = self._view.bounds.grown(complex(max(0, spare.real), max(0, spare.imag)) / 2)
        breadth = high.real - low.real
        legend = Legend(set(self._symbols()), breadth - 2 * _INSET)
        page = Bounds(low - _HEADING * 1j, high + legend.height * 1j)
        canvas = Canvas(page, self._view.scale_for(page.size), symbols.NIGHT, symbols.PALETTE)
        symbols.glow(canvas, self._view.centres[self._chart.here])
        self._draw_map(canvas)
        for top, height in ((low.imag - _HEADING, _HEADING), (high.imag, legend.height)):
            half = complex(breadth, height) / 2
            canvas.rounded_box(complex(low.real, top) + half, half, 0, symbols.PANEL)
        self._draw_heading(canvas, low + complex(_INSET, -_HEADING / 2), breadth - 2 * _INSET)
        legend.draw(canvas, complex(low.real + _INSET, high.imag))
        return canvas.png()

    def _symbols(self) -> Iterator[Symbol]:
        for room in self._view.centres:
            if not self._known.unplayed or room == self._chart.here:
                yield self._style(room)
            yield from self._known.marks(room)
        for arrow in self._arrows:
            yield from (arrow.grade, Stroke.SHOT) if arrow.shot else (arrow.grade,)
        for edge in self._edges:
            if edge.stub:
                yield edge.stub
            elif edge.ports[1].direction is None:
                yield Stroke.ONE_WAY
            yield from (port.direction for port in edge.ports if port.direction and self._is_lettered(port))

    def _style(self, room: int) -> RoomStyle:
        if room == self._chart.here:
            return RoomStyle.START if self._known.unplayed else RoomStyle.HERE
        return RoomStyle.VISITED if self._known.unplayed or room in self._known.visited else RoomStyle.UNVISITED

    def _draw_map(self, canvas: Canvas) -> None:
        for edge in self._edges:
            if len(edge.path) > 2:  # a dark edge, so that a crossing does not look like a junction
                canvas.line(edge.path, symbols.NIGHT, 10)
            canvas.line(edge.path, self._colour(edge), 4)
        for room in self._view.centres:
            self._draw_room(canvas, room)
        for edge in self._edges:
            self._draw_ends(canvas, edge)
        for arrow in self._arrows:
            draw_arrow(canvas, arrow)
        self._draw_marks(canvas)
        for arrow in self._arrows:
            symbols.step(canvas, arrow.middle, arrow.grade, arrow.numbers)

    def _colour(self, edge: Edge) -> str:
        lit = all(self._style(port.room) is not RoomStyle.UNVISITED for port in edge.ports)
        return symbols.TRAIL if lit and edge.stub in (None, Stub.JUMP, Stub.WRAPS) else symbols.DUSK

    def _draw_room(self, canvas: Canvas, index: int) -> None:
        shape, centre = self._view.shape, self._view.centres[index]
        ink = symbols.room(canvas, centre, shape.half, self._style(index))
        if shape.round:
            lines, size = fitted(self._id(index), 52 + 0j, (32, 27, 23, 19))
        else:
            lines, size = fitted(self._name(index), shape.half * 2 - (10 + 10j), (26, 24, 22, 20, 18))
        for row, line in enumerate(lines):
            canvas.text(centre + (row - (len(lines) - 1) / 2) * size * 1.04j, line, size, ink)

    def _name(self, index: int) -> str:
        """What to write for a room. One whose name the font cannot spell goes by its location or id."""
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

    def _draw_ends(self, canvas: Canvas, edge: Edge) -> None:
        colour = symbols.TRAIL if self._colour(edge) == symbols.TRAIL else symbols.MIST
        prefix = ""
        for port in edge.ports:
            lettered = port.direction if self._is_lettered(port) else None
            if edge.stub not in (None, Stub.BEYOND):
                prefix = symbols.initials(lettered) if lettered else ""
            elif lettered:
                symbols.bearing(canvas, self._letter_place(port), lettered, colour)
            elif port.direction is None:
                canvas.arrowhead(port.point, -port.heading, colour, 17)
        if edge.stub:
            symbols.stub(canvas, edge.path[-1], edge.ports[0].heading, edge.stub, edge.tag, prefix)

    def _is_lettered(self, port: Port) -> bool:
        """Where lines do not follow the compass, say which is which: in a hunt, only for the choice at hand."""
        if self._view.by_compass:
            return port.direction not in STEPS
        if self._chart.numbered and not self._known.unplayed:
            return port.room == self._chart.here and not self._arrows
        return not self._view.simplified

    def _letter_place(self, port: Port) -> complex:
        if self._view.by_compass:
            return port.point + port.heading * 6
        return port.point + port.heading * (24 if self._chart.numbered and not self._known.unplayed else 10)

    def _draw_marks(self, canvas: Canvas) -> None:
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
                spot = _least_crowded([centre + spot for spot in self._view.shape.badge_spots()], ports[room], crowd)
                crowd = [*crowd[-200:], spot]
                symbols.mark(canvas, spot, mark)

    def _draw_heading(self, canvas: Canvas, left: complex, breadth: float) -> None:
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
        canvas.text(left + width(title, 32) / 2, title, 32, symbols.LAMP)
        canvas.text(left + breadth - width(tally, 25) / 2, tally, 25, symbols.MIST)


def _least_crowded(spots: list[complex], ports: list[complex], used: list[complex]) -> complex:
    """Covering a line matters less than covering a symbol."""
    near = [symbol for symbol in used if abs(symbol - spots[0]) < 200]

    def crowding(spot: complex) -> float:
        return sum(weight / (abs(spot - at) + 1) ** 4 for weight, all_at in ((1, ports), (8, near)) for at in all_at)

    return min(spots, key=crowding)
