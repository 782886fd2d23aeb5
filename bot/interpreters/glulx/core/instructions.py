"""Decodes and runs instructions (Glulx §1.5 and §2), until one needs Glk, saving, the heap or floating point.

An instruction takes its operands in order, from left to right, as it needs them.
"""

from bot.interpreters.glulx.core import calls, frames, glk_queue, printing, searches
from bot.interpreters.glulx.core.calls import branch, branch_on
from bot.interpreters.glulx.core.opcodes import LAST_OPCODE, LOADS, MODE_BYTES, UNKNOWN_OPCODE, Op
from bot.interpreters.glulx.core.operands import copy_narrow, load, next_byte, operand, store, store_result
from bot.interpreters.glulx.core.state import (
    BRANCH,
    FLUSH,
    MASK,
    POP_STUB,
    START,
    STORE,
    STORE_TWO,
    R,
    arguments,
    operands,
    read_byte,
    read_long,
    read_short,
    readable,
    signed,
    spend,
    story,
    writable,
)
from bot.interpreters.wasm.subset import Fault, inline, local_registers


def run() -> None:
    R.request = 0
    if R.task == STORE or R.task == STORE_TWO:
        store_result(R.answer)
    if R.task == STORE_TWO:
        store_result(R.second_answer)
    elif R.task == BRANCH:
        branch_on(R.answer != 0)
    elif R.task == POP_STUB:
        calls.throw(R.answer, R.sp)
    elif R.task == START:
        frames.enter(R.answer, 0)
    run_instructions()


@local_registers("pc", "modes", "sp", "locals_at", "floor", "fuel")
def run_instructions() -> None:
    while R.request == 0:
        spend(1)
        readable(R.pc, 1)  # the rest of the instruction can reach only the zeros after the end of memory
        opcode = next_byte()
        if opcode >= 0x80:
            opcode = rest_of_opcode(opcode)
        R.modes = story.word(R.pc)
        R.pc += MODE_BYTES[opcode]
        execute(opcode)


@inline
def rest_of_opcode(first: int) -> int:
    opcode = (first & 0x3F) << 8 | next_byte()
    if first >= 0xC0:
        opcode = opcode << 16 | next_byte() << 8 | next_byte()
    if opcode > LAST_OPCODE:
        raise Fault(UNKNOWN_OPCODE)
    return opcode


@inline
def execute(opcode: int) -> None:  # noqa: C901 (one case for each instruction)
    """Run one instruction. Those that stories spend their time in are here, and the rest in `execute_rare`."""
    match opcode:
        case Op.ADD:
            store(load() + load())
        case Op.SUB:
            store(load() - load())
        case Op.MUL:
            store(load() * load())
        case Op.BITAND:
            store(load() & load())
        case Op.JUMP:
            branch(True)
        case Op.JZ:
            branch(load() == 0)
        case Op.JNZ:
            branch(load() != 0)
        case Op.JEQ:
            branch(load() == load())
        case Op.JNE:
            branch(load() != load())
        case Op.JLT:
            branch(signed(load()) < signed(load()))
        case Op.JGE:
            branch(signed(load()) >= signed(load()))
        case Op.JGT:
            branch(signed(load()) > signed(load()))
        case Op.JLE:
            branch(signed(load()) <= signed(load()))
        case Op.COPY:
            store(load())
        case Op.ALOAD:
            store(read_long(load() + 4 * load()))
        case Op.ALOADB:
            store(read_byte(load() + load()))
        case Op.ALOADBIT:
            at = load()
            bit = signed(load())
            store(read_byte(at + (bit >> 3)) >> (bit & 7) & 1)
        case Op.ASTORE:
            story.set_u32(writable(load() + 4 * load(), 4), load())
        case Op.CALLF | Op.CALLFI | Op.CALLFII | Op.CALLFIII:
            function = load()
            for index in range(opcode - Op.CALLF):
                arguments.set_word(4 * index, load())
            calls.call(function, opcode - Op.CALLF)
        case Op.RETURN:
            calls.leave(load())
        case _:
            execute_rare(opcode)


def execute_rare(opcode: int) -> None:  # noqa: C901 (one case for each instruction)
    spend(1)
    match opcode:
        case Op.NOP:
            pass
        case Op.DIV | Op.MOD:
            store_result(divide(signed(operand()), signed(operand()), opcode == Op.MOD))
        case Op.NEG:
            store_result(-operand())
        case Op.BITOR:
            store_result(operand() | operand())
        case Op.BITXOR:
            store_result(operand() ^ operand())
        case Op.BITNOT:
            store_result(~operand())
        case Op.SHIFTL:
            store_result(operand() << places())
        case Op.SSHIFTR:
            store_result(signed(operand()) >> places())
        case Op.USHIFTR:
            store_result(operand() >> places())
        case Op.JLTU:
            branch_on(operand() < operand())
        case Op.JGEU:
            branch_on(operand() >= operand())
        case Op.JGTU:
            branch_on(operand() > operand())
        case Op.JLEU:
            branch_on(operand() <= operand())
        case Op.JUMPABS:
            R.pc = operand()
        case Op.CALL:
            function = operand()
            count = operand()
            frames.pop_arguments(count)
            calls.call(function, count)
        case Op.TAILCALL:
            calls.tail_call(operand(), operand())
        case Op.CATCH:
            calls.catch()
        case Op.THROW:
            calls.throw(operand(), operand())
        case Op.COPYS:
            copy_narrow(2)
        case Op.COPYB:
            copy_narrow(1)
        case Op.SEXS:
            store_result((operand() & 0xFFFF ^ 0x8000) - 0x8000)
        case Op.SEXB:
            store_result((operand() & 0xFF ^ 0x80) - 0x80)
        case Op.ALOADS:
            store_result(read_short(operand() + 2 * operand()))
        case Op.ASTORES:
            story.set_u16(writable(operand() + 2 * operand(), 2), operand())
        case Op.ASTOREB:
            story.set_u8(writable(operand() + operand(), 1), operand())
        case Op.ASTOREBIT:
            store_bit(operand(), signed(operand()), operand())
        case Op.STKCOUNT:
            store_result(R.sp - R.floor >> 2)
        case Op.STKPEEK:
            store_result(frames.peek(operand()))
        case Op.STKSWAP:
            frames.roll(2, 1)
        case Op.STKROLL:
            frames.roll(operand(), operand())
        case Op.STKCOPY:
            frames.duplicate(operand())
        case Op.STREAMCHAR:
            printing.print_character(operand() & 0xFF)
        case Op.STREAMUNICHAR:
            printing.print_character(operand())
        case Op.STREAMNUM:
            printing.print_number(operand())
        case Op.STREAMSTR:
            printing.print_string(operand())
        case Op.GETSTRINGTBL:
            store_result(R.string_table)
        case Op.SETSTRINGTBL:
            R.string_table = operand()
        case Op.GETIOSYS:
            store_result(R.io_system)
            store_result(R.io_rock)
        case Op.SETIOSYS:
            set_io_system(operand(), operand())
        case Op.GETMEMSIZE:
            store_result(R.memory_size)
        case Op.RANDOM:
            store_result(random_below(signed(operand())))
        case Op.SETRANDOM:
            set_seed(operand())
        case Op.MZERO:
            clear_memory(operand(), operand())
        case Op.MCOPY:
            copy_memory(operand(), operand(), operand())
        case Op.LINEARSEARCH:
            store_result(searches.linear(operand(), operand(), operand(), operand(), operand(), operand(), operand()))
        case Op.BINARYSEARCH:
            store_result(searches.binary(operand(), operand(), operand(), operand(), operand(), operand(), operand()))
        case Op.LINKEDSEARCH:
            store_result(searches.linked(operand(), operand(), operand(), operand(), operand(), operand()))
        case Op.GLK:
            call_glk(operand(), operand())
        case _:
            leave_to_machine(opcode)


def leave_to_machine(opcode: int) -> None:
    if opcode == FLUSH:
        raise Fault(UNKNOWN_OPCODE)
    for index in range(LOADS[opcode]):
        operands.set_word(4 * index, operand())
    if Op.SAVE <= opcode <= Op.RESTOREUNDO:
        calls.push_result_stub()
    R.request = opcode


def call_glk(selector: int, count: int) -> None:
    frames.pop_arguments(count)
    answer = glk_queue.serve(selector, count)
    if answer == glk_queue.NOT_SERVED:
        operands.set_word(0, selector)
        operands.set_word(4, count)
        calls.push_result_stub()
        R.request = Op.GLK
    else:
        store_result(answer)


def set_io_system(system: int, rock: int) -> None:
    R.io_system = system if system <= printing.GLK_SYSTEM else printing.NULL_SYSTEM
    R.io_rock = rock


def places() -> int:
    """Load the number of places to shift by. Any number above 32 does the same as 32."""
    count = operand()
    return count if count < 32 else 32


def divide(dividend: int, divisor: int, for_remainder: bool) -> int:
    """Return a quotient that is rounded toward zero, or its remainder (Glulx §2.1)."""
    if divisor == 0:
        raise Fault("it divided by zero")
    if dividend == -0x80000000 and divisor == -1:
        raise Fault("it made a division whose result is too large")
    quotient = (dividend if dividend >= 0 else -dividend) // (divisor if divisor > 0 else -divisor)
    if (dividend < 0) != (divisor < 0):
        quotient = -quotient
    return dividend - quotient * divisor if for_remainder else quotient


def store_bit(at: int, bit: int, value: int) -> None:
    at = writable(at + (bit >> 3), 1)
    story.set_u8(at, story.u8(at) & ~(1 << (bit & 7)) | (value != 0) << (bit & 7))


def clear_memory(length: int, at: int) -> None:
    if length:
        story.clear(writable(at, length), length)
        spend(length >> 4)


def copy_memory(length: int, source: int, to: int) -> None:
    if length:
        story.copy(writable(to, length), readable(source, length), length)
        spend(length >> 4)


def set_seed(seed: int) -> None:
    if seed == 0:
        R.spare_seed = scrambled(R.spare_seed + 1 & MASK)
    R.seed = seed if seed else R.spare_seed


def random_below(limit: int) -> int:
    """Return a number from SplitMix. A negative limit gives a negative number, and 0 gives any (Glulx §2.16)."""
    R.seed = R.seed + 0x9E3779B9 & MASK
    value = scrambled(R.seed)
    return value if limit == 0 else value % limit if limit > 0 else -(value % -limit)


def scrambled(value: int) -> int:
    value = (value ^ value >> 16) * 0x21F0AAAD & MASK
    value = (value ^ value >> 15) * 0x735A2D97 & MASK
    return value ^ value >> 15
