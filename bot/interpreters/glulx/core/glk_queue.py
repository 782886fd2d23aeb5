"""Serves the Glk calls that need not leave the core. Output waits in a queue until the machine next has control.

A queued call is five words: how much text was queued before it, its selector, and three arguments.
"""

from bot.interpreters.glulx.core.state import (
    CALL_BYTES,
    FLUSH,
    MAX_QUEUED_CALLS,
    TEXT_BYTES,
    R,
    arguments,
    queued_calls,
    queued_text,
    read_byte,
    read_long,
    spend,
)
from bot.interpreters.turns import REQUEST_COST, TooMuchText
from bot.interpreters.wasm.subset import Fault, inline

PLAIN_STRING, COMPRESSED_STRING, UNICODE_STRING = 0xE0, 0xE1, 0xE2
NOT_SERVED = -1
NOT_A_STRING = "it used something that is not a string as one"

_MAX_TEXT = TEXT_BYTES // 4
_CALL_COST = REQUEST_COST // 3

# Glk's selectors.
_TICK, _WINDOW_CLEAR, _MOVE_CURSOR, _SET_WINDOW, _STREAM_SET_CURRENT = 0x03, 0x2A, 0x2B, 0x2F, 0x47
_PUT_CHAR, _PUT_CHAR_STREAM, _PUT_STRING, _PUT_BUFFER, _SET_STYLE = 0x80, 0x81, 0x82, 0x84, 0x86
_TO_LOWER, _TO_UPPER, _SET_HYPERLINK = 0xA0, 0xA1, 0x100
_PUT_CHAR_UNI, _PUT_STRING_UNI, _PUT_BUFFER_UNI, _PUT_CHAR_STREAM_UNI = 0x128, 0x129, 0x12A, 0x12B


@inline
def put_character(code: int) -> None:
    """Queue one character for the current stream."""
    if R.text_length >= _MAX_TEXT >> 1:
        if R.text_length == _MAX_TEXT:
            raise TooMuchText
        R.request = FLUSH
    queued_text.set_word(4 * R.text_length, code)
    R.text_length += 1


@inline
def read_character(at: int, width: int) -> int:
    return read_byte(at) if width == 1 else read_long(at)


@inline
def argument(index: int, count: int) -> int:
    return arguments.word(4 * index) if index < count else 0


def serve(selector: int, count: int) -> int:
    """Serve a Glk call and return its result, or return `NOT_SERVED` if the machine must do it."""
    first = argument(0, count)
    if selector in (_PUT_CHAR, _PUT_CHAR_UNI):
        put_character(first & 0xFF if selector == _PUT_CHAR else first)
    elif selector == _PUT_STRING:
        put_string(first, PLAIN_STRING, 1)
    elif selector == _PUT_STRING_UNI:
        put_string(first, UNICODE_STRING, 4)
    elif selector in (_PUT_BUFFER, _PUT_BUFFER_UNI) and argument(1, count) < _MAX_TEXT >> 1:
        put_buffer(first, argument(1, count), 1 if selector == _PUT_BUFFER else 4)
    elif selector == _TO_LOWER:
        return (first & 0xFF) + (0x20 if is_capital(first & 0xFF) else 0)
    elif selector == _TO_UPPER:
        return (first & 0xFF) - (0x20 if is_capital((first & 0xFF) - 0x20) else 0)
    elif can_wait(selector):
        queue_call(selector, first, argument(1, count), argument(2, count))
    elif selector != _TICK:
        return NOT_SERVED
    return 0


def can_wait(selector: int) -> bool:
    """Return whether a call can be queued, because it returns nothing and does not read the story's memory."""
    return selector in (
        _SET_STYLE, _SET_WINDOW, _STREAM_SET_CURRENT, _MOVE_CURSOR, _WINDOW_CLEAR, _SET_HYPERLINK, _PUT_CHAR_STREAM,
        _PUT_CHAR_STREAM_UNI,
    )  # fmt: skip


def is_capital(code: int) -> bool:
    """Return whether a Latin-1 character is a capital. The multiplication sign stands among them, and is not."""
    return 0x41 <= code <= 0x5A or (0xC0 <= code <= 0xDE and code != 0xD7)


def put_string(at: int, kind: int, width: int) -> None:
    if read_byte(at) != kind:
        raise Fault(NOT_A_STRING)
    at += width
    while read_character(at, width):
        spend(1)
        put_character(read_character(at, width))
        at += width


def put_buffer(at: int, length: int, width: int) -> None:
    spend(length)
    for index in range(length):
        put_character(read_character(at + width * index, width))


def queue_call(selector: int, first: int, second: int, third: int) -> None:
    spend(_CALL_COST)
    at = CALL_BYTES * R.call_count
    queued_calls.set_word(at, R.text_length)
    queued_calls.set_word(at + 4, selector)
    queued_calls.set_word(at + 8, first)
    queued_calls.set_word(at + 12, second)
    queued_calls.set_word(at + 16, third)
    R.call_count += 1
    if R.call_count == MAX_QUEUED_CALLS:
        R.request = FLUSH
