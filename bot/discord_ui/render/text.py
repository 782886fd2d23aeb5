"""Escapes text and cuts it to fit. All text that reaches Discord passes through here."""

import re
from functools import lru_cache

from bot.engine import length, printable

_MARKUP = re.compile(
    r"""
      [\\*_~|`\[\]<]                    # emphasis, spoilers, code, masked links, mentions and other tags
    | :(?=//|\w+:)                      # the colon of a link, or the first of an emoji's name
    | @(?=everyone|here)
    | /(?<=[A-Za-z]/)(?<=\.gg/|com/)    # invites, which link even with no scheme
    """,
    re.VERBOSE,
)
_LINE_MARKER = re.compile(r"^( *)(?:([>#+-])|(\d+)([.)]))", re.MULTILINE)  # quotes, headings and lists


@lru_cache(maxsize=512)  # most of what a card says, another has just said
def escape(text: str) -> str:
    """Return text that Discord will show exactly as it is, with no formatting, link or mention."""
    return _LINE_MARKER.sub(_escape_marker, _MARKUP.sub(r"\\\g<0>", printable(text)))


def clip(text: str, most: int) -> str:
    """Cut text to a length, never between the halves of an emoji or between a backslash and what it escapes."""
    if len(text) * 2 <= most or length(text) <= most:
        return text
    kept = text.encode("utf-16-le")[: (most - 1) * 2].decode("utf-16-le", "ignore")
    dangling = (len(kept) - len(kept.rstrip("\\"))) % 2
    return kept[: len(kept) - dangling] + "…"


def one_line(text: str, most: int) -> str:
    """Return text as one short line, for the places where Discord formats nothing: labels, footers and suggestions."""
    return clip(printable(text).replace("\n", " "), most).strip() or "…"


def _escape_marker(found: re.Match[str]) -> str:
    indent, marker, number, stop = found.groups("")
    return f"{indent}{number}\\{marker}{stop}"
