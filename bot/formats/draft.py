"""Collects a map while it is being read. Readers add rooms and problems, and `finish` checks and links the whole."""

from collections.abc import Iterable

from msgspec import Struct

from bot.engine import N_, Direction, Grid, Problem, Reading, Room, World, _, number, shortened
from bot.engine.world import NO_DESCRIPTION
from bot.formats.errors import MissingRoom, Unreadable
from bot.formats.limits import MAX_ERRORS, MAX_NAME, MAX_ROOMS, MAX_TEXT
from bot.formats.lines import Line, one_line
from bot.formats.lint import abridged, lint

_NONE = {
    "room": N_("The file has no rooms."),
    "cave": N_("The file has no caves."),
    "area": N_("The file has no areas."),
}


class DraftRoom(Struct):
    """Holds a room as its file gives it, where exits name their targets by id."""

    line: int
    id: str
    name: str = ""
    text: str = ""
    exits: dict[Direction, str] = {}


class Draft:
    """Collects rooms and problems. `noun` is what the format calls a room."""

    def __init__(self, format: str, noun: str = "room") -> None:
        self.format = format
        self._noun, self.noun = noun, _(noun)  # what is stored stays in English
        self.title = ""
        self.start: str | None = None  # None for the lowest number
        self.grid: Grid | None = None
        self.records: dict[str, DraftRoom] = {}
        self.errors: list[Problem] = []
        self.warnings: list[Problem] = []
        self._repeats: list[DraftRoom] = []

    def error(self, line: int, cause: str, fix: str, kind: type[Problem] = Problem) -> None:
        if len(self.errors) == MAX_ERRORS:
            raise Unreadable(
                0, _("Reading stopped after {most} errors.", most=number(MAX_ERRORS)), _("Mend these, and check again.")
            )
        self.errors.append(kind(line, cause, fix))

    def warn(self, line: int, cause: str, fix: str = "") -> None:
        self.warnings.append(Problem(line, cause, fix))

    def skip(self, line: Line) -> None:
        """Pass over text outside any record: the title if it comes first, and otherwise with a warning."""
        text = one_line(line.text)
        if not self.records and text.isdecimal():
            return  # a count of the records, for programs that need one
        if self.records or self.title:
            cause = _("“{text}” is not part of any {noun}, and was skipped.", text=shortened(text), noun=self.noun)
            self.warn(line.number, cause, _("Start the line with # to make it a comment."))
        else:
            self.title = text

    def add(self, record: DraftRoom) -> None:
        """Add even a record with errors, so that the exits to it are not reported as well."""
        if len(record.name) > MAX_NAME:
            self._too_long(record, _("name"), len(record.name), MAX_NAME)
        if len(record.text) > MAX_TEXT:
            self._too_long(record, _("description"), len(record.text), MAX_TEXT)
        if first := self.records.get(record.id):
            cause = _(
                "{room} is defined twice: its id is already used on line {line}.",
                room=self._called(record.id),
                line=first.line,
            )
            self.error(record.line, cause, _("Give one of them another number, or delete it."))
            self._repeats.append(record)
        else:
            self.check_count(len(self.records) + 1)
            self.records[record.id] = record

    def check_count(self, count: int) -> None:
        if count > MAX_ROOMS:
            raise Unreadable(
                0,
                _("The map has more than the limit of {most} rooms.", most=number(MAX_ROOMS)),
                _("Split it into smaller maps."),
            )

    def start_at_zero(self) -> None:
        if self.records and "0" not in self.records:
            self.start = self._lowest()
            cause = _("There is no {noun} 0, so play starts in {noun} {start}.", noun=self.noun, start=self.start)
            self.warn(self.records[self.start].line, cause, _("Number the starting {noun} 0.", noun=self.noun))

    def finish(self) -> Reading:
        """Return the world and its warnings, or every error. Raise `Unreadable` if there are too many."""
        if not self.records and not self.errors:
            self.error(0, _(_NONE[self._noun]), _("Add some, in the {format} format.", format=self.format))
        self._check_exits([*self.records.values(), *self._repeats])
        if self.errors:
            return self.failed()
        index = {id: position for position, id in enumerate(self.records)}
        rooms = tuple(
            Room(
                record.id,
                record.name or f"{self._noun.capitalize()} {shortened(record.id)}",
                record.text or NO_DESCRIPTION,
                {direction: index[target] for direction, target in record.exits.items()},
            )
            for record in self.records.values()
        )
        start = index[self._lowest() if self.start is None else self.start]
        world = World(self.format, rooms, start, shortened(self.title, MAX_NAME), self.grid)
        lines = [record.line for record in self.records.values()]
        return Reading(self.format, world, (), (*abridged(self.warnings), *lint(world, lines, self.noun)))

    def failed(self, *last: Problem) -> Reading:
        errors = sorted(self.errors, key=lambda problem: problem.line)
        return Reading(self.format, None, (*errors, *last), abridged(self.warnings))

    def _too_long(self, record: DraftRoom, part: str, length: int, most: int) -> None:
        cause = _(
            "{room} has a {part} of {length} characters, over the limit of {most}.",
            room=self._called(record.id),
            part=part,
            length=number(length),
            most=number(most),
        )
        self.error(record.line, cause, _("Shorten it."))

    def _check_exits(self, records: Iterable[DraftRoom]) -> None:
        for record in records:
            for direction, target in record.exits.items():
                if target not in self.records:
                    self._missing(record, direction, target)

    def _missing(self, record: DraftRoom, direction: Direction, target: str) -> None:
        # The author of an adjacency list chose no directions.
        way = _("a tunnel") if self.format == "adjacency" else _("an exit {direction}", direction=direction.adverb)
        cause = _(
            "{room} has {way} to {noun} {target}, which does not exist.",
            room=self._called(record.id),
            way=way,
            noun=self.noun,
            target=target,
        )
        no_exit = _("write -1 for no exit") if self.format == "rooms" else _("remove the tunnel")
        self.error(
            record.line,
            cause,
            _("Add {noun} {target}, correct the number, or {no_exit}.", noun=self.noun, target=target, no_exit=no_exit),
            MissingRoom,
        )

    def _called(self, id: str) -> str:
        return f"{self.noun.capitalize()} {shortened(id)}"

    def _lowest(self) -> str:
        return min(self.records, key=int)
