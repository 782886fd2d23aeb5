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
