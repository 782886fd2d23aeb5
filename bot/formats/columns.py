"""The columns of the rooms format, and how a row of cells becomes a room, whatever separated them."""

import re
from collections.abc import Sequence

from bot.engine import CARDINALS, Direction, counted, listed, shortened
from bot.formats.draft import Draft, DraftRoom
from bot.formats.lines import MINUS, Line, one_line, reflow, whole_number

Headings = tuple[str, ...]  # "id", "name", "description", a Direction, or "" for a column to ignore

STANDARD: Headings = ("id", "name", "description", *CARDINALS)

# How a record ends, whatever is between its four numbers.
EXITS = re.compile(rf'(?<![\w{MINUS}])(?:[{MINUS}]?\d{{1,9}}+(?!\d)"?\s*+[^\w\s.{MINUS}]?\s*+"?){{4}}[|,;\s]*+$')

_HEADINGS = {
    **dict.fromkeys(("id", "number", "no", "num", "nr", "index", "#"), "id"),
    **dict.fromkeys(("name", "title"), "name"),
    **dict.fromkeys(("description", "desc", "text", "details"), "description"),
}
_FILLER = re.compile(r"room|area|exit|^to|[^\w#]|_")
_DIRECTIONS = tuple(Direction)
_NO_EXIT = {"", "-1", "none", "null", "n/a", "na", "nan", *MINUS}
_MAX_HEADING = 40
_MAX_COLUMNS = 200


def header(cells: Sequence[str]) -> Headings | None:
    """The columns that a header row names, in its order; None if the row is no header."""
    if (
        not 3 <= len(cells) <= _MAX_COLUMNS
        or cells[0].isdecimal()
        or any(whole_number(cell.strip()) is not None for cell in cells)
    ):
        return None
    named = [_heading(cell) for cell in cells]
    if sum(map(bool, named)) < 3:
        return None
    for position, column in enumerate(("id", "name")):  # `Room` may head either
        if column not in named and not named[position]:
            named[position] = column
    while not named[-1] and not cells[len(named) - 1].strip():
        named.pop()
    return tuple(named)


def columns_from_header(line: int, cells: Sequence[str], columns: Headings, draft: Draft) -> Headings:
    """The columns to read the rows below a header by."""
    if len(columns) == len(STANDARD) and all(
        ours in ("", usual) for ours, usual in zip(columns, STANDARD, strict=True)
    ):
        return STANDARD
    known = [column for column in columns if column]
    if "id" not in known or len(set(known)) < len(known):
        fix = f"Name each column once: {listed(STANDARD)}."
        draft.error(line, "The header row repeats a column, or has none for the id.", fix)
        return STANDARD
    for cell, column in zip(cells, columns, strict=False):
        if not column and cell.strip():
            cause = f"The column “{shortened(cell)}” was skipped."
            draft.warn(line, cause, "The columns that count are id, name, description and directions.")
    return columns


def skip_line(line: Line, draft: Draft) -> None:
    """A line with no fields is a title or a note, unless it is a record that has lost its separators."""
    if line.text.lstrip()[:1].isdigit() and EXITS.search(line.text[-100:]):
        cause = f"“{shortened(line.text)}” looks like a room, but is not divided into fields as the format asks."
        draft.error(line.number, cause, "Write it as id|name|description|north|east|south|west|.")
    else:
        draft.skip(line)


def add_row(line: int, cells: Sequence[str], columns: Headings, draft: Draft, miscount_fix: str) -> None:
    """Add the room in `cells`, or say what is wrong with it."""
    row = dict(zip(columns, cells, strict=False))
    number = whole_number(row.get("id", "").strip())
    record = DraftRoom(line, str(number))
    called = "This room" if number is None else f"Room {number}"
    if len(cells) != len(columns):
        wanted = f"{len(columns)}: {listed(column or 'a skipped one' for column in columns[:20])}"
        draft.error(line, f"{called} has {counted(len(cells), 'field')}, and needs {wanted}.", miscount_fix)
    elif number is None or number < 0:
        cause = f"The id “{shortened(row['id'])}” is not a room number."
        draft.error(line, cause, "Give the room a whole number, from 0 up.")
    else:
        record.name, record.text = one_line(row.get("name", "")), reflow(row.get("description", ""))
        _add_exits(record, row, draft)
    if number is not None and number >= 0:
        draft.add(record)


def _add_exits(record: DraftRoom, row: dict[str, str], draft: Draft) -> None:
    for column in filter(row.__contains__, _DIRECTIONS):
        if row[column] == "-1":
            continue  # half of most files, so worth the short cut
        cell = row[column].partition(" #")[0].strip()
        target = -1 if cell.casefold() in _NO_EXIT else whole_number(cell)
        if target is None or target < -1:
            cause = f"Room {record.id} has “{shortened(cell)}” as its exit {column}, which is not a room number."
            draft.error(record.line, cause, "Write the number of the room that it leads to, or -1 for no exit.")
        elif target >= 0:
            record.exits[column] = str(target)


def _heading(cell: str) -> str:
    word = _FILLER.sub("", cell.casefold()) if len(cell) <= _MAX_HEADING else ""
    return _HEADINGS.get(word) or Direction.parse(word.removesuffix("id")) or ""
