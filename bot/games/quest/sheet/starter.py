"""Writes the sheet of questions that a teacher starts from."""

import csv
from io import BytesIO, StringIO

_ROWS = (
    ("My first quiz",),
    ("One attempt", "no"),
    ("Question", "Answer", "Wrong 1", "Wrong 2", "Wrong 3", "Points", "Tries", "Room", "Nudge", "Explanation"),
    ("Which of these is a mammal?", "Whale", "Shark", "Trout", "Squid", "1", "1", "Harbour", "", "It breathes air."),
    ("How many sides has a hexagon?", "6 | six", "", "", "", "1", "3", "Harbour", "Think of a honeycomb."),
    ("Sound travels faster than light.", "False", "", "", "", "2", "1", "Lighthouse"),
)
_WIDTHS = {"A": 45, "I": 25, "J": 25}


def as_csv() -> bytes:
    csv.writer(file := StringIO()).writerows(_ROWS)
    return file.getvalue().encode()


def as_xlsx() -> bytes:
    """Return the sheet with its columns formatted as text, so that 3/8 and 0451 stay as they are typed."""
    import openpyxl  # few bots ever need it, and it takes much memory

    workbook = openpyxl.Workbook()
    tab = workbook.worksheets[0]
    for row in _ROWS:
        tab.append(row)
    for letter in "ABCDEFGHIJ":
        tab.column_dimensions[letter].width = _WIDTHS.get(letter, 12)
        for part in (tab.column_dimensions[letter], *tab[letter]):
            part.number_format = "@"
    workbook.save(file := BytesIO())
    return file.getvalue()
