"""Runs the instructions that print, through whichever I/O system is set (Glulx §1.3.4, §1.6.1 and §2.11).

Printing can call the story's functions: from a compressed string, or for each character under the filter system. So
what is still to be printed is kept as call stubs on the stack, and `print_pending` works through them.
"""

from bot.interpreters.glulx.core.frames import BAD_STUB, enter, pop_stub, push_stub
from bot.interpreters.glulx.core.glk_queue import (
    COMPRESSED_STRING,
    NOT_A_STRING,
    PLAIN_STRING,
    UNICODE_STRING,
    put_character,
    read_character,
)
from bot.interpreters.glulx.core.operands import DISCARD
from bot.interpreters.glulx.core.state import R, arguments, read_byte, read_long, require_room, signed, spend
from bot.interpreters.wasm.subset import Fault, inline

NULL_SYSTEM, FILTER_SYSTEM, GLK_SYSTEM = range(3)

# The kinds of stub that printing uses.
IN_COMPRESSED, AFTER_PRINTING, IN_NUMBER, IN_PLAIN, IN_UNICODE = range(0x10, 0x15)

# The kinds of node in the decoding table. A reference may be to a pointer, and may have arguments.
_BRANCH, _END, _CHARACTER, _STRING, _UNICODE_CHARACTER, _UNICODE_STRING = range(6)
_REFERENCE, _TO_POINTER, _WITH_ARGUMENTS = 8, 1, 2


def print_character(code: int) -> None:
    emit(code, DISCARD, 0, R.pc)


def print_number(value: int) -> None:
    push_stub(AFTER_PRINTING, 0, R.pc)
    push_stub(IN_NUMBER, 0, value)
    print_pending()


def print_string(at: int) -> None:
    push_stub(AFTER_PRINTING, 0, R.pc)
    push_string(at)
    print_pending()


def push_string(at: int) -> None:
    kind = read_byte(at)
    if kind < PLAIN_STRING or kind > UNICODE_STRING:
        raise Fault(NOT_A_STRING)
    stub = IN_COMPRESSED if kind == COMPRESSED_STRING else IN_PLAIN if kind == PLAIN_STRING else IN_UNICODE
    push_stub(stub, 0, at + (4 if kind == UNICODE_STRING else 1))


def print_pending() -> None:
    """Print until all is printed or a function has been entered. Each part returns whether it entered one."""
    entered = False
    while not entered:
        spend(2)
        kind = pop_stub()
        if kind == AFTER_PRINTING:
            return
        if kind == IN_COMPRESSED:
            entered = continue_compressed(R.pc, R.destination & 7)
        elif kind == IN_NUMBER:
            entered = continue_number(R.pc, R.destination)
        elif kind in (IN_PLAIN, IN_UNICODE):
            entered = continue_unencoded(R.pc, kind)
        else:
            raise Fault(BAD_STUB)


@inline
def emit(code: int, kind: int, position: int, at: int) -> bool:
    """Print one character, and return whether that entered the filter function.

    The rest describe the stub to resume.
    """
    if R.io_system == GLK_SYSTEM:
        put_character(code)
    elif R.io_system == FILTER_SYSTEM:
        push_stub(kind, position, at)
        arguments.set_word(0, code)
        enter(R.io_rock, 1)
        return True
    return False


def continue_unencoded(at: int, kind: int) -> bool:
    width = 1 if kind == IN_PLAIN else 4
    while read_character(at, width):
        spend(1)
        at += width
        if emit(read_character(at - width, width), kind, 0, at):
            return True
    return False


def continue_number(value: int, position: int) -> bool:
    negative = signed(value) < 0
    size = -signed(value) if negative else value
    if negative and position == 0 and emit(0x2D, IN_NUMBER, 1, value):
        return True
    power = 1
    while power * 10 <= size:
        power *= 10
    index = 1 if negative else 0
    while power:
        spend(2)
        if index >= position and emit(0x30 + size // power % 10, IN_NUMBER, index + 1, value):
            return True
        index += 1
        power //= 10
    return False


def continue_compressed(at: int, bit: int) -> bool:
    if R.string_table == 0:
        raise Fault("it printed a compressed string with no table to decode it")
    root = read_long(R.string_table + 8)
    while True:
        node = root
        while read_byte(node) == _BRANCH:
            spend(1)
            node = read_long(node + 1 + 4 * (read_byte(at) >> bit & 1))
            at += bit == 7
            bit = bit + 1 & 7
        spend(1)
        kind = read_byte(node)
        if kind == _END:
            return False
        if kind != _CHARACTER and kind != _UNICODE_CHARACTER:
            push_stub(IN_COMPRESSED, bit, at)
            return follow_node(node, kind)
        if emit(read_character(node + 1, 1 if kind == _CHARACTER else 4), IN_COMPRESSED, bit, at):
            return True


def follow_node(node: int, kind: int) -> bool:
    """Follow a node that holds a string or refers to a string or a function. Return whether one was entered."""
    if kind in (_STRING, _UNICODE_STRING):
        push_stub(IN_PLAIN if kind == _STRING else IN_UNICODE, 0, node + 1)
        return False
    if kind & ~3 != _REFERENCE:
        raise Fault("its table for decoding strings is damaged")
    target = read_long(read_long(node + 1)) if kind & _TO_POINTER else read_long(node + 1)
    if read_byte(target) >= PLAIN_STRING:
        push_string(target)
        return False
    count = read_long(node + 5) if kind & _WITH_ARGUMENTS else 0
    require_room(4 * count)  # `arguments` is as large as the stack
    spend(count)
    for index in range(count):
        arguments.set_word(4 * index, read_long(node + 9 + 4 * index))
    enter(target, count)
    return True
