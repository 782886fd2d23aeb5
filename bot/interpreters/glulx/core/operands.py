"""Loads and stores an instruction's operands, one after another (Glulx §1.5).

`load` and `store` are inlined into the common instructions. The others call `operand` and `store_result`, which do the
same and keep the compiled module small.
"""

from bot.interpreters.glulx.core.state import (
    MASK,
    R,
    local,
    pop,
    push,
    read_byte,
    read_local,
    read_long,
    read_short,
    stack,
    story,
    writable,
    write_local,
)
from bot.interpreters.wasm.subset import Fault, inline

# Addressing modes. One more than a mode that has one byte of data has two bytes, and two more has four.
ZERO, CONSTANT, ADDRESS, STACK, LOCAL, RAM = 0x0, 0x1, 0x5, 0x8, 0x9, 0xD
DATA_BYTES = bytes((0, 1, 2, 4)) * 4

# Where a result goes, as a call stub numbers it.
DISCARD, TO_MEMORY, TO_LOCAL, TO_STACK = range(4)

_BAD_MODE = "it used an addressing mode that Glulx does not have"


@inline
def next_mode() -> int:
    mode = R.modes & 15
    R.modes >>= 4
    return mode


@inline
def next_byte() -> int:
    R.pc += 1
    return story.u8(R.pc - 1)


@inline
def load() -> int:
    mode = next_mode()
    if mode == LOCAL:
        return stack.word(local(next_byte(), 4))
    if mode == STACK:
        return pop()
    if mode == CONSTANT:
        return (next_byte() ^ 0x80) - 0x80 & MASK
    if mode == ZERO:
        return 0
    R.pc += DATA_BYTES[mode]
    return load_rare(mode, R.pc, R.locals_at, R.floor)


def load_rare(mode: int, end: int, locals_at: int, floor: int) -> int:
    """Load an operand whose data stops at `end`. Registers are passed in, so that the caller can keep them local."""
    data = data_before(end, mode)
    if mode == CONSTANT + 2:
        return data
    if mode >= RAM:
        return read_long(R.ram_start + data)
    if mode == CONSTANT + 1:
        return (data ^ 0x8000) - 0x8000 & MASK
    if ADDRESS <= mode < STACK:
        return read_long(data)
    if mode & 3 == 0 or locals_at + data + 4 > floor:
        raise Fault("it used an operand that it does not have")
    return stack.word(locals_at + data)


@inline
def data_before(end: int, mode: int) -> int:
    length = mode & 3
    return story.u32(end - 4) if length == 3 else story.u16(end - 2) if length == 2 else story.u8(end - 1)


@inline
def store(value: int) -> None:
    mode = R.modes & 15
    if mode == STACK:
        push(value)
    elif mode == LOCAL:
        stack.set_word(local(next_byte(), 4), value)
    else:
        store_result(value)


def operand() -> int:
    return load()


def store_result(value: int) -> None:
    kind = next_destination()
    store_at(kind, R.destination, value)


@inline
def next_destination() -> int:
    """Decode a store operand. Return its kind, and leave its address in `R.destination`."""
    mode = next_mode()
    R.destination = 0
    if mode == STACK:
        return TO_STACK
    if mode == ZERO:
        return DISCARD
    if mode < ADDRESS or mode & 3 == 0:
        raise Fault(_BAD_MODE)
    R.pc += DATA_BYTES[mode]
    R.destination = data_before(R.pc, mode) + (R.ram_start if mode >= RAM else 0) & MASK
    return TO_LOCAL if STACK < mode < RAM else TO_MEMORY


@inline
def store_at(kind: int, at: int, value: int) -> None:
    if kind == TO_STACK:
        push(value)
    elif kind == TO_LOCAL:
        stack.set_word(local(at, 4), value)
    elif kind == TO_MEMORY:
        story.set_u32(writable(at, 4), value)


def copy_narrow(length: int) -> None:
    """Run `copyb` or `copys`, which use one or two bytes of memory or of the locals, but whole stack values."""
    if R.modes & 15 < ADDRESS or R.modes & 15 == STACK:
        value = operand() & (1 << 8 * length) - 1
    elif next_destination() == TO_LOCAL:
        value = read_local(R.destination, length)
    else:
        value = read_byte(R.destination) if length == 1 else read_short(R.destination)
    kind = next_destination()
    if kind == TO_STACK:
        push(value)
    elif kind == TO_LOCAL:
        write_local(R.destination, length, value)
    elif kind == TO_MEMORY and length == 1:
        story.set_u8(writable(R.destination, 1), value)
    elif kind == TO_MEMORY:
        story.set_u16(writable(R.destination, 2), value)
