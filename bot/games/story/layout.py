"""Turns what a machine printed on a screen of 80 columns into the parts of a card."""

import re
from itertools import count
from textwrap import dedent

from msgspec import Struct

from bot.engine import Style, shortened, styled, unstyled
from bot.games.story.state import Asks
from bot.interpreters.turns import Output, Wants

MAX_STATUS_ROWS = 3
MAX_PLACE, MAX_STATUS = 80, 300
_GAP = re.compile(r" {2,}| (?=(?:Location|Place|Room|Score|Moves|Turns|Time): )")
_LABEL_GAP = re.compile(r": {2,}")
_PLACE_LABEL = re.compile(r"^(?:Location|Place|Room): ")
_FIGURE = re.compile(r"[^:]*: ?-?\d|[\W\d]+$")
_TIMER = re.compile(r"\d[:/]\d|\d+ ?(?:seconds?|secs?|minutes?|mins?|hours?|turns?|moves?|days?|[ap]\.?m)\b", re.I)
_SCORE = re.compile(r"\b(?:Score|Punkte|Puntos|Punti|Poäng|Points): *(-?\d{1,9})\b|^(-?\d{1,9})/\d+$", re.I)
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_WIDE_GAP = re.compile(r"(?:\A|(?<=\S)) {12,}")
_BLANK_LINES = re.compile(r"\n(?: *\n){2,}")
_PROMPT, _OWN_PROMPT = re.compile(r">+ *$"), re.compile(r"[^\s>] *>>+ *$")
_ASKS: dict[Wants, Asks] = {
    Wants.LINE: "line",
    Wants.KEY: "key",
    Wants.CHOICE: "choice",
    Wants.EVENT: "event",
    Wants.NOTHING: "nothing",
}


class Layout(Struct, frozen=True):
    text: str  # styled
    place: str
    status: str
    asks: Asks


def lay_out(output: Output, last_place: str = "") -> Layout:
    """Return a turn's text, place and status.

    A few rows above the text are a status line. Anything else there is a menu or a drawing, and keeps its shape.
    """
    asks, spans = _ASKS[output.wants], _trimmed(output.spans)
    if asks == "line" and len(spans) > 1 and spans[-1][0] == Style.FIXED and spans[-2][1].rstrip().endswith("\n>"):
        style, text = spans[-2]  # a box was drawn after the prompt
        spans = [*spans[:-2], (style, text.rstrip().removesuffix(">")), spans[-1], (Style.PLAIN, "\n>")]
    if asks == "line" and spans and _PROMPT.search(spans[-1][1][-10:]):
        # A question that ends in >> is the story's own, as in “Pick a number >>”.
        asks = "line" if _OWN_PROMPT.search(spans[-1][1][-10:]) else "command"
        spans = _trimmed([*spans[:-1], (spans[-1][0], spans[-1][1].rstrip("> "))])
    rows, shown = [unstyled(row) for row in output.panel if row.strip()], spans
    if _is_drawing(output.panel, rows):
        asks = "menu" if asks == "key" else asks
        shown = _trimmed([(Style.FIXED, _drawing(output, asks)), (Style.PLAIN, "\n\n"), *spans])
        rows = rows[:1] if output.panel[0].strip() and not _is_spaced_out(rows[0]) else []
    parts = _status_parts(rows)
    place = _place_among(parts, spans, last_place, has_moved=output.moved is not None)
    status = shortened(" · ".join(part for part in parts if part != place), MAX_STATUS)
    return Layout(
        _BLANK_LINES.sub("\n\n", styled(shown)), shortened(_PLACE_LABEL.sub("", place), MAX_PLACE), status, asks
    )


def score_in(status: str) -> int:
    found = _SCORE.search(status)
    return int(found[1] or found[2]) if found else 0


def _is_drawing(panel: list[str], rows: list[str]) -> bool:
    starts_low = bool(rows) and not any(row.strip() for row in panel[:2])
    return len(rows) > MAX_STATUS_ROWS or starts_low or any(map(_is_spaced_out, rows))


def _is_spaced_out(row: str) -> bool:
    """Return whether a row is written a letter at a time, as a title or a board is."""
    words = row.split()
    return len(words) > 3 and all(len(word) == 1 for word in words) and any(map(str.isalnum, words))


def _drawing(output: Output, asks: Asks) -> str:
    """Return the panel as text that a card has room for, with a mark before what is selected in a menu."""
    rows = list(output.panel)
    # A menu's heading is highlighted too, in one block from the top.
    highlighted = dict(output.selected)
    top = next(row for row, text in enumerate(rows) if text.strip())
    heading = next(row for row in count(top) if row not in highlighted)
    selected = {row: column for row, column in highlighted.items() if row > heading}
    if asks == "menu" and not selected and output.cursor and ":" in "".join(rows[output.cursor[0] :][:1]):
        row, column = output.cursor  # in a form, at the field that is being filled in
        rows[row] = f"{rows[row][:column]:{column}}_{rows[row][column + 1 :]}"
    elif asks == "menu" and 0 < len(selected) <= 2:
        rows = [f"  {row}" if row else row for row in rows]
        for row, column in selected.items():
            before, after = rows[row][: column + 2], rows[row][column + 2 :]
            rows[row] = f"{before.removesuffix('  ')}▶ {after}"
    text = dedent("\n".join(rows)).strip("\n")
    is_prose = len(re.findall(r"[^\W\d_]{3,}", text)) * 8 > len(text.replace(" ", ""))  # a board's gaps are part of it
    return _WIDE_GAP.sub("    ", text) if asks == "menu" and is_prose else text


def _status_parts(rows: list[str]) -> list[str]:
    parts = [part for row in rows for part in _GAP.split(_LABEL_GAP.sub(": ", row.strip()))]
    return [part for part in parts if _LETTER_OR_DIGIT.search(part)]  # the rest is drawing


def _place_among(parts: list[str], spans: list[tuple[int, str]], last_place: str, *, has_moved: bool) -> str:
    """Return the part of a status line that names the place, or else the heading that the story last gave a room."""
    names = [part for part in parts if not _FIGURE.match(part)]
    lines = "".join(text for _style, text in spans).casefold().split("\n")
    headings = [text.strip() for style, text in spans if style & Style.BOLD and text.strip().casefold() in lines[:-1]]
    found = (
        *filter(_PLACE_LABEL.match, parts),
        *(name for name in names if name == last_place or any(it.startswith(name.casefold()) for it in lines)),
        *(name for name in names if not _TIMER.search(name)),
        *(headings[-1:] if has_moved or (parts and not last_place) else ()),
        last_place if parts else "",
    )
    return found[0]


def _trimmed(spans: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Return the spans without blank lines at either end."""
    visible = [index for index, (_style, text) in enumerate(spans) if text.strip()]
    if not visible:
        return []
    kept = spans[visible[0] : visible[-1] + 1]
    kept[0] = kept[0][0], re.sub(r"\A\s*\n", "", kept[0][1])
    kept[-1] = kept[-1][0], kept[-1][1].rstrip()
    return kept
