"""Builds call frames and call stubs (Glulx §1.3), and runs the instructions that rearrange the stack (§2.5)."""

from bot.interpreters.glulx.core.state import (
    R,
    arguments,
    push,
    read_byte,
    read_long,
    require_room,
    require_values,
    signed,
    spend,
    stack,
    write_local,
)
from bot.interpreters.wasm.subset import Fault, inline

STACK_FUNCTION, LOCAL_FUNCTION = 0xC0, 0xC1  # by where each takes its arguments
STUB_BYTES = 16
BAD_STUB = "it returned to a call that was not on its stack"


@inline
def push_stub(kind: int, destination: int, pc: int) -> None:
    require_room(STUB_BYTES)
    at = R.sp
    stack.set_word(at, kind)
    stack.set_word(at + 4, destination)
    stack.set_word(at + 8, pc)
    stack.set_word(at + 12, R.frame)
    R.sp = at + STUB_BYTES


@inline
def pop_stub() -> int:
    """Pop a stub, and return its kind. A story can forge one, so its frame must lie within the stack in use."""
    at = R.sp - STUB_BYTES
    if at < 0:
        raise Fault(BAD_STUB)
    frame = stack.word(at + 12)
    if frame >= at:
        raise Fault(BAD_STUB)
    floor = frame + stack.word(frame)
    if floor > at or (frame | floor) & 3:
        raise Fault(BAD_STUB)
    R.sp = at
    R.destination = stack.word(at + 4)
    R.pc = stack.word(at + 8)
    R.frame = frame
    R.locals_at = frame + stack.word(frame + 4)
    R.floor = floor
    return stack.word(at)


def enter(function: int, count: int) -> None:
    """Build a frame for a function, and pass it `count` of `arguments`."""
    kind = read_byte(function)
    if kind != LOCAL_FUNCTION and kind != STACK_FUNCTION:
        raise Fault("it called something that is not a function")
    in_locals = count if kind == LOCAL_FUNCTION else 0
    R.frame = R.sp
    locals_format = read_long(function + 1)
    if locals_format & 0xFFFF == 0 and locals_format >> 24 == 4:
        build_simple_frame(locals_format, in_locals)
        R.pc = function + 5
    elif locals_format >> 16 == 0:
        build_simple_frame(0, 0)
        R.pc = function + 3
    else:
        R.pc = build_frame(function + 1, in_locals)
    if kind == STACK_FUNCTION:
        for index in range(count - 1, -1, -1):
            push(arguments.word(4 * index))
        push(count)


@inline
def build_simple_frame(locals_format: int, count: int) -> None:
    """Build the frame of a function with one run of four-byte locals, which is nearly every function."""
    length = 4 * (locals_format >> 16 & 0xFF)
    spend(length >> 4)
    require_room(12 + length)
    at = R.sp
    stack.set_word(at, 12 + length)
    stack.set_word(at + 4, 12)
    stack.set_word(at + 8, locals_format)
    for offset in range(0, length, 4):
        stack.set_word(at + 12 + offset, arguments.word(offset) if offset < 4 * count else 0)
    R.locals_at = at + 12
    R.floor = at + 12 + length
    R.sp = R.floor


def build_frame(locals_format: int, count: int) -> int:
    """Build the frame of any function, and return the address of its first instruction."""
    end = locals_format
    length = 0
    while read_byte(end):
        size = read_byte(end)
        if size != 1 and size != 2 and size != 4:
            raise Fault("it called a function whose locals have an impossible size")
        spend(2 + 4 * read_byte(end + 1))
        length = aligned(length, size) + size * read_byte(end + 1)
        end += 2
    header = 8 + aligned(end + 2 - locals_format, 4)
    require_room(header + aligned(length, 4))
    R.locals_at = R.frame + header
    R.floor = R.locals_at + aligned(length, 4)
    R.sp = R.floor
    stack.clear(R.frame, R.floor - R.frame)
    stack.set_word(R.frame, R.floor - R.frame)
    stack.set_word(R.frame + 4, header)
    offset = 0
    passed = 0
    for at in range(locals_format, end, 2):
        size = read_byte(at)
        stack.set_u8(R.frame + 8 + at - locals_format ^ 3, size)
        stack.set_u8(R.frame + 9 + at - locals_format ^ 3, read_byte(at + 1))
        offset = aligned(offset, size)
        for _ in range(read_byte(at + 1)):
            if passed < count:
                write_local(offset, size, arguments.word(4 * passed))
            passed += 1
            offset += size
    return end + 2


@inline
def aligned(offset: int, size: int) -> int:
    return offset + size - 1 & -size


@inline
def pop_arguments(count: int) -> None:
    require_values(count)
    spend(count >> 2)
    for index in range(count):
        arguments.set_word(4 * index, stack.word(R.sp - 4 - 4 * index))
    R.sp -= 4 * count


def peek(depth: int) -> int:
    require_values(depth + 1)
    return stack.word(R.sp - 4 - 4 * depth)


def duplicate(count: int) -> None:
    require_values(count)
    spend(count >> 2)
    for _ in range(count):
        push(stack.word(R.sp - 4 * count))


def roll(count: int, places: int) -> None:
    require_values(count)
    if count == 0:
        return
    spend(count)
    places = signed(places)
    up = places % count if places >= 0 else count - -places % count
    bottom = R.sp - 4 * count
    for index in range(count):
        arguments.set_word(4 * ((index + up) % count), stack.word(bottom + 4 * index))
    for offset in range(0, 4 * count, 4):
        stack.set_word(bottom + offset, arguments.word(offset))
