"""Finds a font for a text, and fits the text to a space.

The packaged font has Latin, Greek and Cyrillic. For other scripts the font that `PICTURE_FONT` names comes next, then
a packaged Japanese one, and then the system's.
"""

import os
import re
import shutil
import subprocess
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont, features

_PACKAGED = str(files("font_source_sans_pro") / "files" / "SourceSansPro-Semibold.ttf")
_JAPANESE = str(files("noto_cjk_sans_jp_regular") / "NotoSansCJKjp-Regular.otf")
# Windows and macOS have no fontconfig to ask. Pillow finds these by name.
_WELL_KNOWN = ("YuGothB.ttc", "msyh.ttc", "malgun.ttf", "segoeui.ttf", "Nirmala.ttf", "Arial Unicode.ttf")
_NO_SUCH_LETTER = "\U0010fffd"
_LONGEST = 120
_NEEDS_SHAPING = re.compile("[\u0590-\u109f\u1780-\u18af]")  # from Hebrew to Myanmar, and Khmer
_WORD = re.compile(r"[\u2e80-\ud7ff]|[^ /\u2e80-\ud7ff-]*[/-]+ ?|[^ /\u2e80-\ud7ff-]+ ?| ")  # CJK breaks anywhere


@lru_cache(maxsize=4096)
def drawable(text: str) -> str:
    """Return a text without the symbols that its font lacks, or an empty string if no font has its letters."""
    text = " ".join(unicodedata.normalize("NFC", text[:_LONGEST]).split())
    font = _font_for(_letters(text))
    return " ".join("".join(c for c in text if c == " " or _has(font, c)).split()) if font else ""


def lacks_font(text: str) -> bool:
    return _font_for(_letters(unicodedata.normalize("NFC", text[:_LONGEST]))) is None


def width(text: str, size: float) -> float:
    return _unit_width(text) * size


def clipped(text: str, size: float, most: float) -> str:
    if width(text, size) <= most:
        return text
    while text and width(f"{text}…", size) > most:
        text = text[:-1]
    return f"{text.rstrip()}…"


@lru_cache(maxsize=1024)
def fitted(text: str, space: complex, sizes: tuple[int, ...]) -> tuple[tuple[str, ...], int]:
    """Return lines that fit a space, and their size: the first of `sizes` that cuts no word, or else the last."""
    words = _WORD.findall(text)
    for size in sizes:
        lines = _wrapped(words, size, space.real)
        rows = max(1, int(space.imag // size))
        if len(lines) <= rows and all(width(line, size) <= space.real for line in lines):
            return tuple(lines), size
    kept = [*lines[: rows - 1], " ".join(lines[rows - 1 :])]
    return tuple(clipped(line, size, space.real) for line in kept if line), size


@lru_cache(maxsize=256)  # at most some 30 kB each, but for the few headings
def text_mask(text: str, size: int) -> Image.Image:
    """Return a line of text as a mask, with its capitals centred from top to bottom."""
    font = _font(_font_for(_letters(text)) or _PACKAGED, size)
    mask = Image.new("L", (int(font.getlength(text)) + 4, int(size * 1.5) + 2))
    ImageDraw.Draw(mask).text((2, mask.height / 2 + size * 0.33), text, fill=255, font=font, anchor="ls")
    return mask


def _wrapped(words: list[str], size: float, most: float) -> list[str]:
    lines = [""]
    for word in words:
        if lines[-1] and width((lines[-1] + word).rstrip(), size) > most:
            lines.append("")
        lines[-1] += word
    return [line.strip() for line in lines]


@lru_cache(maxsize=4096)
def _unit_width(text: str) -> float:
    return _font(_font_for(_letters(text)) or _PACKAGED, 200).getlength(text) / 200


def _letters(text: str) -> frozenset[str]:
    return frozenset(c for c in text if c > "~" and c.isalnum())


@lru_cache(maxsize=4096)
def _font_for(letters: frozenset[str]) -> str | None:
    """Return the path of the first font that has all of these letters."""
    if not features.check("raqm") and any(map(_NEEDS_SHAPING.match, letters)):
        return None  # they would be drawn apart, or backwards
    return next((path for path in _candidates(letters) if all(_has(path, c) for c in letters)), None)


def _candidates(letters: frozenset[str]) -> Iterator[str]:
    yield _PACKAGED
    if chosen := os.environ.get("PICTURE_FONT"):
        yield chosen
    yield _JAPANESE
    # Asking once for each block of 256 letters, and not for each name, keeps a large map quick.
    for block in sorted({ord(c) >> 8 for c in letters if not _has(_PACKAGED, c)}):
        if block not in _system_fonts:
            _system_fonts[block] = _ask_the_system(min(c for c in letters if ord(c) >> 8 == block))
        yield from _system_fonts[block]


_system_fonts: dict[int, list[str]] = {}


def _ask_the_system(letter: str) -> list[str]:
    if not shutil.which("fc-list"):
        return list(_WELL_KNOWN)
    command = ["fc-list", "--format=%{file}\n", f":charset={ord(letter):x}:scalable=true:color=false"]
    paths = set(subprocess.run(command, capture_output=True, text=True, timeout=20, check=False).stdout.splitlines())
    return sorted(paths, key=lambda path: ("Sans" not in path, "Mono" in path, len(path), path))[:8]


@lru_cache(maxsize=16384)
def _has(path: str, character: str) -> bool:
    try:
        return character.isprintable() and _glyph(path, character) != _glyph(path, _NO_SUCH_LETTER)
    except OSError:  # there is no such font
        return False


def _glyph(path: str, character: str) -> bytes:
    image = Image.new("L", (40, 40))
    ImageDraw.Draw(image).text((8, 0), character, fill=255, font=_font(path, 24, ImageFont.Layout.BASIC))
    return image.tobytes()


@lru_cache(maxsize=48)
def _font(path: str, size: int, layout: ImageFont.Layout | None = None) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC if path == _PACKAGED else layout)
