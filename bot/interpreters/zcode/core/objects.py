"""Handles objects, attributes and properties (Standard §12). Many stories misuse object 0, so that does nothing."""

from bot.interpreters.wasm.subset import inline
from bot.interpreters.zcode.core.state import R, spend, story, write_byte, write_word

PARENT, SIBLING, CHILD = 0, 1, 2


@inline
def entry(thing: int) -> int:
    return R.object_table + 53 + 9 * thing if R.version == 3 else R.object_table + 112 + 14 * thing


@inline
def relative(thing: int, which: int) -> int:
    if thing == 0:
        return 0
    return story.u8(entry(thing) + 4 + which) if R.version == 3 else story.u16(entry(thing) + 6 + 2 * which)


def set_relative(thing: int, which: int, other: int) -> None:
    if R.version == 3:
        write_byte(entry(thing) + 4 + which, other)
    else:
        write_word(entry(thing) + 6 + 2 * which, other)


def remove(thing: int) -> None:
    parent = relative(thing, PARENT)
    if parent == 0:
        return
    elder = relative(parent, CHILD)
    if elder == thing:
        set_relative(parent, CHILD, relative(thing, SIBLING))
    else:
        while elder and relative(elder, SIBLING) != thing:
            spend(1)
            elder = relative(elder, SIBLING)
        if elder:
            set_relative(elder, SIBLING, relative(thing, SIBLING))
    set_relative(thing, PARENT, 0)
    set_relative(thing, SIBLING, 0)


def insert(thing: int, parent: int) -> None:
    if thing and parent:
        remove(thing)
        set_relative(thing, PARENT, parent)
        set_relative(thing, SIBLING, relative(parent, CHILD))
        set_relative(parent, CHILD, thing)


@inline
def has_attribute(thing: int, attribute: int) -> bool:
    return thing != 0 and story.u8(entry(thing) + (attribute >> 3)) & 0x80 >> (attribute & 7) != 0


def set_attribute(thing: int, attribute: int, on: bool) -> None:
    if thing and attribute < (32 if R.version == 3 else 48):
        at = entry(thing) + (attribute >> 3)
        bit = 0x80 >> (attribute & 7)
        write_byte(at, story.u8(at) | bit if on else story.u8(at) & ~bit)


@inline
def name_header(thing: int) -> int:
    """Return the address of the length of an object's name. The name follows, and then the properties."""
    return story.u16(entry(thing) + (7 if R.version == 3 else 12))


@inline
def first_property(thing: int) -> int:
    header = name_header(thing)
    return header + 1 + 2 * story.u8(header)


@inline
def number_at(at: int) -> int:
    return story.u8(at) & (31 if R.version == 3 else 63)


@inline
def data_at(at: int) -> int:
    return at + 2 if R.version > 3 and story.u8(at) & 0x80 else at + 1


@inline
def property_length(data: int) -> int:
    if data == 0:
        return 0
    size = story.u8(data - 1)
    if R.version == 3:
        return (size >> 5) + 1
    return ((size - 1) & 63) + 1 if size & 0x80 else (size >> 6) + 1


def property_address(thing: int, number: int) -> int:
    """Return the address of a property's data, or 0. Properties are in descending order (Standard §12.4)."""
    if thing == 0 or number == 0:
        return 0
    at = first_property(thing)
    while number_at(at) > number:
        spend(1)
        data = data_at(at)
        at = data + property_length(data)
    return data_at(at) if number_at(at) == number else 0


def get_property(thing: int, number: int) -> int:
    data = property_address(thing, number)
    if data == 0:
        return story.u16((R.object_table + 2 * number - 2) & 0xFFFF) if thing else 0
    return story.u8(data) if property_length(data) == 1 else story.u16(data)


def put_property(thing: int, number: int, value: int) -> None:
    data = property_address(thing, number)
    if data and property_length(data) == 1:
        write_byte(data, value)
    elif data:
        write_word(data, value)


def next_property(thing: int, number: int) -> int:
    if thing and number == 0:
        return number_at(first_property(thing))
    data = property_address(thing, number)
    return number_at(data + property_length(data)) if data else 0
