"""Reads the rooms format as a spreadsheet saves it: with commas, semicolons or tabs, and quoted cells."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from bot.engine import N_, _, number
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
from bot.formats.errors import Unreadable
from bot.formats.limits import MAX_TEXT
from bot.formats.lines import Line, content_lines, whole_number

_DELIMITERS = "|\t;,"
_SAMPLE = 50  # lines
_MAX_CELLS = 100  # of a row that are told apart; a sheet may be saved with thousands of empty columns
_QUOTED_PIPES = re.compile(r'^(?:"\d++"\||\d++\|"[^"|\n]*+"\|")|\|"[^"|\n]*+""', re.MULTILINE)
_MISCOUNT = N_("Give each column one cell, and put double quotes around text that contains the separator.")


def delimiter_of(text: str) -> str | None:
    """Return what separates the cells, or None for the plain form with pipes."""
    lines = [line.text for line in islice(content_lines(text), _SAMPLE)]
    best = max(_DELIMITERS, key=lambda delimiter: sum(_votes(line, delimiter) for line in lines))
    return None if best == "|" and not ('"' in text and _QUOTED_PIPES.search(text)) else best


def _votes(line: str, delimiter: str) -> int:
    """Count the cells that would be numbers or headings. Prose has commas too, but seldom around a bare number."""
    cells = [cell.strip().strip('"') for cell in line.split(delimiter, _MAX_CELLS)]
    if len(cells) == 1:
        return 0
    return len(header(cells) or ()) + sum(whole_number(cell) is not None for cell in cells)


def read_spreadsheet(text: str, delimiter: str, draft: Draft) -> None:
    margin = None  # empty columns to the left of the table
    leaves_blanks = not re.search(r'-1"?\s*+(?:[|,;]|$)', text, re.MULTILINE)
    columns: Headings = ()
    for line, row in _rows(text, delimiter):
        filled = [at for at, cell in enumerate(row) if cell.strip()]
        numbered = any(whole_number(row[at].strip()) is not None for at in filled)
        if not (draft.records or columns or header(row)) and might_be_header(row):
            raise not_understood(line, row)
        if len(filled) == 1 or not (numbered or draft.records or header(row)):
            skip_line(Line(line, delimiter.join(row[at] for at in filled)), draft)
            continue
        margin = filled[0] if margin is None else margin
        if named := header(row[margin : filled[-1] + 1]):
            columns = columns_from_header(line, row[margin:], named, draft)
            continue
        columns = columns or default_columns(text, delimiter, draft)
        cells = fitted(row[margin : max(filled[-1] + 1, margin + len(columns))], columns)
        if leaves_blanks and 3 <= len(cells) < len(columns):
            cause = _("The row ends after {count} cells, so the rest were taken as empty.", count=len(cells))
            draft.warn(line, cause, _("Check that its exits are in the right columns."))
            cells += [""] * (len(columns) - len(cells))
        add_row(line, cells, columns, draft, _(_MISCOUNT))


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that is neither empty nor a comment, with the line that it starts on."""
    reader, line = csv.reader(StringIO(_requoted(text, delimiter)), delimiter=delimiter), 1
    try:
        for row in reader:
            cells = [re.sub(r"\\ *+\n", "", cell) if "\\" in cell else cell for cell in row]
            if any(map(str.strip, cells)) and not cells[0].startswith("# "):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise Unreadable(
            line, _("A cell is over the limit of {most} characters.", most=number(MAX_TEXT)), _("Shorten it.")
        ) from None


def _requoted(text: str, delimiter: str) -> str:
    """Return the text as strict CSV with no comments.

    Without this, `csv` drops the quotes of `"Halt!" he says`, and reads on past a stray one.
    """
    mark = re.escape(delimiter)
    comment = rf'^[ {mark}]*+(?:#(?!\s*{mark}\s*name).*+|//.*+|"?sep=."?[ {mark}]*+)$'
    cell = rf'(?<![^{mark}\n])(?: *+("(?:[^"]++|"")*") *+(?={mark}|\n|\Z)|((?:[^{mark}\n\\]++|\\ *+\n?)+))'

    def strict(found: re.Match[str]) -> str:
        return '"{}"'.format(found[2].replace('"', '""')) if found[2] else found[1] or ""

    return re.sub(f"{comment}|{cell}", strict, text, flags=re.MULTILINE | re.IGNORECASE)
