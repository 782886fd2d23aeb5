"""Turns styled text into Discord's markdown. Only the styles become formatting: the text itself stays text."""

from itertools import groupby
from textwrap import dedent

from bot.discord_ui.render.text import escape
from bot.engine import Style, printable
from bot.engine.styles import styled_parts

Line = list[tuple[Style, str]]

_EMPHASIS = ("", "**", "*", "***")  # by the bits for bold and italic
_APART = "\u200b"  # between two sets of marks, which Discord would read as one


def markdown(text: str) -> str:
    """Return styled text as markdown. Whole lines of fixed width become a code block."""
    lines: list[Line] = [[]]
    for style, part in styled_parts(text):
        first, *others = part.split("\n")
        lines[-1].append((style, first))
        lines += ([(style, each)] for each in others)
    return "\n".join(
        _block(list(group)) if is_fixed else "\n".join(map(_line, group))
        for is_fixed, group in groupby(lines, _is_fixed)
    )


def _is_fixed(line: Line) -> bool:
    visible = [style for style, part in line if part.strip()] or [style for style, _part in line]
    return bool(visible) and all(style & Style.FIXED for style in visible)


def _block(lines: list[Line]) -> str:
    text = dedent("\n".join("".join(part for _style, part in line).rstrip() for line in lines)).strip("\n")
    return f"```\n{_code(text)}\n```" if text else "\n" * (len(lines) - 1)


def _line(line: Line) -> str:
    text = ""
    for style, part in line:
        words = part.strip()
        if style and words:
            emphasis = _EMPHASIS[style & 3]
            inner = f"`{_code(words)}`" if style & Style.FIXED else escape(words)
            piece = part.replace(words, emphasis + inner + emphasis, 1)
        else:
            piece = escape(part)
        text += _APART + piece if text.endswith(("*", "`")) and piece.startswith(("*", "`")) else piece
    return text


def _code(text: str) -> str:
    """Return text for a code span. Nothing can be escaped there, so a backtick becomes a letter that looks like one."""
    return printable(text).replace("`", "ˋ")
