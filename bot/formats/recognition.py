"""Tells the formats apart by content. What points to none may be a grid, which `other_kinds` decides."""

import re
from collections.abc import Collection, Sequence
from itertools import islice
from typing import NamedTuple

from bot.engine import TextFormat
from bot.formats.caves import MARKER, TUNNELS
from bot.formats.columns import EXITS, header
from bot.formats.lines import Line, content_lines

_SAMPLE = 400  # lines
_LINE_END = 300  # characters at each end of a line that are enough to tell
_BY_EXTENSION = {"trizbort": "trizbort", "json": "trizbort", "xml": "trizbort"}

_DOCUMENT = re.compile(r'\s*+(?:<\?xml|<!|<(?:trizbort|html|svg|map)\b|(?:\[\s*+)?\{\s*+["}]|\[\s*+\[\s*+\d)', re.I)
_MARKUP = re.compile(r'</?(?:trizbort|map|room|line|dock)\b|<\w++\s++\w++="|(?:\{\s*+)?"\w++"\s*+:|[\]}],?$')
_ROOM_OPENING = re.compile(r"""[|,;\s]*+"?\d++(?:\.0)?"? *+(?:\||([,;\t])[ "]*+[^\d\[({].*?\1)""")
_CAVE_LABEL = re.compile(r"visible\s++exits\s*+:", re.I)
_NEIGHBOURS = re.compile(
    r"""(?:(?:cave|room)\s*+(?=\d++\s*+[:=→-]))?[\[({"]?\d++(?:\.0?)?[\])}"]?"""
    r"""(?:\s*+(?:->|=>|[→:=,;]|-\s)\s*+|\s++)[\[({"]?\s*+\d++(?:\.0)?(?![\w.:-])""",
    re.I,
)
_ONLY_NUMBERS = re.compile(r'[\s,;"]*+(?:[-−－]?\d++(?:\.0)?(?:[\s,;"]++|$)){2,}')
_COORDINATES = re.compile(r"\W*+(\d++)\W++(\d++)(?![\s,;]*+\d)")
_SPOILER = re.compile(r"\|\|[^|]++\|\|")


class Guess(NamedTuple):
    format: str
    signs: Sequence[Line] = ()  # the lines that point to it
    lines: int = 0  # how many were looked at


def recognise(text: str, filename: str, formats: Collection[TextFormat]) -> Guess:
    """Return the format that most lines point to. The file's name counts only when no line points to any."""
    if _DOCUMENT.match(text):
        return Guess("trizbort")
    lines = list(islice(content_lines(text), _SAMPLE))
    signs: dict[str, list[Line]] = {each.name: [] for each in formats}
    signs |= {"trizbort": [], "rooms": [], "caves": [], "adjacency": []}
    for line in lines:
        if format := _sign(line.text.strip(), formats):
            signs[format].append(line)
    # Lines of bare numbers may also be the tunnels of a caves file, or a grid's own labels.
    if len(signs["caves"]) * 5 >= len(signs["adjacency"]) or _are_coordinates(signs["adjacency"]):
        signs["adjacency"].clear()
    format = max(signs, key=lambda name: len(signs[name]))
    if signs[format]:
        return Guess(format, signs[format], len(lines))
    piped = [line for line in lines if "|" in _SPOILER.sub("", line.text)]
    if len(piped) * 2 > len(lines):
        return Guess("rooms", piped, len(lines))
    by_extension = _BY_EXTENSION | {each.extension: each.name for each in formats if each.extension}
    return Guess(by_extension.get(filename.rpartition(".")[2].casefold(), "grid"), lines[:1], len(lines))


def _sign(text: str, formats: Collection[TextFormat]) -> str | None:
    """Return the format that one line points to, or None."""
    start, end = text[:_LINE_END], text[-_LINE_END:]
    has_tunnels = any(not end[found.end() :].strip() or MARKER.search(end) for found in TUNNELS.finditer(end))
    if own := next((each for each in formats if each.matches_line(start)), None):
        return own.name
    if _ONLY_NUMBERS.fullmatch(start) and "|" not in text:
        return "adjacency"
    if _MARKUP.match(start) and not _NEIGHBOURS.match(start):
        return "trizbort"
    if _ROOM_OPENING.match(start):
        return "rooms"
    if _NEIGHBOURS.match(start) and "|" not in text:
        return "caves" if has_tunnels and (MARKER.match(start) or end[-2:].isupper()) else "adjacency"
    if MARKER.match(start) or has_tunnels or _CAVE_LABEL.search(end):
        return "caves"
    if EXITS.search(end) or any(len(header(start.split(mark)) or ()) > 5 for mark in "|,;\t"):
        return "rooms"
    return None


def _are_coordinates(lines: Sequence[Line]) -> bool:
    """Return whether the lines start `0,0`, `1,0`, `2,0` and so on: two numbers, both of which recur."""
    pairs = [found.groups() for line in lines if (found := _COORDINATES.match(line.text))]
    xs, ys = {x for x, _ in pairs}, {y for _, y in pairs}
    return len(set(pairs)) == len(lines) > max(len(xs) * (len(ys) - 1), len(xs), len(ys))
