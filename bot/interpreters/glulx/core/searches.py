"""Runs the three instructions that search a table for a key (Glulx §2.18)."""

from bot.interpreters.glulx.core.state import MASK, read_byte, read_long, read_short, spend
from bot.interpreters.wasm.subset import Fault, inline

_KEY_INDIRECT, _ZERO_KEY_ENDS, _RETURN_INDEX = 1, 2, 4


def linear(key: int, key_size: int, start: int, size: int, count: int, key_offset: int, options: int) -> int:
    at = start
    for index in range(count):
        if compare(at + key_offset, key, key_size, options) == 0:
            return index if options & _RETURN_INDEX else at
        if options & _ZERO_KEY_ENDS and is_zero(at + key_offset, key_size):
            break
        at = at + size & MASK
    return MASK if options & _RETURN_INDEX else 0


def binary(key: int, key_size: int, start: int, size: int, count: int, key_offset: int, options: int) -> int:
    low = 0
    while low < count:
        middle = low + count >> 1
        at = start + middle * size & MASK
        order = compare(at + key_offset, key, key_size, options)
        if order == 0:
            return middle if options & _RETURN_INDEX else at
        if order < 0:
            low = middle + 1
        else:
            count = middle
    return MASK if options & _RETURN_INDEX else 0


def linked(key: int, key_size: int, at: int, key_offset: int, next_offset: int, options: int) -> int:
    while at:
        if compare(at + key_offset, key, key_size, options) == 0:
            return at
        if options & _ZERO_KEY_ENDS and is_zero(at + key_offset, key_size):
            break
        at = read_long(at + next_offset)
    return 0


@inline
def compare(at: int, key: int, key_size: int, options: int) -> int:
    """Return a negative number if the key in memory comes before the one sought, and a positive one if after."""
    spend(1)
    if options & _KEY_INDIRECT:
        return compare_bytes(at, key, key_size)
    if key_size == 2:
        return read_short(at) - (key & 0xFFFF)
    if key_size == 4:
        return read_long(at) - key
    if key_size != 1:
        raise Fault("it searched for a key of an impossible size")
    return read_byte(at) - (key & 0xFF)


def compare_bytes(one: int, other: int, length: int) -> int:
    for index in range(length):
        spend(1)
        difference = read_byte(one + index) - read_byte(other + index)
        if difference:
            return difference
    return 0


def is_zero(at: int, length: int) -> bool:
    for index in range(length):
        spend(1)
        if read_byte(at + index):
            return False
    return True
