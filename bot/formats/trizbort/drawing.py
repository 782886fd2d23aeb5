"""Describes what both kinds of Trizbort file hold: boxes, and the connectors between their ports."""

from collections.abc import Iterator

from msgspec import Struct

from bot.engine import Direction, _, listed, shortened
from bot.formats.draft import Draft, DraftRoom
from bot.formats.lines import one_line, reflow

PORTS = ("n", "nne", "ne", "ene", "e", "ese", "se", "sse", "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw")
_LABELLED = (Direction.UP, Direction.DOWN, Direction.IN, Direction.OUT)
_MAX_OBJECTS = 50  # named in one description


class Box(Struct):
    line: int
    id: str
    name: str
    description: str
    subtitle: str
    dark: bool
    objects: list[str] = []


class End(Struct, frozen=True):
    room: str | None  # None for an end that lies loose on the page
    port: str = ""
    label: str = ""


class Connector(Struct, frozen=True):
    line: int
    start: End
    end: End
    one_way: bool


class _Exit(Struct, frozen=True):
    line: int
    room: str
    direction: Direction
    target: str
    folded: bool  # from a port such as `nne`, which yields to a line on the exact one


class Drawing(Struct):
    title: str = ""
    starts: list[str] = []
    boxes: list[Box] = []
    connectors: list[Connector] = []

    def add_to(self, draft: Draft) -> None:
        draft.title = one_line(self.title)
        for box in self.boxes:
            draft.add(
                DraftRoom(box.line, box.id, one_line(box.name), reflow(box.description) or _default_description(box))
            )
        exits = [exit for connector in self.connectors for exit in _exits(connector, draft)]
        for exit in sorted(exits, key=lambda exit: exit.folded):
            _claim(exit, draft)
        if self.boxes:
            draft.start = self._start(draft)

    def _start(self, draft: Draft) -> str:
        start = self.starts[0] if self.starts else self.boxes[0].id
        if start not in draft.records:
            cause = _(
                "The start is room {start}, which does not exist, so play starts in the first room.",
                start=shortened(start),
            )
            draft.warn(0, cause, _("Mark a start room."))
            return self.boxes[0].id
        if len(self.starts) > 1:
            cause = _(
                "{count} rooms are marked as the start. Play starts in {room}.",
                count=len(self.starts),
                room=_called(start, draft),
            )
            draft.warn(draft.records[self.starts[1]].line, cause, _("Mark only one."))
        return start


def _default_description(box: Box) -> str:
    """Make a description from whatever else is written in a box, since few boxes have one."""
    if not (box.subtitle or box.dark or box.objects):
        return ""
    subtitle = one_line(box.subtitle)
    objects = [shortened(name, 200) for name in box.objects if name.strip()][:_MAX_OBJECTS]
    parts = (
        subtitle,
        _("It is dark here.") if box.dark else "",
        _("Noted here: {items}.", items=listed(objects)) if objects else "",
    )
    return "\n\n".join(filter(None, parts))


def _exits(connector: Connector, draft: Draft) -> Iterator[_Exit]:
    line, start, end = connector.line, connector.start, connector.end
    for room in start.room, end.room:
        if room is not None and room not in draft.records:
            cause = _("A connection leads to room {room}, which does not exist.", room=shortened(room))
            draft.error(line, cause, _("Join it to a room, or delete it."))
            return
    if start.room is None or end.room is None:
        if room := start.room or end.room:
            cause = _("A connection from {room} has a loose end, and makes no exit.", room=_called(room, draft))
            draft.warn(line, cause, _("Join it to a room, unless it is only a note."))
        return
    forth, back = (start.room, start, end.room), (end.room, end, start.room)
    for room, near, target in (forth,) if connector.one_way else (forth, back):
        direction, folded = _direction(near.port, near.label)
        if direction:
            yield _Exit(line, room, direction, target, folded)
        else:
            cause = _(
                "A connection leaves {room} by “{port}”, which is not a port.",
                room=_called(room, draft),
                port=shortened(near.port),
            )
            draft.error(line, cause, _("Join it to a side or a corner of the room."))


def _direction(port: str, label: str) -> tuple[Direction | None, bool]:
    """Return the direction in which an end leaves its room, and whether its port was rounded to get that."""
    if (labelled := Direction.parse(label.strip())) in _LABELLED:
        return labelled, False
    port = port.strip().casefold()
    folded = port in PORTS[1::2]
    return Direction.parse(port[0] if folded else port), folded


def _claim(exit: _Exit, draft: Draft) -> None:
    exits = draft.records[exit.room].exits
    if exit.direction not in exits:
        exits[exit.direction] = exit.target
        return
    kept, lost = _called(exits[exit.direction], draft), _called(exit.target, draft)
    cause = _(
        "Two connections leave {room} in the same direction, {direction}. The one to {kept} is kept, and this one, "
        "to {lost}, is left out.",
        room=_called(exit.room, draft),
        direction=exit.direction,
        kept=kept,
        lost=lost,
    )
    draft.warn(exit.line, cause, _("Move one to a free port, or label it up, down, in or out."))


def _called(room: str, draft: Draft) -> str:
    name = draft.records[room].name
    return (
        _("room {room} ({name})", room=shortened(room), name=shortened(name))
        if name
        else _("room {room}", room=shortened(room))
    )
