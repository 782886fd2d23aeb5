"""Telling the formats apart by content.

Any lines at all make a grid, so a file is one only if nothing in it looks like another format. A broken
rooms file thus gets its errors, and is not played as nine areas of pipes and numbers.
"""

import re
from typing import NamedTuple

from bot.formats.caves import MARKER, TUNNELS
from bot.formats.columns import header
from bot.formats.lines import MINUS, Line, split_lines

_SAMPLE_LINES = 2_000
_LINE_END = 300  # characters at each end of a line that are enough to tell

_MARKUP = re.compile(r"\s*+(?:<[?!]|<\w++[\s>]|\{\s*+[\"}]|\{\s*+\n|\[\s*+[\[{]\s*+[\d\"{\[]|\[\s*+\")")
_QUEST = re.compile(
    r"""\[++\s*+["'“‘]?(?:rooms?|items?|goal|quest|people|characters?|npcs?|flags?)\b(?:["'”’]?\s*+[.\]]|\s*+$)"""
    r"""|\[++[\w-]++\.[\w."'“”-]++\]"""
    r"""|[\w.-]++\s*+=\s*+(?:["'“”‘’\[{]|true\b|false\b|\d++\s*+$)"""
    r"""|(?:title|start|name|text|exits\.\w++)\s*+=""",
    re.IGNORECASE,
)
_ROOM_OPENING = re.compile(r"""[|,;\s]*+"?\d++(?:\.0)?"?\s*+(?:\||([,;\t])\s*+[^\d\s\[({].*?\1)""")
_ROOM_ENDING = re.compile(rf"""(?<![\w{MINUS}])(?:[{MINUS}]?\d{{1,9}}+"?\s*+[^\w\s.{MINUS}]?\s*+"?){{4}}[|,;\s]*+$""")
_CAVE_ENDING = re.compile(r"visible\s++exits\s*+:", re.IGNORECASE)
_NEIGHBOURS = re.compile(
    r"(?:(?:cave|room)\s*+)?[\[({\"]?\d++[\])}\"]?(?:\s*+(?:->|=>|→|[:=,;-]|\s)\s*+|\s++)[\[({]?\s*+\d++(?![\w.])",
    re.IGNORECASE,
)


class Guess(NamedTuple):
    format: str
    doubt: Line | None = None  # the line that ruled out a grid, if most lines would pass for areas


def recognise(text: str, filename: str) -> Guess:
    if _MARKUP.match(text):
        return Guess("trizbort")
    lines = [line for line in split_lines(text) if line.is_content][:_SAMPLE_LINES]
    signs: dict[str, list[Line]] = {"quest": [], "rooms": [], "caves": [], "adjacency": []}
    for line in lines:
        if format := _sign(line.text.strip()):
            signs[format].append(line)
    if sum("|" in line.text for line in lines) * 2 > len(lines) and not signs["rooms"]:
        return Guess("rooms", lines[0])
    if signs["caves"] and MARKER.search(text) and len(signs["caves"]) * 5 >= len(signs["adjacency"]):
        signs["adjacency"].clear()  # tunnels on a line of their own
    format = max(signs, key=lambda name: len(signs[name]))
    if signs[format]:
        return Guess(format, signs[format][0] if len(lines) >= 9 else None)
    return Guess({"toml": "quest", "trizbort": "trizbort"}.get(filename.rpartition(".")[2].casefold(), "grid"))


def _sign(text: str) -> str | None:
    """The format that one line points to."""
    start, end = text[:_LINE_END], text[-_LINE_END:]
    if _QUEST.match(start):
        return "quest"
    if start.count("|") < 2 and not (MARKER.match(start) and TUNNELS.search(end)) and _NEIGHBOURS.match(start):
        return "adjacency"
    if MARKER.match(start) or _CAVE_ENDING.search(end):
        return "caves"
    if _ROOM_OPENING.match(start) or (text.count("|") > 2 and _ROOM_ENDING.search(end)):
        return "rooms"
    if any(not end[found.end() :].strip() or MARKER.search(end) for found in TUNNELS.finditer(end)):
        return "caves"
    if _ROOM_ENDING.search(end) or any(len(header(start.split(mark)) or ()) > 5 for mark in "|,;\t"):
        return "rooms"
    return None
