"""Provides the helpers for plain text that every front end and every game shares."""

import re
from collections.abc import Iterable

from bot.engine import i18n
from bot.engine.bidi import ISOLATED, isolated
from bot.engine.i18n import percent as percent

# Controls but the newline, direction overrides and isolates, line separators, and halves of surrogate pairs.
_UNPRINTABLE = re.compile(f"({ISOLATED})|[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Return text in which characters that would control a display are spelled out, as in ‹U+001B›."""
    return _UNPRINTABLE.sub(lambda it: it[1] or (" " if it[0] == "\t" else f"‹U+{ord(it[0]):04X}›"), text)


def length(text: str) -> int:
    """Return the length of a text in UTF-16 units, which is the stricter reading of Discord's "characters"."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def listed(items: Iterable[object], last: str = "and") -> str:
    """Return items as `a`, `a and b` or `a, b and c`. With `and` or `or`, the list is in the reader's language."""
    words = [isolated(str(item)) for item in items]
    if last in ("and", "or") or len(words) < 2:
        return i18n.format_list(words, "or" if last == "or" else "standard")
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def counted(number: int, noun: str, plural: str = "") -> str:
    """Return a number with an English noun, as in `3 rooms`. What players read uses `ngettext` instead."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shortened(text: str, most: int = 40) -> str:
    """Return text as one line of at most `most` characters, for quoting input in a message."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1].replace("\u2068", "").replace("\u2069", "") + "…"


def paged(text: str, size: int) -> list[str]:
    """Split text into pages: between paragraphs if a page is then at least half full, or else between lines or words.

    Punctuation counts double, since it may be escaped, as do wide letters.
    """
    if len(text) * 2 <= size:
        return [text]
    pages, start, weight = [], 0, 0
    for at, character in enumerate(text):
        weight += _weight(character)
        if weight > size:
            gaps = (text.rfind(gap, (start + at) // 2 + 1, at + 1) for gap in ("\n\n", "\n", " "))
            end = next((gap for gap in gaps if gap > 0), at)
            pages.append(text[start:end].strip())
            start, weight = end, sum(map(_weight, text[end : at + 1]))
    return [*pages, text[start:].strip()]


def _weight(character: str) -> int:
    return 1 if character.isspace() or (character.isalnum() and character < "\u0800") else 2


def bar(level: int, full: int, cells: int = 8) -> str:
    """Return a bar for a level, which is empty only at 0. Three bars of eight cells fit across a phone."""
    filled = min(cells, -(-level * cells // full))
    return "▰" * filled + "▱" * (cells - filled)
