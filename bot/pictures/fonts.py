"""Fitting text to a space, in the one font that comes with Pillow. It has little beyond ASCII."""

import re
import unicodedata
from functools import lru_cache
from threading import Lock

from PIL import Image, ImageDraw, ImageFont

_FONT_LOCK = Lock()  # a FreeType face serves one thread at a time
_LONGEST = 120
_GLYPHS = frozenset(map(chr, range(32, 127))) | frozenset("©«°±·»‘’“”…‹›™")
_LOOKALIKES = str.maketrans(
    dict(zip("øØłŁđĐðÐı–—−×„¿¡", 'oOlLdDdDi---x"  ', strict=True))
    | {"ß": "ss", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th"}
)


def drawable(text: str) -> str:
    """Text without its accents and emoji, or nothing if the font lacks a good part of its letters."""
    plain = "".join(c if c in _GLYPHS else unicodedata.normalize("NFKD", c) for c in text[:_LONGEST])
    plain = plain.translate(_LOOKALIKES)
    letters = [c for c in plain if c.isalpha()]
    if sum(c not in _GLYPHS for c in letters) > len(letters) / 2:
        return ""
    kept = (c if c in _GLYPHS else " " if c.isspace() else "?" if c.isalnum() else "" for c in plain)
    return " ".join("".join(kept).split())


def width(text: str, size: float) -> float:
    return sum(map(_advance, text)) * size


def clipped(text: str, size: float, most: float) -> str:
    if width(text, size) <= most:
        return text
    while text and width(f"{text}…", size) > most:
        text = text[:-1]
    return f"{text.rstrip()}…"


def fitted(text: str, space: complex, sizes: tuple[int, ...]) -> tuple[list[str], int]:
    """Lines that fit a space, at the first of `sizes` that cuts no word, or else cut to fit at the last."""
    words = re.findall(r"[^ /-]*[/-]+ ?|[^ /-]+ ?", text)
    for size in sizes:
        lines = _wrapped(words, size, space.real)
        rows = max(1, int(space.imag // size))
        if len(lines) <= rows and all(width(line, size) <= space.real for line in lines):
            return lines, size
    kept = [*lines[: rows - 1], " ".join(lines[rows - 1 :])]
    return [clipped(line, size, space.real) for line in kept if line], size


@lru_cache(maxsize=512)  # at most some 30 kB each, but for the few headings
def text_mask(text: str, size: int) -> Image.Image:
    """A line of text as a mask, with its capitals centred from top to bottom."""
    with _FONT_LOCK:
        font = _font(size)
        mask = Image.new("L", (int(font.getlength(text)) + 4, int(size * 1.4) + 2))
        pen = ImageDraw.Draw(mask)
        for shift in (1, 2) if size > 24 else (2,):  # drawn twice, since the font has no bold
            pen.text((shift, mask.height / 2 + size * 0.35), text, fill=255, font=font, anchor="ls")
    return mask


def _wrapped(words: list[str], size: float, most: float) -> list[str]:
    lines = [""]
    for word in words:
        if lines[-1] and width((lines[-1] + word).rstrip(), size) > most:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]


@lru_cache(maxsize=len(_GLYPHS))
def _advance(character: str) -> float:
    with _FONT_LOCK:
        return _font(200).getlength(character) / 200


@lru_cache(maxsize=32)
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
