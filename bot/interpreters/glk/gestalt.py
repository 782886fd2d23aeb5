"""Tells a story what this Glk can do (Glk §1.7). It has no sound, mouse or graphics windows."""

import sys
import unicodedata

from bot.interpreters.glk.events import KEYS
from bot.interpreters.glk.library import Glk
from bot.interpreters.glk.objects import BUFFER, GRID

_GLK_VERSION = 0x00000706

_VERSION, _CHAR_INPUT, _LINE_INPUT, _CHAR_OUTPUT = range(4)
_DRAW_IMAGE, _HYPERLINK_INPUT, _DRAW_IMAGE_SCALE = 7, 12, 24
_CANNOT_PRINT, _EXACT_PRINT = 0, 2
_FEATURES = {
    5,  # a timer
    6,  # graphics, for pictures among the text
    11,  # hyperlinks
    14,  # transparency in pictures
    15,  # Unicode
    16,  # Unicode's normal forms
    17,  # turning off the echo of a line
    18,  # choosing keys that end a line, though it is told of each key that it cannot
    20,  # the date and time
    22,  # resource streams
}


def gestalt(glk: Glk, selector: int, value: int, array_at: int, length: int) -> int:
    if selector == _VERSION:
        return _GLK_VERSION
    if selector in (_CHAR_INPUT, _LINE_INPUT):
        return _is_printable(value) or (selector == _CHAR_INPUT and value in KEYS.values())
    if selector == _CHAR_OUTPUT:
        can_print = _is_printable(value) or value == ord("\n")
        glk.memory.put(array_at if length else 0, can_print)
        return _EXACT_PRINT if can_print else _CANNOT_PRINT
    if selector in (_DRAW_IMAGE, _DRAW_IMAGE_SCALE):
        return value == BUFFER
    if selector == _HYPERLINK_INPUT:
        return value in (BUFFER, GRID)
    return selector in _FEATURES


def _is_printable(code: int) -> bool:
    return code <= sys.maxunicode and unicodedata.category(chr(code)) not in ("Cc", "Cs")
