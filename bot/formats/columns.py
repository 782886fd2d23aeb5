"""Reads the columns of the rooms format, and turns a row of cells into a room, whatever separated them."""

import re
from collections.abc import Sequence
from itertools import islice

from bot.engine import CARDINALS, Direction, _, listed, ngettext, shortened
from bot.engine.direction import FOREIGN_DIRECTIONS
from bot.engine.i18n import labelled
from bot.formats.draft import Draft, DraftRoom
from bot.formats.errors import Unreadable
from bot.formats.lines import MINUS, Line, one_line, reflow, split_lines, whole_number

Headings = tuple[str, ...]  # "id", "name", "description", a Direction, or "" for a column to ignore

STANDARD: Headings = ("id", "name", "description", *CARDINALS)

# How a record ends, whatever is between its four numbers.
EXITS = re.compile(rf'(?<![\w{MINUS}])(?:[{MINUS}]?\d{{1,9}}+(?!\d)"?\s*+[^\w\s.{MINUS}]?\s*+"?){{4}}[|,;\s]*+$')

_HEADINGS = {
    **dict.fromkeys(("id", "number", "no", "num", "nr", "index", "#"), "id"),
    **dict.fromkeys(("name", "title"), "name"),
    **dict.fromkeys(("description", "desc", "text", "details"), "description"),
    # In Spanish, Portuguese, French, German, Italian and Russian.
    **dict.fromkeys(("número", "numero", "numéro", "nummer", "номер"), "id"),
    **dict.fromkeys(("nombre", "nome", "nom", "название", "имя"), "name"),
    **dict.fromkeys(
        ("descripción", "descripcion", "descrição", "beschreibung", "descrizione", "описание"), "description"
    ),
}
_FILLER = re.compile(r"\(.*|room|area|exits?|^to|[^\w#]|_")
_DIRECTIONS = tuple(Direction)
_NO_EXIT = {"", "-1", "none", "null", "n/a", "na", "nan", *MINUS}
_MAX_HEADING = 40
_MAX_COLUMNS = 200
_MAX_PREAMBLE = 200  # lines
_COMMENT_MARK = re.compile(r"^[\s#/]*+(?:[^\W\d][\w ]*+:)?")  # and a label, as in `// Columns:`
_NOTES = re.compile(r"note|comment|remark|item|object|monster|enem|treasure|dark|lock|image|^\s*[xy]?\s*$", re.I)


def header(cells: Sequence[str]) -> Headings | None:
    """Return the columns that a header row names, in its order, or None if the row is no header."""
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
    """Return the columns by which to read the rows below a header."""
    if columns[3:] == STANDARD[3:] and all(it in ("", usual) for it, usual in zip(columns, STANDARD, strict=True)):
        return STANDARD
    known = [column for column in columns if column]
    exits, in_place_of_exits = set(known).intersection(_DIRECTIONS), len(columns) == len(STANDARD) and "" in columns[3:]
    if not exits or (in_place_of_exits and len(exits) < len(CARDINALS) and not _are_notes(cells, columns)):
        raise not_understood(line, [cell for cell, column in zip(cells, columns, strict=False) if not column] or cells)
    if "id" not in known or len(set(known)) < len(known):
        fix = _("Name each column once: {items}.", items=listed(STANDARD))
        draft.error(line, _("The header row repeats a column, or has none for the id."), fix)
        return STANDARD
    for cell, column in zip(cells, columns, strict=False):
        if not column and cell.strip():
            cause = _("The column “{cell}” was skipped.", cell=shortened(cell))
            draft.warn(line, cause, _("The columns that count are id, name, description and directions."))
    return columns


def not_understood(line: int, cells: Sequence[str]) -> Unreadable:
    named = listed(f"“{shortened(cell, 20)}”" for cell in cells[:8] if cell.strip())
    fix = _("Use id, name, description, and a column for each direction, such as north, that holds a room's number.")
    return Unreadable(line, _("The header is not understood: it has {named}.", named=named), fix)


def might_be_header(cells: Sequence[str]) -> bool:
    """Return whether a row above the records has a short heading for each of a record's columns."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    return len(filled) >= len(STANDARD) - 1 and all(
        len(cell) <= _MAX_HEADING and len(cell.split()) <= 3 and whole_number(cell) is None for cell in filled
    )


def default_columns(text: str, delimiter: str, draft: Draft) -> Headings:
    """Return the columns of the last header in a comment above the records, or else the standard ones."""
    found = None
    for line in islice(split_lines(text), _MAX_PREAMBLE):
        if line.is_comment:
            cells = _COMMENT_MARK.sub("", line.text).replace('"', "").split(delimiter)
            if columns := header(cells):
                while len(columns) > len(STANDARD) and not (columns[-1] or _is_short_heading(cells[len(columns) - 1])):
                    columns = columns[:-1]  # a note after the header
                found = line.number, cells, columns
            elif might_be_header(cells) and not found:
                found = line.number, cells, ("",) * len(cells)
        elif any(whole_number(cell.strip('" ')) is not None for cell in line.text.split(delimiter)[:-1]):
            break
    return columns_from_header(*found, draft) if found else STANDARD


def _is_short_heading(cell: str) -> bool:
    return cell.strip()[:1].isalpha() and len(cell.split()) <= 2


def _are_notes(cells: Sequence[str], columns: Headings) -> bool:
    """Return whether the unknown columns are plainly not exits."""
    return all(column or _NOTES.search(cell) for cell, column in zip(cells, columns, strict=False))


def skip_line(line: Line, draft: Draft) -> None:
    """Skip a line with no fields as a title or a note. Report it if it is a record that has lost its separators."""
    if line.text.lstrip()[:1].isdigit() and EXITS.search(line.text[-100:]):
        cause = _(
            "“{text}” looks like a room, but is not divided into fields as the format asks.", text=shortened(line.text)
        )
        draft.error(line.number, cause, _("Write it as id|name|description|north|east|south|west|."))
    else:
        draft.skip(line)


def fitted(cells: Sequence[str], columns: Headings) -> list[str]:
    """Return a row with one cell for each column, if its missing or extra cells all lie under skipped last columns."""
    last = max(at for at, column in enumerate(columns) if column)
    # Extra cells after a name or a description may be the rest of that text, cut at a separator.
    may_be_text = len(cells) > len(columns) and columns[last] in ("name", "description")
    if columns[-1] or len(cells) <= last or may_be_text:
        return list(cells)
    return [*cells, *[""] * len(columns)][: len(columns)]


def add_row(line: int, cells: Sequence[str], columns: Headings, draft: Draft, miscount_fix: str) -> None:
    """Add the room in `cells`, or say what is wrong with it."""
    row = dict(zip(columns, cells, strict=False))
    number = whole_number(row.get("id", "").strip())
    record = DraftRoom(line, str(number))
    called = _("This room") if number is None else _("Room {number}", number=number)
    if len(cells) != len(columns):
        wanted = labelled(str(len(columns)), listed(column or _("a skipped one") for column in columns[:20]))
        draft.error(
            line,
            _(
                "{called} has {fields}, and needs {wanted}.",
                called=called,
                fields=ngettext("{count} field", "{count} fields", len(cells)),
                wanted=wanted,
            ),
            miscount_fix,
        )
    elif number is None or number < 0:
        cause = _("The id “{row}” is not a room number.", row=shortened(row["id"]))
        draft.error(line, cause, _("Give the room a whole number, from 0 up."))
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
            cause = _(
                "Room {id} has “{cell}” as its exit {column}, which is not a room number.",
                id=record.id,
                cell=shortened(cell),
                column=column,
            )
            draft.error(record.line, cause, _("Write the number of the room that it leads to, or -1 for no exit."))
        elif target >= 0:
            record.exits[column] = str(target)


def _heading(cell: str) -> str:
    word = _FILLER.sub("", cell.casefold()) if len(cell) <= _MAX_HEADING else ""
    return _HEADINGS.get(word) or Direction.parse(word.removesuffix("id")) or FOREIGN_DIRECTIONS.get(word) or ""
