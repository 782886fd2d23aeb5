"""The rooms format as a spreadsheet saves it: commas, semicolons or tabs, and quoted cells."""

import io
import re
from collections.abc import Iterator

from bot.formats.columns import STANDARD, add_row, adopt_header, header
from bot.formats.draft import Draft
from bot.formats.limits import MAX_BYTES
from bot.formats.lines import Line, whole_number
from bot.formats.reading import Unreadable

_DELIMITERS = "|\t;,"
_SAMPLE_LINES = 200
_QUOTED_PIPES = re.compile(r'^(?:"\d++"\||\d++\|"[^"|\n]*+"\|")', re.MULTILINE)
_MISCOUNT = "Give each column one cell, and put double quotes around text that contains the separator."


def delimiter_of(text: str) -> str | None:
    """What separates the cells, or None for the plain form with pipes."""
    if _QUOTED_PIPES.search(text):
        return "|"
    lines = [line[:2000] for line in text.split("\n") if line.strip()][:_SAMPLE_LINES]
    best = max(_DELIMITERS, key=lambda delimiter: _votes(lines, delimiter))
    return None if best == "|" else best


def _votes(lines: list[str], delimiter: str) -> int:
    """How many cells would be numbers or headings. Prose has commas too, but seldom around a bare number."""
    votes = 0
    for line in lines:
        cells = [cell.strip().strip('"') for cell in line.split(delimiter)]
        if len(cells) > 1:
            votes += len(header(cells) or ()) + sum(whole_number(cell) is not None for cell in cells)
    return votes


def read_spreadsheet(text: str, delimiter: str, draft: Draft) -> None:
    rows = list(_rows(text, delimiter))
    margin = min(
        (next(at for at, cell in enumerate(cells) if cell.strip()) for _, cells in rows if _filled(cells) > 2),
        default=0,
    )
    leaves_blanks = not any(cell.strip() == "-1" for _, cells in rows for cell in cells)
    columns, headed = STANDARD, False
    for line, whole_row in rows:
        cells = whole_row[margin:]
        if not draft.records and not headed and (named := header(cells)):
            columns, headed = adopt_header(line, cells, named, draft), True
        elif _is_remark(whole_row, draft):
            draft.skip(Line(line, delimiter.join(cell for cell in whole_row if cell.strip())))
        elif header(cells) != columns:
            while len(cells) > len(columns) and not cells[-1].strip():
                cells.pop()
            if leaves_blanks and 3 <= len(cells) < len(columns):
                cause = f"The row ends early, after {len(cells)} cells, so the rest were taken as empty."
                draft.warn(line, cause, "Check that its exits are in the right columns.")
                cells += [""] * (len(columns) - len(cells))
            add_row(line, cells, columns, draft, _MISCOUNT)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _is_remark(cells: list[str], draft: Draft) -> bool:
    """A title above the table, or a note in it."""
    if not draft.records:
        return _filled(cells) == 1 or (_filled(cells) < 4 and all(whole_number(cell.strip()) is None for cell in cells))
    return _filled(cells) == 1 and whole_number("".join(cells).strip()) is None


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is neither empty nor a comment, with the line that it starts on."""
    import csv

    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            first = next((cell.strip() for cell in cells if cell.strip()), "")
            is_comment = first.startswith("#") and not (first == "#" and header(cells))
            if first and not is_comment and first.casefold() != "sep=":
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise Unreadable(line, "This row's quotes do not pair up.", 'Write a " inside a cell as "".') from None
