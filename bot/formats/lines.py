"""Handles what the text formats share: numbered lines, comments, room numbers and wrapped prose."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.formats.limits import MAX_DIGITS

MINUS = "−–—-"  # editors turn the hyphen into the others; it is last so that this can end a character class

# Also as spreadsheets write a whole number: '7, 7.0, 7,00 and 1,007.
_NUMBER = re.compile(rf"'?([+{MINUS}]?)(\d{{1,{MAX_DIGITS}}}|[1-9]\d{{0,2}}(?:,\d{{3}}){{1,3}})(?:[.,]00?)?")
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_TILDES = re.compile(r"(~++)(?:[^\S\n]*+\n)?")
_TILDE_AS_TEXT = re.compile(r"~[^\s~]|(?<![^\s])~(?!~)")


class Line(NamedTuple):
    number: int
    text: str

    @property
    def is_comment(self) -> bool:
        return self.text.lstrip().startswith(("#", "//"))

    @property
    def is_content(self) -> bool:
        return bool(self.text.strip()) and not self.is_comment


def split_lines(text: str) -> Iterator[Line]:
    """Yield a text's lines. One that ends in a backslash is joined to the next, and keeps its own number."""
    parts: list[str] = []
    first = 0
    for number, line in enumerate(text.split("\n"), 1):
        trimmed = line.rstrip()
        if not parts:
            first = number
        elif not trimmed:
            continue
        if trimmed.endswith("\\") and (parts or not Line(number, line).is_comment):
            parts.append(trimmed[:-1])
        else:
            yield Line(first, "".join(parts) + line)
            parts.clear()
    if parts:
        yield Line(first, "".join(parts))


def content_lines(text: str) -> Iterator[Line]:
    """Return the lines that are neither blank nor comments."""
    return (line for line in split_lines(text) if line.is_content)


def whole_number(text: str) -> int | None:
    """Return the number that a text spells, even if a line break fell inside it, or None."""
    if text.isdecimal() and len(text) <= MAX_DIGITS:
        return int(text)
    found = _NUMBER.fullmatch("".join(map(str.strip, text.split("\n"))))
    if not found:
        return None
    size = int(found[2].replace(",", ""))
    return size if found[1] in ("", "+") else -size


def one_line(text: str) -> str:
    return " ".join(text.split())


def reflow(text: str, *, console: bool = False) -> str:
    """Join wrapped lines and keep paragraphs.

    In `console` text `~` is a line break and `~~` a paragraph. Other text is read that way too, unless
    some tilde in it is plainly meant, as in `~5 miles` or `~~struck out~~`.
    """
    if "~" in text and (console or not _TILDE_AS_TEXT.search(text)):
        text = _TILDES.sub(lambda found: " " if found[1] == "~" else "\n\n", text)
    if "\n" not in text:
        return one_line(text)
    paragraphs = map(one_line, _PARAGRAPH_BREAK.split(text))
    return "\n\n".join(filter(None, paragraphs))
