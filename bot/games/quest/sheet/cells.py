"""Reads the cells of a CSV, .xlsx or .ods file as the text that a spreadsheet shows in them."""

import csv
import re
import warnings
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from io import BytesIO, StringIO
from itertools import islice
from typing import Any
from xml.etree import ElementTree

from msgspec import Struct

from bot.engine import _
from bot.engine.archive import Archive, BadFile

MAX_ROWS, MAX_COLUMNS = 2000, 60  # that are looked at
DATE = "\0"  # starts a cell that a spreadsheet holds as a date, so that what was typed there is lost
_TABLE, _TEXT, _OFFICE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{it}:1.0}}" for it in ("table", "text", "office"))
_NUMBER_FORMAT = re.compile(r"([^#0?]*)([#,]*?)(0*)(?:\.(0+))?([^#0?]*)")


class SheetRow(Struct, frozen=True):
    number: int  # as a spreadsheet shows it
    cells: list[str]


def is_workbook(archive: Archive) -> bool:
    if "mimetype" in archive.files:
        return archive.read("mimetype", 100).startswith(b"application/vnd.oasis.opendocument.spreadsheet")
    return "xl/workbook.xml" in archive.files


def has_pasted_pictures(archive: Archive) -> bool:
    return any(path.startswith(("xl/media/", "Pictures/")) for path in archive.files)


def text_rows(text: str, separator: str) -> list[SheetRow]:
    """Return the rows of a CSV text that are not empty. The separator may also be a dash between spaces."""
    if len(separator) > 1:
        return _filled(line.split(separator, 1) for line in text.split("\n"))
    try:
        return _filled(csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:  # a pasted card may start with a quotation, which is not how CSV quotes
        return _filled(line.split(separator) for line in text.split("\n"))


def workbook_tabs(data: bytes, archive: Archive) -> dict[str, list[SheetRow]]:
    """Return the rows of each visible tab by its name, or raise `BadFile`."""
    archive.require_readable()
    try:
        return dict(_ods_tabs(archive) if "mimetype" in archive.files else _xlsx_tabs(data))
    except (SyntaxError, LookupError, ValueError, TypeError, AttributeError, ArithmeticError):
        raise BadFile(_("The spreadsheet is damaged."), _("Open it, and save it again as .xlsx or CSV.")) from None


def _filled(rows: Iterator[list[str]]) -> list[SheetRow]:
    every = (SheetRow(number, [it.strip() for it in cells[:MAX_COLUMNS]]) for number, cells in enumerate(rows, 1))
    return list(islice((row for row in every if any(row.cells)), MAX_ROWS))


def _xlsx_tabs(data: bytes) -> Iterator[tuple[str, list[SheetRow]]]:
    import openpyxl  # few bots ever need it, and it takes much memory

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions that it does not know
        for tab in openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True).worksheets:
            rows = (list(map(_xlsx_cell, row)) for row in tab.iter_rows(max_row=MAX_ROWS, max_col=MAX_COLUMNS))
            if tab.sheet_state == "visible":
                yield tab.title, _filled(rows)


def _xlsx_cell(cell: Any) -> str:
    return (
        f"{DATE}{cell.value}".removesuffix(" 00:00:00")
        if cell.is_date and cell.value is not None
        else _shown(cell.value, cell.number_format)
    )


def _shown(value: object, number_format: str | None) -> str:
    """Return a value as its format shows it, since Excel stores 50% as 0.5, and 3/8 as 0.375."""
    if type(value) not in (int, float):
        return "" if value is None else str(value)
    pattern = re.sub(r'\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|["\\]', r"\1", (number_format or "").split(";")[0])
    exact = Decimal(f"{value:.15g}").scaleb(2 if "%" in pattern else 0).normalize()
    if "?/" in pattern:
        whole, part = divmod(abs(Fraction(exact).limit_denominator(999)), 1)
        return "-" * (exact < 0) + (" ".join(str(it) for it in (whole, part) if it) or "0")
    if not (found := _NUMBER_FORMAT.fullmatch(pattern)) or not found[3]:
        return f"{exact:f}"
    before, grouping, zeros, decimals, after = found.groups("")
    rounded = exact.quantize(Decimal(1).scaleb(-len(decimals)), ROUND_HALF_UP)
    digits = f"{rounded:,f}" if "," in grouping else f"{rounded:f}".zfill(len(zeros))
    return f"{before}{digits}{after}"


def _ods_tabs(archive: Archive) -> Iterator[tuple[str, list[SheetRow]]]:
    for tab in ElementTree.fromstring(archive.read("content.xml")).iter(f"{_TABLE}table"):
        rows = (
            cells
            for row in tab.iter(f"{_TABLE}table-row")
            for cells in [_ods_cells(row)] * min(MAX_ROWS, int(row.get(f"{_TABLE}number-rows-repeated", 1)))
        )
        yield tab.get(f"{_TABLE}name", ""), _filled(islice(rows, MAX_ROWS))


def _ods_cells(row: ElementTree.Element) -> list[str]:
    cells: list[str] = []
    for cell in row[:MAX_COLUMNS]:
        for space in (*cell.iter(f"{_TEXT}s"), *cell.iter(f"{_TEXT}tab"), *cell.iter(f"{_TEXT}line-break")):
            space.text = " "
        text = "\n".join("".join(paragraph.itertext()) for paragraph in cell.findall(f"{_TEXT}p"))
        value = cell.get(f"{_OFFICE}value", "")
        if value and re.fullmatch(
            r"-?\d+[.,]\d{3}", text
        ):  # 3,142 is a decimal in some countries, and thousands in others
            readings = re.sub("[.,]", ".", text), re.sub("[.,]", "", text)
            text = min(readings, key=lambda reading: abs(float(reading) - float(value)))
        text = text or value
        text = DATE + text if cell.get(f"{_OFFICE}value-type") in ("date", "time") else text
        cells += [text] * min(MAX_COLUMNS, int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
    return cells
