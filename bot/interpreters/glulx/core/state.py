"""Defines the registers, the memory and the stack (Glulx §1.2 and §1.3). Every value is kept from 0 to `MASK`."""

from bot.interpreters.turns import OutOfFuel
from bot.interpreters.wasm.subset import RESERVED, Fault, Region, Registers, inline

MASK = 0xFFFFFFFF
STACK_BYTES = 1 << 20  # whatever the header asks for
TEXT_BYTES, CALL_BYTES, MAX_QUEUED_CALLS = 2 << 20, 20, 1024
ACCELERATOR_SLOTS, PARAMETER_COUNT = 1024, 9

operands = Region(RESERVED)  # of an instruction that is left to the machine
parameters = Region(operands.start + 32)  # of the accelerated functions
accelerators = Region(parameters.start + 64)  # a hash table: a function's address, and the number of its replacement
queued_calls = Region(accelerators.start + 8 * ACCELERATOR_SLOTS)
queued_text = Region(queued_calls.start + CALL_BYTES * MAX_QUEUED_CALLS)  # a word for each character
arguments = Region(queued_text.start + TEXT_BYTES)  # of the call that is being made
stack = Region(arguments.start + STACK_BYTES)  # laid out as the specification says, but in little-endian words
story = Region(stack.start + STACK_BYTES)  # last, so that it can grow

# What the core does first when it runs again.
CARRY_ON, STORE, STORE_TWO, BRANCH, POP_STUB, START = range(6)
FLUSH = 1  # in place of an opcode in `R.request`: the queues are nearly full

NO_SUCH_MEMORY = "it used memory that it does not have"
READ_ONLY = "it wrote to memory that is read-only"
STACK_OVERFLOW = "its stack overflowed"
STACK_UNDERFLOW = "it took a value from an empty stack"


class R(Registers):
    pc: int = 0
    modes: int = 0  # of the operands that are still to be read, four bits each
    sp: int = 0
    frame: int = 0
    locals_at: int = 0
    floor: int = 0  # of this frame's values, just after its locals
    destination: int = 0  # the address of the last store operand or popped stub
    fuel: int = 0  # instructions left
    ram_start: int = 0
    memory_size: int = 0
    string_table: int = 0
    io_system: int = 0
    io_rock: int = 0
    seed: int = 0
    spare_seed: int = 0  # for a story that has chosen a seed, and then asks for an unpredictable one
    text_length: int = 0  # characters in `queued_text`
    call_count: int = 0  # in `queued_calls`
    request: int = 0  # the instruction that the core has left to the machine
    task: int = 0
    answer: int = 0
    second_answer: int = 0


@inline
def spend(fuel: int) -> None:
    R.fuel -= fuel
    if R.fuel < 0:
        raise OutOfFuel


@inline
def signed(value: int) -> int:
    return (value ^ 0x80000000) - 0x80000000


@inline
def readable(at: int, length: int) -> int:
    """Return an address after checking it, since what lies past the end may be from another player's turn."""
    at &= MASK
    if at + length > R.memory_size:
        raise Fault(NO_SUCH_MEMORY)
    return at


@inline
def writable(at: int, length: int) -> int:
    at = readable(at, length)
    if at < R.ram_start:
        raise Fault(READ_ONLY)
    return at


@inline
def read_byte(at: int) -> int:
    return story.u8(readable(at, 1))


@inline
def read_short(at: int) -> int:
    return story.u16(readable(at, 2))


@inline
def read_long(at: int) -> int:
    return story.u32(readable(at, 4))


@inline
def require_room(length: int) -> None:
    if R.sp + length > STACK_BYTES:
        raise Fault(STACK_OVERFLOW)


@inline
def require_values(count: int) -> None:
    if R.sp - 4 * count < R.floor:
        raise Fault(STACK_UNDERFLOW)


@inline
def push(value: int) -> None:
    require_room(4)
    stack.set_word(R.sp, value)
    R.sp += 4


@inline
def pop() -> int:
    if R.sp <= R.floor:
        raise Fault(STACK_UNDERFLOW)
    R.sp -= 4
    return stack.word(R.sp)


@inline
def local(offset: int, length: int) -> int:
    """Return where a local variable is on the stack."""
    at = R.locals_at + offset
    if at + length > R.floor:
        raise Fault("it used a local variable that it does not have")
    return at


def read_local(offset: int, length: int) -> int:
    """Return a local of any length. The bytes of each word on the stack are in reverse order."""
    at = local(offset, length)
    value = 0
    for index in range(length):
        value = value << 8 | stack.u8(at + index ^ 3)
    return value


def write_local(offset: int, length: int, value: int) -> None:
    at = local(offset, length)
    for index in range(length):
        stack.set_u8(at + index ^ 3, value >> 8 * (length - 1 - index))
