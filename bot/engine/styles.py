"""Encodes text that has bold, italic and fixed-width parts.

Each part starts with a mark, which is one of Unicode's noncharacters. Marks count only in a `StyledLine` and in the
text of a scene that says it is `styled`, so nothing that a player types can use them.
"""

import re
from collections.abc import Iterable, Iterator
from enum import IntFlag

from bot.engine.text import paged

_FIRST = 0xFDD0
_MARK = re.compile("([\ufdd0-\ufdd7])")


class Style(IntFlag):
    PLAIN = 0
    BOLD = 1
    ITALIC = 2
    FIXED = 4


class StyledLine(str):
    """Marks a line of narration or of an aside as made by `styled`. It must hold nothing else that a player typed."""


def styled(parts: Iterable[tuple[int, str]]) -> str:
    """Return one string for pairs of a style and a text, as in `styled([(Style.BOLD, "Hall")])`."""
    pieces, current = [], 0
    for style, text in parts:
        if text := unstyled(text):
            pieces.append(text if style == current else chr(_FIRST + style) + text)
            current = style
    return "".join(pieces) + (chr(_FIRST) if current else "")


def unstyled(text: str) -> str:
    """Return text without its styles."""
    return text if text.isascii() else _MARK.sub("", text)


def styled_parts(text: str) -> Iterator[tuple[Style, str]]:
    pieces = [chr(_FIRST), *_MARK.split(text)]
    return ((Style(ord(mark) - _FIRST), part) for mark, part in zip(pieces[::2], pieces[1::2], strict=True) if part)


def styled_pages(text: str, size: int) -> list[str]:
    """Split styled text into pages. Each page starts in the style that the last one ended in."""
    pages, mark = [], ""
    for page in paged(text, size):
        pages.append(styled(styled_parts(mark + page)))
        mark = (_MARK.findall(page) or [mark])[-1]
    return pages
