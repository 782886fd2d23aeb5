"""Decodes and runs instructions (Standard §4 and §15), until one needs the machine for input, the screen or saving."""

from bot.interpreters.wasm.subset import Fault, inline
from bot.interpreters.zcode.core import changes, objects, printing
from bot.interpreters.zcode.core.opcodes import Op
from bot.interpreters.zcode.core.state import (
    APPLY_CHANGES,
    ARGUMENTS,
    BRANCH,
    DISCARD,
    NAME_OBJECT,
    STORE,
    R,
    branch,
    call,
    jump,
    leave,
    next_byte,
    next_word,
    operand,
    operands,
    peek_variable,
    poke_variable,
    pop,
    push,
    set_variable,
    signed,
    spend,
    stack,
    store_result,
    story,
    throw,
    variable,
    write_byte,
    write_word,
)


def run() -> None:
    if R.task == NAME_OBJECT:
        printing.print_object(R.answer)
    elif R.task == APPLY_CHANGES:
        changes.apply_changes()
    else:
        if R.task == STORE:
            store_result(R.answer)
        elif R.task == BRANCH:
            branch_on(R.answer != 0)
        run_until_request()


def run_until_request() -> None:
    R.request = 0
    while R.request == 0:
        spend(1)
        first = next_byte()
        number = first & 31
        if first < 0x80:  # the long form, which most instructions have
            a = variable(next_byte()) if first & 0x40 else next_byte()
            b = variable(next_byte()) if first & 0x20 else next_byte()
            operands.set_word(0, a)
            operands.set_word(4, b)
            R.count = 2
        else:
            number = read_operands(first)
            a = operand(0)
            b = operand(1)
        execute(number, a, b)


@inline
def read_operands(first: int) -> int:
    """Read the operands of the short, variable or extended form (Standard §4.3). Return the opcode."""
    if first < 0xB0:
        operands.set_word(0, read_operand(first >> 4 & 3))
        R.count = 1
        return first & 0x8F
    number = 256 + next_byte() if first == Op.EXTENDED else first & 31 if 0xC0 <= first < 0xE0 else first
    R.count = 0
    if first >= 0xC0 or first == Op.EXTENDED:
        types = next_word() if first in (Op.CALL_VS2, Op.CALL_VN2) else next_byte() << 8 | 0xFF
        while types >> 14 & 3 != 3:
            operands.set_word(4 * R.count, read_operand(types >> 14 & 3))
            types = types << 2 | 3
            R.count += 1
    return number


@inline
def read_operand(kind: int) -> int:
    return variable(next_byte()) if kind == 2 else next_byte() if kind == 1 else next_word()


@inline
def store(value: int) -> None:
    """Store an instruction's result as `store_result` does, but inlined, for the commonest instructions."""
    set_variable(next_byte(), value)


def branch_on(condition: bool) -> None:
    """Branch as `branch` does, but without being inlined, which keeps the module small."""
    branch(condition)


@inline
def execute(number: int, a: int, b: int) -> None:  # noqa: C901 (one case for each instruction)
    match number:
        case Op.JE:
            branch(a == b or (R.count > 2 and a == operand(2)) or (R.count > 3 and a == operand(3)))
        case Op.JL:
            branch(signed(a) < signed(b))
        case Op.JG:
            branch(signed(a) > signed(b))
        case Op.DEC_CHK:
            branch_on(add_to_variable(a, -1) < signed(b))
        case Op.INC_CHK:
            branch_on(add_to_variable(a, 1) > signed(b))
        case Op.JIN:
            branch_on(objects.relative(a, objects.PARENT) == b)
        case Op.TEST:
            branch_on(a & b == b)
        case Op.OR:
            store_result(a | b)
        case Op.AND:
            store(a & b)
        case Op.TEST_ATTR:
            branch_on(objects.has_attribute(a, b))
        case Op.SET_ATTR | Op.CLEAR_ATTR:
            objects.set_attribute(a, b, number == Op.SET_ATTR)
        case Op.STORE:
            poke_variable(a, b)
        case Op.INSERT_OBJ:
            objects.insert(a, b)
        case Op.LOADW:
            store(story.u16(a + 2 * b & 0xFFFF))
        case Op.LOADB:
            store(story.u8(a + b & 0xFFFF))
        case Op.GET_PROP:
            store_result(objects.get_property(a, b))
        case Op.GET_PROP_ADDR:
            store_result(objects.property_address(a, b))
        case Op.GET_NEXT_PROP:
            store_result(objects.next_property(a, b))
        case Op.ADD:
            store(a + b)
        case Op.SUB:
            store(a - b)
        case Op.MUL:
            store_result(a * b)
        case Op.DIV:
            store_result(divide(signed(a), signed(b)))
        case Op.MOD:
            store_result(signed(a) - signed(b) * divide(signed(a), signed(b)))
        case Op.CALL_2S | Op.CALL_1S | Op.CALL_VS | Op.CALL_VS2:
            call(next_byte())
        case Op.CALL_2N | Op.CALL_VN | Op.CALL_VN2:
            call(DISCARD)
        case Op.THROW:
            throw(a, b)
        case Op.JZ:
            branch(a == 0)
        case Op.GET_SIBLING | Op.GET_CHILD:
            relative = objects.relative(a, objects.SIBLING if number == Op.GET_SIBLING else objects.CHILD)
            store_result(relative)
            branch_on(relative != 0)
        case Op.GET_PARENT:
            store_result(objects.relative(a, objects.PARENT))
        case Op.GET_PROP_LEN:
            store_result(objects.property_length(a))
        case Op.INC | Op.DEC:
            add_to_variable(a, 1 if number == Op.INC else -1)
        case Op.PRINT_ADDR:
            printing.print_text(a, False)
        case Op.REMOVE_OBJ:
            objects.remove(a)
        case Op.PRINT_OBJ:
            printing.print_object(a)
        case Op.RET:
            leave(a)
        case Op.JUMP:
            jump(signed(a))
        case Op.PRINT_PADDR:
            printing.print_text((a << R.packing) + R.string_offset, False)
        case Op.LOAD:
            store_result(peek_variable(a))
        case Op.NOT_OR_CALL_1N:
            not_or_call(a)
        case Op.RTRUE | Op.RFALSE:
            leave(number == Op.RTRUE)
        case Op.PRINT:
            R.pc = printing.print_text(R.pc, False)
        case Op.PRINT_RET:
            printing.print_text(R.pc, False)
            printing.print_character(printing.NEWLINE)
            leave(1)
        case Op.RET_POPPED:
            leave(pop())
        case Op.POP_OR_CATCH:
            pop_or_catch()
        case Op.NEW_LINE:
            printing.print_character(printing.NEWLINE)
        case Op.PIRACY:
            branch_on(True)
        case Op.STOREW:
            write_word(a + 2 * b & 0xFFFF, operand(2))
        case Op.STOREB:
            write_byte(a + b & 0xFFFF, operand(2))
        case Op.PUT_PROP:
            objects.put_property(a, b, operand(2))
        case Op.PRINT_CHAR:
            printing.print_character(a)
        case Op.PRINT_NUM:
            printing.print_number(a)
        case Op.RANDOM:
            store_result(random(signed(a)))
        case Op.PUSH:
            push(a)
        case Op.PULL:
            poke_variable(a, pop())
        case Op.SPLIT_WINDOW | Op.SET_WINDOW | Op.ERASE_WINDOW | Op.ERASE_LINE | Op.SET_CURSOR | Op.SET_TEXT_STYLE:
            printing.queue_screen_command(number, a, b)
        case Op.OUTPUT_STREAM:
            select_stream(signed(a), b)
        case Op.SCAN_TABLE:
            scan_table(a, b, operand(2), operand(3) if R.count > 3 else 0x82)
        case Op.NOT:
            store_result(~a)
        case Op.COPY_TABLE:
            copy_table(a, b, signed(operand(2)))
        case Op.CHECK_ARG_COUNT:
            branch_on(a <= stack.word(R.frame + ARGUMENTS))
        case Op.LOG_SHIFT:
            store_result(shift(a, signed(b)))
        case Op.ART_SHIFT:
            store_result(shift(signed(a), signed(b)))
        case (
            Op.SET_COLOUR
            | Op.NOP
            | Op.SHOW_STATUS
            | Op.BUFFER_MODE
            | Op.INPUT_STREAM
            | Op.SOUND_EFFECT
            | Op.SET_TRUE_COLOUR
        ):
            pass  # none affects the text
        case Op.SAVE | Op.QUIT | Op.READ | Op.READ_CHAR | Op.EXT_SAVE | Op.SAVE_UNDO:
            changes.record_changes()  # the machine needs the state
            R.request = number
        case 0:
            raise Fault("it ran into something that is no instruction")
        case _:
            R.request = number


def add_to_variable(number: int, amount: int) -> int:
    value = peek_variable(number) + amount & 0xFFFF
    poke_variable(number, value)
    return signed(value)


def divide(a: int, b: int) -> int:
    """Return a quotient that is rounded toward zero (Standard §2.2.1)."""
    if b == 0:
        raise Fault("it divided by zero")
    quotient = (-a if a < 0 else a) // (-b if b < 0 else b)
    return -quotient if (a < 0) != (b < 0) else quotient


def shift(value: int, places: int) -> int:
    return value << (places & 31) if places >= 0 else value >> (-places & 31)


def not_or_call(a: int) -> None:
    if R.version < 5:
        store_result(~a)
    else:
        call(DISCARD)


def pop_or_catch() -> None:
    if R.version < 5:
        pop()
    else:
        store_result(R.depth)


def random(most: int) -> int:
    """Return a number from 1 to `most`. A negative one seeds the generator, and 0 unseeds it (Standard §2.4)."""
    if most < 0:
        R.spare_seed = R.spare_seed if R.spare_seed else R.seed
        R.seed = -most
    elif most == 0 and R.spare_seed:
        R.seed = R.spare_seed
        R.spare_seed = 0
    if most <= 0:
        return 0
    R.seed = (22_695_477 * R.seed + 1) & 0xFFFFFFFF
    return (R.seed >> 16 & 0x7FFF) % most + 1


def select_stream(stream: int, table: int) -> None:
    if stream == 3:
        printing.open_table(table)
    elif stream == -3:
        R.open_tables -= R.open_tables > 0
    else:
        R.request = Op.OUTPUT_STREAM


def scan_table(wanted: int, at: int, length: int, form: int) -> None:
    spend(length)
    found = 0
    for index in range(length):
        entry = at + index * (form & 0x7F) & 0xFFFF
        if (story.u16(entry) if form & 0x80 else story.u8(entry)) == wanted:
            found = entry
            break
    store_result(found)
    branch_on(found != 0)


def copy_table(source: int, to: int, size: int) -> None:
    """Copy a table, or clear the source if `to` is 0. A negative size forces the copy to run forward."""
    length = -size if size < 0 else size
    spend(length)
    for step in range(length):
        index = length - 1 - step if size > 0 and to > source else step
        if to == 0:
            write_byte(source + index, 0)
        else:
            write_byte(to + index, story.u8(source + index))
