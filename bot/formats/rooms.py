"""Reads the rooms format: `id|name|description|north|east|south|west|`, wrapped over any number of lines."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from bot.engine import N_, Problem, ReadOptions, _
from bot.formats.columns import (
    Headings,
    add_row,
    columns_from_header,
    default_columns,
    fitted,
    header,
    might_be_header,
    not_understood,
    skip_line,
)
from bot.formats.draft import Draft
from bot.formats.lines import MINUS, Line, content_lines, split_lines, whole_number
from bot.formats.spreadsheet import delimiter_of, read_spreadsheet

_OPENING = re.compile(rf"\s*+\d++\s*+\|\s*+(?:\|\s*+)?[^\d|{MINUS}]|\s*+\d++\s*+\|[^|]*?[^\W\d]")  # an id, then words
_ID = re.compile(r"\s*+\d++\s*+\|")
_ONLY_EXITS = re.compile(rf"[\d\s|{MINUS}]++(?:#.*)?")
_SAMPLE = 200  # lines
_OTHER_LAYOUTS = (
    (
        re.compile(r"[|,;\t][ \"]*+(?:north|south|east|west|up|down|[nsew]) *+[:=] *+\w|\|(?:-?\d++, *+){3}", re.I),
        N_("A room's exits are written together in one field."),
        N_("Give each direction a field of its own, with -1 for no exit: id|name|description|north|east|south|west|."),
    ),
    (
        re.compile(r'^[ "]*+[^\W\d][\w ]*+"?([|,;\t])(?:[^|,;\t]*+\1){5}'),
        N_("The rooms have names in place of numbers."),
        N_("Number them from 0, and write each as id|name|description|north|east|south|west|, with -1 for no exit."),
    ),
)
_MISCOUNT = N_("Put a | after each field, -1 where there is no exit, and no | inside the text.")


def read_rooms(text: str, options: ReadOptions, draft: Draft) -> None:
    if delimiter := delimiter_of(text):
        read_spreadsheet(text, delimiter, draft)
    else:
        _read_piped(text, draft)
    _take_zeros_as_walls(draft)
    draft.start_at_zero()


def explain_layout(text: str) -> Problem | None:
    """Return one error for a table of rooms that is laid out in another way than ours, or None."""
    lines = list(islice(content_lines(text), _SAMPLE))
    for pattern, cause, fix in _OTHER_LAYOUTS:
        found = [line for line in lines if pattern.search(line.text[:2000])]
        if len(found) * 2 >= len(lines) > 0:
            return Problem(found[0].number, cause, fix)
    return None


def _take_zeros_as_walls(draft: Draft) -> None:
    walled = [room for room in draft.records.values() if "0" in room.exits.values()]
    if "0" not in draft.records and len(walled) * 2 > len(draft.records):
        draft.warn(walled[0].line, _("There is no room 0, so 0 was read as no exit."), _("Write -1 for no exit."))
        for room in walled:
            room.exits = {direction: target for direction, target in room.exits.items() if target != "0"}


def _read_piped(text: str, draft: Draft) -> None:
    lines = _without_borders(list(split_lines(text)))
    columns, first = _preamble(lines, draft)
    columns = columns or default_columns(text, "|", draft)
    records: list[tuple[Line, list[str]]] = []
    count = 0
    for record in _records(lines[first:], len(columns)):
        records.append((record, _cells(record.text, len(columns))))
        count += "|" in record.text
        draft.check_count(count)
    open_ended = _is_open_ended([cells for _line, cells in records if len(cells) > 1], len(columns))
    for record, cells in records:
        if len(cells) == 1:
            skip_line(record, draft)
        elif header(cells) != columns:
            if not cells[-1].strip() and not open_ended:
                cells.pop()
            for line, row in _side_by_side(record.number, cells, columns):
                add_row(line, fitted(row, columns), columns, draft, _(_MISCOUNT))


def _is_open_ended(rows: Sequence[list[str]], width: int) -> bool:
    """Return whether a last | starts an empty field, as in a file that never writes -1 or closes a record."""
    return (
        all(len(cells) == width for cells in rows)
        and not any(cell.strip() == "-1" for cells in rows for cell in cells[3:])
        and any(not cell.strip() for cells in rows for cell in cells[3:-1])
    )


def _without_borders(lines: list[Line]) -> list[Line]:
    """Return the lines without the | before each row and the rule under the header that Markdown has."""
    if not all(line.text.lstrip().startswith(("|", "#")) for line in lines if "|" in line.text):
        return lines
    return [Line(number, text.lstrip().removeprefix("|")) for number, text in lines if text.strip("|:=+- \t")]


def _preamble(lines: Sequence[Line], draft: Draft) -> tuple[Headings | None, int]:
    """Read any title and header. Return the columns that the header names, and where the records start."""
    for position, line in enumerate(lines):
        cells = line.text.split("|")
        if line.is_comment and cells[0].strip() != "#":
            continue
        if columns := header(cells):
            return columns_from_header(line.number, cells, columns, draft), position + 1
        following = lines[position + 1].text if position + 1 < len(lines) else ""
        opens = _ID.match(line.text) or (line.text.isdecimal() and following.startswith("|"))
        if opens or sum(bool(cell.strip()) for cell in cells) > 2:
            if not opens and might_be_header(cells) and _ID.match(following):
                raise not_understood(line.number, cells)
            return None, position
        if line.is_content and line.text.replace("|", "").strip():
            skip_line(Line(line.number, line.text.strip().strip("|")), draft)
    return None, len(lines)


def _records(lines: Sequence[Line], width: int) -> Iterator[Line]:
    """Gather the lines of each record. A record that lacks a field still ends where the next one opens."""
    parts: list[str] = []
    first = pipes = 0
    for line in lines:
        more = line.text.count("|")
        in_prose = 0 < pipes < 3
        if not in_prose and not (line.is_content and _says_something(line.text, more, width)):
            continue
        if in_prose and line.text.lstrip().startswith("# ") and not more:
            continue
        in_id = len(parts) == 1 and parts[0].isdecimal() and _ID.match(parts[0] + line.text)
        if parts and not in_id and not _continues(line.text, pipes, more, width):
            yield Line(first, "\n".join(parts))
            parts, pipes = [], 0
        if not parts:
            first = line.number
        parts.append(line.text)
        pipes += more
    if parts:
        yield Line(first, "\n".join(parts))


def _says_something(text: str, pipes: int, width: int) -> bool:
    """Return False for a rule or an empty row of a table, and True for any other line."""
    return bool(text.strip("|:=+_- \t")) or (pipes < width - 1 and "--" not in text and "==" not in text)


def _continues(text: str, pipes: int, more: int, width: int) -> bool:
    """Return whether a line with `more` pipes belongs to the record that so far has `pipes`."""
    if not pipes or pipes >= width:
        return False
    if pipes >= 3:  # among the exits
        return pipes + more <= width and bool(_ONLY_EXITS.fullmatch(text))
    return not _OPENING.match(text) or pipes + more == width


def _cells(text: str, width: int) -> list[str]:
    """Return a record's fields, without a comment after them or any spare pipes."""
    cells = text.split("|")
    if len(cells) > width:
        cells[-1] = cells[-1].partition("#")[0]
    while len(cells) > width + 1 and not cells[-1].strip() and not cells[-2].strip():
        cells.pop()
    return cells


def _side_by_side(line: int, cells: list[str], columns: Headings) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows in `cells`. There are several if whole records share a line."""
    width, id_at = len(columns), columns.index("id")
    several = len(cells) > width and len(cells) % width == 0
    if not several or any(whole_number(cell.strip()) is None for cell in cells[id_at::width]):
        yield line, cells
        return
    for start in range(0, len(cells), width):
        row = cells[start : start + width]
        yield line, row
        line += sum(cell.count("\n") for cell in row)
