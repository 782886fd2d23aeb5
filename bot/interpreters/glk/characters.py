"""Converts arrays of character codes to and from their forms in memory, in files and as text (Glk §2).

A code is any 32-bit number, which a `str` cannot hold: a story may use a stream for data.
"""

from array import array
from typing import TypeAlias

from bot.interpreters.wasm.subset import Fault

Codes: TypeAlias = "array[int]"

MAX_AT_ONCE = 4 << 20  # bytes
_QUESTION_MARK = 0x3F


def from_text(text: str) -> Codes:
    return array("I", text.encode("utf-32-le", "replace"))


def to_text(codes: Codes) -> str:
    return codes.tobytes().decode("utf-32-le", "replace")


def from_bytes(data: bytes, width: int) -> Codes:
    """Return the codes in Latin-1 bytes, or with a `width` of 4 in big-endian words."""
    if len(data) > MAX_AT_ONCE:
        raise Fault("it passed too much text in one call")
    if width == 1:
        return from_text(data.decode("latin-1"))
    codes = array("I", data[: len(data) & ~3])
    codes.byteswap()
    return codes


def to_bytes(codes: Codes, width: int) -> bytes:
    """Return codes as Latin-1 or as big-endian words. In Latin-1, a character that does not fit is a question mark."""
    if width == 1:
        return to_text(codes).encode("latin-1", "replace")
    words = codes[:]
    words.byteswap()
    return words.tobytes()


def narrowed(code: int, width: int) -> int:
    return _QUESTION_MARK if width == 1 and code > 0xFF else code
