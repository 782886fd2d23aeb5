"""Changes the case and the normal form of Unicode text (Glk §2.5 and §2.6). Each call returns the result's length."""

import unicodedata
from collections.abc import Callable
from functools import partial

from bot.interpreters.glk import characters
from bot.interpreters.glk.library import Glk

_CHARACTER_COST = 20  # in instructions


def to_lower(glk: Glk, at: int, capacity: int, length: int) -> int:
    return _convert(glk, at, capacity, length, _lower)


def to_upper(glk: Glk, at: int, capacity: int, length: int) -> int:
    return _convert(glk, at, capacity, length, str.upper)


def to_title(glk: Glk, at: int, capacity: int, length: int, lowers_rest: int) -> int:
    rest = _lower if lowers_rest else str
    return _convert(glk, at, capacity, length, lambda text: text[:1].title() + rest(text[1:]))


def decompose(glk: Glk, at: int, capacity: int, length: int) -> int:
    return _normalize(glk, at, capacity, length, partial(unicodedata.normalize, "NFD"))


def compose(glk: Glk, at: int, capacity: int, length: int) -> int:
    return _normalize(glk, at, capacity, length, partial(unicodedata.normalize, "NFC"))


def _lower(text: str) -> str:
    """Lower each letter alone, as Glk does. `str.lower` has another form for a sigma at the end of a word."""
    return text.replace("Σ", "σ").lower()


def _normalize(glk: Glk, at: int, capacity: int, length: int, change: Callable[[str], str]) -> int:
    glk.memory.spend(length * length)  # sorting a run of accents takes quadratic time
    return _convert(glk, at, capacity, length, change)


def _convert(glk: Glk, at: int, capacity: int, length: int, change: Callable[[str], str]) -> int:
    glk.memory.spend(_CHARACTER_COST * length)
    text = change(characters.to_text(characters.from_bytes(glk.memory.read(at, 4 * length), 4)))
    glk.memory.write(at, characters.to_bytes(characters.from_text(text[:capacity]), 4))
    return len(text)
