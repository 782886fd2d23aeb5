"""The rooms format as a spreadsheet saves it: commas, semicolons or tabs, and quoted cells.

The cells are split here and not by `csv`, which either drops the quotes from `"Halt!" he says` and lets a
stray one swallow the rows below it, or refuses both.
"""

import re
from collections.abc import Iterator
from itertools import islice

from bot.formats.columns import STANDARD, add_row, adopt_header, header, pass_over
from bot.formats.draft import Draft
from bot.formats.lines import Line, content_lines, whole_number

_DELIMITERS = "|\t;,"
_SAMPLE = 50  # lines
_MAX_CELLS = 100  # of a row that are told apart; a sheet may be saved with thousands of empty columns
_QUOTED_PIPES = re.compile(r'^(?:"\d++"\||\d++\|"[^"|\n]*+"\|")|\|"[^"|\n]*+""', re.MULTILINE)
_MISCOUNT = "Give each column one cell, and put double quotes around text that contains the separator."


def delimiter_of(text: str) -> str | None:
    """What separates the cells, or None for the plain form with pipes."""
    lines = [line.text for line in islice(content_lines(text), _SAMPLE)]
    best = max(_DELIMITERS, key=lambda delimiter: sum(_votes(line, delimiter) for line in lines))
    return None if best == "|" and not ('"' in text and _QUOTED_PIPES.search(text)) else best


def _votes(line: str, delimiter: str) -> int:
    """How many cells would be numbers or headings. Prose has commas too, but seldom around a bare number."""
    cells = [cell.strip().strip('"') for cell in line.split(delimiter, _MAX_CELLS)]
    if len(cells) == 1:
        return 0
    return len(header(cells) or ()) + sum(whole_number(cell) is not None for cell in cells)


def read_spreadsheet(text: str, delimiter: str, draft: Draft) -> None:
    margin = None  # empty columns to the left of the table
    leaves_blanks = not re.search(r'-1"?\s*+(?:[|,;]|$)', text, re.MULTILINE)
    columns = STANDARD
    for line, row in _rows(text, delimiter):
        filled = [at for at, cell in enumerate(row) if cell.strip()]
        numbered = any(whole_number(row[at].strip()) is not None for at in filled)
        if len(filled) == 1 or not (numbered or draft.records or header(row)):
            pass_over(Line(line, delimiter.join(row[at] for at in filled)), draft)
            continue
        margin = filled[0] if margin is None else margin
        cells = row[margin : max(filled[-1] + 1, margin + len(columns))]
        if named := header(cells):
            columns = adopt_header(line, cells, named, draft)
            continue
        if leaves_blanks and 3 <= len(cells) < len(columns):
            cause = f"The row ends after {len(cells)} cells, so the rest were taken as empty."
            draft.warn(line, cause, "Check that its exits are in the right columns.")
            cells += [""] * (len(columns) - len(cells))
        add_row(line, cells, columns, draft, _MISCOUNT)


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is neither empty nor a comment, with the line that it starts on."""
    mark = re.escape(delimiter)
    cell = re.compile(rf' *+"((?:[^"]++|"")*)" *+(?={mark}|\n|\Z)|((?:[^{mark}\n\\]++|\\ *+\n?)*)')
    ignored = re.compile(rf'[ {mark}]*+(?:#(?!\s*{mark}\s*name).*+|"?sep=."?[ {mark}]*+|)(?:\n|\Z)', re.IGNORECASE)
    line, position = 1, 0
    while position < len(text):
        start = position
        if skipped := ignored.match(text, position):
            position = skipped.end()
        else:
            cells, position = _row(text, position, cell, delimiter)
            if any(map(str.strip, cells)) and not cells[0].startswith("# "):
                yield line, cells
        line += text.count("\n", start, position)


def _row(text: str, position: int, cell: re.Pattern[str], delimiter: str) -> tuple[list[str], int]:
    """The cells of the row at `position`, and where the next row starts."""
    cells: list[str] = []
    while len(cells) < _MAX_CELLS and (found := cell.match(text, position)):
        content = found[2] if found[1] is None else found[1].replace('""', '"')
        cells.append(re.sub(r"\\ *+\n", "", content) if "\\" in content else content)
        position = found.end() + 1
        if not text.startswith(delimiter, found.end()):
            return cells, position
    end = found_at if (found_at := text.find("\n", position)) >= 0 else len(text)
    return [*cells, text[position:end].replace(delimiter, "")], end + 1
