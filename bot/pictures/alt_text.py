"""Puts a map into words, for the terminal, for screen readers and as a picture's alt text."""

import sys
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from bot.engine import Chart, Direction, Leg, _, listed, ngettext, printable, shortened
from bot.engine.graph import distances
from bot.engine.i18n import with_semicolons
from bot.pictures.visibility import Visibility

_MAX_ROOMS = 100
_MAX_CHARACTERS = 12_000
_MAX_ALT_TEXT = 880  # with the closing lines, within the 1,024 characters that Discord takes
_MAX_NAME = 60
_DIRECTIONS = tuple(Direction)


class _Exit(NamedTuple):
    direction: Direction
    room: str | None = None  # the name of where it leads, once explored
    loops: bool = False
    one_way: bool = False
    is_unnamed: bool = False


def describe(chart: Chart, unabridged: bool = False) -> str:
    """Return a line for each room: the player's, then those with marks, then the rest from near to far."""
    return _describe(chart, *((sys.maxsize, sys.maxsize) if unabridged else (_MAX_ROOMS, _MAX_CHARACTERS)))


def alt_text(chart: Chart) -> str:
    """Return as much of the description as can go with a picture."""
    return _describe(chart, _MAX_ROOMS, _MAX_ALT_TEXT)


def _describe(chart: Chart, most_rooms: int, most_characters: int) -> str:
    known = Visibility(chart)
    rooms = _by_importance(chart, known, most_rooms)
    names = _Names(chart, known)
    here, *others = _within(most_characters, (_room_line(chart, known, names, room) for room in rooms))
    route = known.route()
    steps = _within(_MAX_CHARACTERS // 2, (_leg_line(names, leg) for leg in reversed(route)))
    lines = [here, *reversed(steps), *others]
    if earlier := len(route) - len(steps):
        lines.append(ngettext("Left out: {count} earlier step.", "Left out: {count} earlier steps.", earlier))
    if farther := len(known.rooms) - 1 - len(others):
        lines.append(_("Left out: {rooms} farther away.", rooms=known.counted(farther)))
    if chart.world.grid and chart.world.grid.wraps:
        lines.append(_("The map wraps: each edge leads to the opposite one."))
    return "\n".join(lines)


def _within(most: int, lines: Iterable[str]) -> list[str]:
    """Return the first line, and as many more as fit in `most` characters."""
    kept: list[str] = []
    for line in map(printable, lines):
        most -= len(line) + 1
        if kept and most < 0:
            break
        kept.append(line)
    return kept


class _Names(dict[int, str]):
    """Gives the name to use for each room. Known rooms that share a name are told apart by location or id."""

    def __init__(self, chart: Chart, known: Visibility) -> None:
        self._chart = chart
        self._uses = Counter(chart.world.rooms[room].name for room in known.rooms)

    def __missing__(self, index: int) -> str:
        return self.setdefault(index, self._name(index))

    def _name(self, index: int) -> str:
        world = self._chart.world
        room = world.rooms[index]
        if self._chart.numbered:
            return _("cave {cave}", cave=shortened(room.id))
        name = shortened(room.name, _MAX_NAME)
        if name and self._uses[room.name] == 1:
            return name
        return f"{name or _('room')} ({world.grid.location(index) if world.grid else shortened(room.id)})"


def _by_importance(chart: Chart, known: Visibility, most: int) -> list[int]:
    nearest = _outward(chart.here, known)[:most]
    marked = [room for room in (*nearest, *sorted(chart.marks)) if room in known.rooms and known.marks(room)]
    return list(dict.fromkeys([chart.here, *marked, *nearest]))[:most]


def _outward(here: int, known: Visibility) -> list[int]:
    """Return the known rooms by their distance along known exits, and then those that no known exit leads to."""
    found = distances(here, lambda room: (target for target in known.exits(room).values() if target is not None))
    return [*found, *sorted(room for room in known.rooms if room not in found)]


def _room_line(chart: Chart, known: Visibility, names: _Names, room: int) -> str:
    name = names[room]
    if room == chart.here:
        heading = _("Start: {room}", room=name) if known.unplayed else _("You are here: {room}", room=name)
    else:
        heading = name[0].upper() + name[1:] if chart.numbered else name
        if chart.whole and room in known.visited:
            heading = _("{room}, visited", room=heading)
    if marks := known.marks(room):
        heading = _("{room}, marked {marks}", room=heading, marks=listed(marks))
    exits = tuple(
        _Exit(way)
        if to is None
        else _Exit(way, names[to], to == room, known.is_one_way(room, to), known.is_unnamed(room, way))
        for way, to in known.exits(room).items()
    )
    return _("{room}. Exits: {exits}.", room=heading, exits=_exits_text(exits))


def _exits_text(exits: tuple[_Exit, ...]) -> str:
    ordered = sorted(exits, key=lambda way: _DIRECTIONS.index(way.direction))
    parts = [_exit_text(way) for way in ordered if way.room is not None]
    if unexplored := [way.direction.adverb for way in ordered if way.room is None]:
        parts.append(_("{directions} unexplored", directions=listed(unexplored)))
    return with_semicolons(parts) or _("none")


def _exit_text(way: _Exit) -> str:
    if way.is_unnamed:
        return _("a way to {room}", room=way.room)
    if way.loops:
        return _("{direction} loops back", direction=way.direction.adverb)
    if way.one_way:
        return _("{direction} to {room} (one way)", direction=way.direction.adverb, room=way.room)
    return _("{direction} to {room}", direction=way.direction.adverb, room=way.room)


def _leg_line(names: _Names, leg: Leg) -> str:
    values = {"number": leg.number, "origin": names[leg.origin], "target": names[leg.target], "grade": leg.grade.label}
    if leg.shot:
        return _("Step {number}: shot from {origin} into {target}, {grade}.", **values)
    return _("Step {number}: went from {origin} to {target}, {grade}.", **values)
