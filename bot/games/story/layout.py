"""Turns what a machine printed on a screen of 80 columns into the parts of a card."""

import re
from textwrap import dedent

from msgspec import Struct

from bot.engine import Style, shortened, styled, unstyled
from bot.games.story.state import Asks
from bot.interpreters.turns import Output, Wants

MAX_STATUS_ROWS = 3
MAX_PLACE, MAX_STATUS = 80, 300
_GAP = re.compile(r" {2,}")
_LABEL_GAP = re.compile(r": {2,}")
_PLACE_LABEL = re.compile(r"^(?:Location|Place|Room): ")
_FIGURE = re.compile(r"[^:]*: ?-?\d|[\W\d]+$")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_WIDE_GAP = re.compile(r"(?:\A|(?<=\S)) {12,}")
_BLANK_LINES = re.compile(r"\n(?: *\n){2,}")
_PROMPT = re.compile(r">+ *$")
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


def lay_out(output: Output) -> Layout:
    """Return a turn's text, place and status.

    A few rows above the text are a status line. More rows are a menu or a drawing, and are shown as they are.
    """
    asks, spans = _ASKS[output.wants], _trimmed(output.spans)
    if asks == "line" and spans and _PROMPT.search(spans[-1][1][-10:]):
        asks, spans = "command", _trimmed([*spans[:-1], (spans[-1][0], spans[-1][1].rstrip("> "))])
    rows = [unstyled(row) for row in output.panel if row.strip()]
    if len(rows) > MAX_STATUS_ROWS:
        panel = dedent("\n".join(output.panel)).strip("\n")
        if asks == "key":
            asks, panel = "menu", _WIDE_GAP.sub("    ", panel)  # a card is narrower than the screen
        spans, rows = _trimmed([(Style.FIXED, panel), (Style.PLAIN, "\n\n"), *spans]), rows[:1]
    return Layout(_BLANK_LINES.sub("\n\n", styled(spans)), *_place_and_status(rows), asks)


def _place_and_status(rows: list[str]) -> tuple[str, str]:
    """Split a status line into the place and the rest. The place is labelled, or is the first part not a figure."""
    parts = [part for row in rows for part in _GAP.split(_LABEL_GAP.sub(": ", row.strip()))]
    parts = [part for part in parts if _LETTER_OR_DIGIT.search(part)]  # the rest is drawing
    names = [*filter(_PLACE_LABEL.match, parts), *(part for part in parts if not _FIGURE.match(part)), ""]
    status = " · ".join(part for part in parts if part != names[0])
    return shortened(_PLACE_LABEL.sub("", names[0]), MAX_PLACE), shortened(status, MAX_STATUS)


def _trimmed(spans: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Return the spans without blank lines at either end."""
    visible = [index for index, (_style, text) in enumerate(spans) if text.strip()]
    if not visible:
        return []
    kept = spans[visible[0] : visible[-1] + 1]
    kept[0] = kept[0][0], re.sub(r"\A\s*\n", "", kept[0][1])
    kept[-1] = kept[-1][0], kept[-1][1].rstrip()
    return kept
