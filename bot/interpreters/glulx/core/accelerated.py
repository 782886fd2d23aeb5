"""Replaces the functions with which Inform reads an object's classes and properties (Glulx §2.19).

Functions 8 to 13 are 2 to 7 again, for objects with any number of attributes. They differ only in `table_offset`: where
an object keeps the address of its property table.
"""

from bot.interpreters.glulx.core.glk_queue import put_character
from bot.interpreters.glulx.core.printing import GLK_SYSTEM
from bot.interpreters.glulx.core.state import (
    ACCELERATOR_SLOTS,
    MASK,
    R,
    accelerators,
    parameters,
    read_byte,
    read_long,
    read_short,
    spend,
)
from bot.interpreters.wasm.subset import inline

LAST_FUNCTION = 13

# The parameters, as offsets.
_CLASSES, _FIRST_INDIVIDUAL, _CLASS, _OBJECT, _ROUTINE, _STRING, _SELF, _ATTRIBUTE_BYTES, _DEFAULTS = range(0, 36, 4)
_IS_OBJECT, _IS_ROUTINE, _IS_STRING = 1, 2, 3
_CLASS_LIST = 2  # the property that lists an object's classes
_CALL, _PRINT, _PRINT_TO_ARRAY = 5, 6, 7  # after the first individual property

_ERRORS = (
    b'\n[** Programming error: tried to find the "." of (something) **]\n\0'
    b"\n[** Programming error: tried to apply 'ofclass' with non-class **]\n\0"
    b"\n[** Programming error: tried to read (something) **]\n\0"
)
_NOT_AN_OBJECT, _NOT_A_CLASS, _NO_PROPERTY = (at for at in range(len(_ERRORS)) if _ERRORS[at - 1] == 0)


@inline
def replacement_for(function: int) -> int:
    """Return the number of the built-in function that replaces this one, or 0 if there is none."""
    slot = 8 * (function & ACCELERATOR_SLOTS - 1)
    return accelerators.word(slot + 4) if accelerators.word(slot) == function else 0


def run(number: int, item: int, name: int) -> int:
    spend(4)
    table_offset = 16
    if number >= 8:
        table_offset = 12 + (parameters.word(_ATTRIBUTE_BYTES) & ~3)
        number -= 6
    match number:
        case 1:
            return region(item)
        case 2:
            return find_property(item, name, table_offset)
        case 3:
            return property_address(item, name, table_offset)
        case 4:
            entry = visible_property(item, name, table_offset)
            return 4 * read_short(entry + 2) if entry else 0
        case 5:
            return is_of_class(item, name, table_offset)
        case 6:
            return property_value(item, name, table_offset)
    return provides(item, name, table_offset)


def report(at: int) -> None:
    while _ERRORS[at] and R.io_system == GLK_SYSTEM:
        spend(1)
        put_character(_ERRORS[at])
        at += 1


@inline
def region(at: int) -> int:
    if at < 36 or at >= R.memory_size:
        return 0
    kind = read_byte(at)
    if kind >= 0xC0:
        return _IS_STRING if kind >= 0xE0 else _IS_ROUTINE
    return _IS_OBJECT if kind >> 4 == 7 and at >= R.ram_start else 0


@inline
def is_class(item: int) -> bool:
    return read_long(item + 13 + parameters.word(_ATTRIBUTE_BYTES)) == parameters.word(_CLASS)


@inline
def is_class_message(name: int) -> bool:
    return 0 <= name - parameters.word(_FIRST_INDIVIDUAL) < 8


def find_property(item: int, name: int, table_offset: int) -> int:
    """Return the address of a property's entry in an object's sorted table, or 0."""
    if region(item) != _IS_OBJECT:
        report(_NOT_AN_OBJECT)
        return 0
    table = read_long(item + table_offset)
    low = 0
    high = read_long(table) if table else 0
    spend(4)
    while low < high:
        middle = low + high >> 1
        entry = table + 4 + 10 * middle & MASK
        found = read_short(entry)
        if found == name & 0xFFFF:
            return entry
        if found < name & 0xFFFF:
            low = middle + 1
        else:
            high = middle
    return 0


def visible_property(item: int, name: int, table_offset: int) -> int:
    """Return a property's entry, or 0 if it is private or only for a class's members.

    A name may have a class in its low half, and then means that class's value.
    """
    owner = 0
    if name >> 16:
        owner = read_long(parameters.word(_CLASSES) + 4 * (name & 0xFFFF))
        if not is_of_class(item, owner, table_offset):
            return 0
        name >>= 16
        item = owner
    entry = find_property(item, name, table_offset)
    if entry == 0 or (owner == 0 and is_class(item) and not is_class_message(name)):
        return 0
    return 0 if read_byte(entry + 9) & 1 and read_long(parameters.word(_SELF)) != item else entry


@inline
def property_address(item: int, name: int, table_offset: int) -> int:
    entry = visible_property(item, name, table_offset)
    return read_long(entry + 4) if entry else 0


def property_value(item: int, name: int, table_offset: int) -> int:
    at = property_address(item, name, table_offset)
    if at:
        return read_long(at)
    if 0 < name < parameters.word(_FIRST_INDIVIDUAL):
        return read_long(parameters.word(_DEFAULTS) + 4 * name)
    report(_NO_PROPERTY)
    return 0


def provides(item: int, name: int, table_offset: int) -> bool:
    kind = region(item)
    message = name - parameters.word(_FIRST_INDIVIDUAL)
    if kind != _IS_OBJECT:
        return (kind == _IS_ROUTINE and message == _CALL) or (
            kind == _IS_STRING and _PRINT <= message <= _PRINT_TO_ARRAY
        )
    return (is_class_message(name) and is_class(item)) or property_address(item, name, table_offset) != 0


def is_of_class(item: int, wanted: int, table_offset: int) -> bool:
    kind = region(item)
    if kind != _IS_OBJECT:
        return kind != 0 and wanted == parameters.word(_STRING if kind == _IS_STRING else _ROUTINE)
    if is_metaclass(wanted):
        return wanted == parameters.word(_CLASS if is_class(item) or is_metaclass(item) else _OBJECT)
    if not is_class(wanted):
        report(_NOT_A_CLASS)
        return False
    entry = visible_property(item, _CLASS_LIST, table_offset)
    if entry and read_long(entry + 4):
        for index in range(read_short(entry + 2)):
            spend(1)
            if read_long(read_long(entry + 4) + 4 * index) == wanted:
                return True
    return False


@inline
def is_metaclass(item: int) -> bool:
    return (
        item == parameters.word(_CLASS)
        or item == parameters.word(_OBJECT)
        or item == parameters.word(_ROUTINE)
        or item == parameters.word(_STRING)
    )
