"""Plain-text helpers that every front end and narrator shares."""

import re
from collections.abc import Iterable

# Controls but the newline, direction overrides and isolates, line separators, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out the characters that would steer a display instead of appearing on it."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0] == "\t" else f"‹U+{ord(found[0]):04X}›", text)


def listed(items: Iterable[object], last: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    *most, final = [str(item) for item in items] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shortened(text: str, most: int = 40) -> str:
    """One line of at most `most` characters, for quoting input back in a message."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1] + "…"


def paged(text: str, size: int) -> list[str]:
    """Pages broken between words. Anything but a letter, a digit or a space counts double, as it may when escaped."""
    if len(text) * 2 <= size:
        return [text]
    pages, start, weight, gap = [], 0, 0, 0
    for at, character in enumerate(text):
        weight += 1 if character.isspace() or (character.isalnum() and character < "\U00010000") else 2
        gap = at if character.isspace() else gap
        if weight > size:
            end = gap if gap > (start + at) // 2 else at
            pages.append(text[start:end].strip())
            start, weight = end, (at - end + 1) * 2
    return [*pages, text[start:].strip()]


def bar(level: int, full: int, cells: int = 8) -> str:
    """A gauge that is empty only at nothing. Three of eight cells fit across a phone."""
    filled = min(cells, -(-level * cells // full))
    return "▰" * filled + "▱" * (cells - filled)


def percent(chance: float) -> str:
    """`0.4%`, `33%`, `99.9%`. Never 0% or 100% by rounding: those are kept for what is certain."""
    if 0 < chance < 0.01 or 0.99 < chance < 1:
        return f"{min(max(round(chance * 100, 1), 0.1), 99.9):g}%"
    return f"{chance:.0%}"
