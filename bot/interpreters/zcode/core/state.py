"""Defines registers, memory, variables and routine calls (Standard §1, §5 and §6)."""

from bot.interpreters.turns import OutOfFuel
from bot.interpreters.wasm.subset import RESERVED, Fault, Region, Registers, inline

STACK_BYTES, OUTPUT_BYTES = 1 << 18, 1 << 20
DYNAMIC_BYTES = 1 << 16  # at most
MAX_TABLES = 16  # nested in output stream 3

operands = Region(RESERVED)
tables = Region(operands.start + 32)
output = Region(tables.start + 4 * MAX_TABLES)  # a word for each character
original = Region(output.start + OUTPUT_BYTES)  # the start of the story's file
changes = Region(original.start + DYNAMIC_BYTES)
stack = Region(changes.start + 2 * DYNAMIC_BYTES)
story = Region(stack.start + STACK_BYTES)  # last, so that a read past its end is past all memory

# A frame is these words, then its locals, then its part of the stack. `R.frame` points at the first local.
RETURN_TO, CALLER, RESULT, ARGUMENTS, LOCALS = -20, -16, -12, -8, -4
FRAME_BYTES = 20
DISCARD = 256  # in place of the variable that takes a routine's result

# What `run` is to do: store `R.answer` or branch on it and then go on, or do one job for the machine and stop.
CARRY_ON, STORE, BRANCH, NAME_OBJECT, APPLY_CHANGES = range(5)


class R(Registers):
    pc: int = 0
    sp: int = 0
    frame: int = 0
    floor: int = 0  # of this frame's part of the stack
    depth: int = 0  # in frames
    count: int = 0  # of the operands
    seed: int = 0
    spare_seed: int = 0  # while the story uses a seed of its own
    fuel: int = 0  # instructions left
    printed: int = 0  # bytes of `output`
    changed: int = 0  # bytes of `changes`
    open_tables: int = 0
    request: int = 0  # the instruction that the core has left to the machine
    task: int = 0
    answer: int = 0
    # From the header.
    version: int = 0
    static: int = 0
    global_table: int = 0
    object_table: int = 0
    abbreviations: int = 0
    alphabet: int = 0
    packing: int = 0  # a packed address is shifted by this
    routine_offset: int = 0
    string_offset: int = 0


@inline
def spend(fuel: int) -> None:
    R.fuel -= fuel
    if R.fuel < 0:
        raise OutOfFuel


@inline
def signed(value: int) -> int:
    return (value ^ 0x8000) - 0x8000


@inline
def operand(index: int) -> int:
    return operands.word(4 * index)


@inline
def next_byte() -> int:
    R.pc += 1
    return story.u8(R.pc - 1)


@inline
def next_word() -> int:
    R.pc += 2
    return story.u16(R.pc - 2)


@inline
def require_dynamic(end: int) -> None:
    if end > R.static:
        raise Fault("it wrote to memory that is read-only")


@inline
def write_byte(at: int, value: int) -> None:
    require_dynamic(at + 1)
    story.set_u8(at, value)


@inline
def write_word(at: int, value: int) -> None:
    require_dynamic(at + 2)
    story.set_u16(at, value)


@inline
def push(value: int) -> None:
    if R.sp >= STACK_BYTES - 128:  # which leaves room for any one frame
        raise Fault("its stack overflowed")
    stack.set_word(R.sp, value)
    R.sp += 4


@inline
def pop() -> int:
    if R.sp <= R.floor:
        raise Fault("it took a value from an empty stack")
    R.sp -= 4
    return stack.word(R.sp)


@inline
def variable(number: int) -> int:
    if number == 0:
        return pop()
    if number < 16:
        return stack.word(R.frame + 4 * number - 4)
    return story.u16(R.global_table + 2 * number - 32)


@inline
def set_variable(number: int, value: int) -> None:
    if number == 0:
        push(value & 0xFFFF)
    elif number < 16:
        if R.frame + 4 * number <= R.floor:  # a local that the routine lacks would be the next frame's header
            stack.set_word(R.frame + 4 * number - 4, value & 0xFFFF)
    else:
        write_word(R.global_table + 2 * number - 32, value)


def peek_variable(number: int) -> int:
    """Return a variable that an operand names. The stack is then read in place (Standard §6.3.4)."""
    value = variable(number & 0xFF)
    if number & 0xFF == 0:
        R.sp += 4
    return value


def poke_variable(number: int, value: int) -> None:
    if number & 0xFF == 0:
        pop()
    set_variable(number & 0xFF, value)


def store_result(value: int) -> None:
    set_variable(next_byte(), value)


@inline
def branch(condition: bool) -> None:
    first = next_byte()
    offset = first & 0x3F
    if not first & 0x40:
        offset = ((offset << 8 | next_byte()) ^ 0x2000) - 0x2000
    if (first >= 0x80) == condition:
        if 0 <= offset <= 1:
            leave(offset)
        else:
            jump(offset)


@inline
def jump(offset: int) -> None:
    R.pc = (R.pc + offset - 2) & 0xFFFFF


def call(result: int) -> None:
    """Call the routine in the first operand with the others. `result` is the variable for what it returns."""
    if operand(0) == 0:
        if result != DISCARD:
            set_variable(result, 0)
        return
    push(R.pc)
    frame = R.sp + FRAME_BYTES - 4
    R.pc = (operand(0) << R.packing) + R.routine_offset
    locals_count = next_byte()
    if locals_count > 15:
        raise Fault("it called something that is not a routine")
    stack.set_word(frame + CALLER, R.frame)
    stack.set_word(frame + RESULT, result)
    stack.set_word(frame + ARGUMENTS, R.count - 1)
    stack.set_word(frame + LOCALS, locals_count)
    for index in range(locals_count):
        default = next_word() if R.version < 5 else 0
        stack.set_word(frame + 4 * index, operand(index + 1) if index + 1 < R.count else default)
    R.frame = frame
    R.floor = frame + 4 * locals_count
    R.sp = R.floor
    R.depth += 1


def leave(value: int) -> None:
    result = stack.word(R.frame + RESULT)
    drop_frame()
    if result != DISCARD:
        set_variable(result, value)


@inline
def drop_frame() -> None:
    if R.depth == 0:
        raise Fault("it returned from its main routine")
    R.pc = stack.word(R.frame + RETURN_TO)
    R.sp = R.frame - FRAME_BYTES
    R.frame = stack.word(R.frame + CALLER)
    R.floor = R.frame + 4 * stack.word(R.frame + LOCALS)
    R.depth -= 1


def throw(value: int, depth: int) -> None:
    if depth > R.depth:
        raise Fault("it threw to a routine that had returned")
    while R.depth > depth:
        drop_frame()
    leave(value)
