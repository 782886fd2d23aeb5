"""Text with bold, italic and fixed-width parts. Each part starts with a mark, which is one of Unicode's noncharacters.

Marks count only in the text of a scene that says it is `styled` and in a `StyledLine`, so nothing that a player
types can use them.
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
    """A line of narration or of an aside that was made by `styled`, and holds nothing else that a player typed."""


def styled(parts: Iterable[tuple[int, str]]) -> str:
    """One string from pairs of a style and a text. It ends in the plain style."""
    pieces, current = [], 0
    for style, text in parts:
        if text := unstyled(text):
            pieces.append(text if style == current else chr(_FIRST + style) + text)
            current = style
    return "".join(pieces) + (chr(_FIRST) if current else "")


def unstyled(text: str) -> str:
    return text if text.isascii() else _MARK.sub("", text)


def styled_parts(text: str) -> Iterator[tuple[Style, str]]:
    pieces = [chr(_FIRST), *_MARK.split(text)]
    return ((Style(ord(mark) - _FIRST), part) for mark, part in zip(pieces[::2], pieces[1::2], strict=True) if part)


def styled_pages(text: str, size: int) -> list[str]:
    """Each page starts in the style that the last one ended in."""
    pages, mark = [], ""
    for page in paged(text, size):
        pages.append(styled(styled_parts(mark + page)))
        mark = (_MARK.findall(page) or [mark])[-1]
    return pages
