"""Decoding and running instructions, until one needs the machine: for input, the screen or saving.

Instructions have the Standard's numbers: two operands from 1, one from 128, none from 176, any from 224, and the
extended ones from 256.
"""

from bot.interpreters.wasm.subset import Fault, inline
from bot.interpreters.zcode.core import changes, objects, printing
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
    store,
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
            store(R.answer)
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
    """Of the short, variable and extended forms. Returns the instruction's number."""
    if first < 0xB0:
        operands.set_word(0, read_operand(first >> 4 & 3))
        R.count = 1
        return first & 0x8F
    number = 256 + next_byte() if first == 0xBE else first & 31 if 0xC0 <= first < 0xE0 else first
    R.count = 0
    if first >= 0xC0 or first == 0xBE:
        types = next_word() if first == 0xEC or first == 0xFA else next_byte() << 8 | 0xFF
        while types >> 14 & 3 != 3:
            operands.set_word(4 * R.count, read_operand(types >> 14 & 3))
            types = types << 2 | 3
            R.count += 1
    return number


@inline
def read_operand(kind: int) -> int:
    return variable(next_byte()) if kind == 2 else next_byte() if kind == 1 else next_word()


@inline
def result(value: int) -> None:
    set_variable(next_byte(), value)


def branch_on(condition: bool) -> None:
    branch(condition)


@inline
def execute(number: int, a: int, b: int) -> None:  # noqa: C901 (one case for each instruction)
    match number:
        case 1:
            branch(a == b or (R.count > 2 and a == operand(2)) or (R.count > 3 and a == operand(3)))
        case 2:
            branch(signed(a) < signed(b))
        case 3:
            branch(signed(a) > signed(b))
        case 4:
            branch_on(add_to_variable(a, -1) < signed(b))
        case 5:
            branch_on(add_to_variable(a, 1) > signed(b))
        case 6:
            branch_on(objects.relative(a, objects.PARENT) == b)
        case 7:
            branch_on(a & b == b)
        case 8:
            store(a | b)
        case 9:
            result(a & b)
        case 10:
            branch_on(objects.has_attribute(a, b))
        case 11 | 12:
            objects.set_attribute(a, b, number == 11)
        case 13:
            poke_variable(a, b)
        case 14:
            objects.insert(a, b)
        case 15:
            result(story.u16(a + 2 * b & 0xFFFF))
        case 16:
            result(story.u8(a + b & 0xFFFF))
        case 17:
            store(objects.get_property(a, b))
        case 18:
            store(objects.property_address(a, b))
        case 19:
            store(objects.next_property(a, b))
        case 20:
            result(a + b)
        case 21:
            result(a - b)
        case 22:
            store(a * b)
        case 23:
            store(divide(signed(a), signed(b)))
        case 24:
            store(signed(a) - signed(b) * divide(signed(a), signed(b)))
        case 25 | 136 | 224 | 236:
            call(next_byte())
        case 26 | 249 | 250:
            call(DISCARD)
        case 28:
            throw(a, b)
        case 128:
            branch(a == 0)
        case 129 | 130:
            relative = objects.relative(a, objects.SIBLING if number == 129 else objects.CHILD)
            store(relative)
            branch_on(relative != 0)
        case 131:
            store(objects.relative(a, objects.PARENT))
        case 132:
            store(objects.property_length(a))
        case 133 | 134:
            add_to_variable(a, 1 if number == 133 else -1)
        case 135:
            printing.print_text(a, False)
        case 137:
            objects.remove(a)
        case 138:
            printing.print_object(a)
        case 139:
            leave(a)
        case 140:
            jump(signed(a))
        case 141:
            printing.print_text((a << R.packing) + R.string_offset, False)
        case 142:
            store(peek_variable(a))
        case 143:
            not_or_call(a)
        case 176 | 177:
            leave(177 - number)
        case 178:
            R.pc = printing.print_text(R.pc, False)
        case 179:
            printing.print_text(R.pc, False)
            printing.print_character(printing.NEWLINE)
            leave(1)
        case 184:
            leave(pop())
        case 185:
            pop_or_catch()
        case 187:
            printing.print_character(printing.NEWLINE)
        case 191:  # the disk is no pirate's copy
            branch_on(True)
        case 225:
            write_word(a + 2 * b & 0xFFFF, operand(2))
        case 226:
            write_byte(a + b & 0xFFFF, operand(2))
        case 227:
            objects.put_property(a, b, operand(2))
        case 229:
            printing.print_character(a)
        case 230:
            printing.print_number(a)
        case 231:
            store(random(signed(a)))
        case 232:
            push(a)
        case 233:
            poke_variable(a, pop())
        case 234 | 235 | 237 | 238 | 239 | 241:
            printing.queue_screen_command(number, a, b)
        case 243:
            select_stream(signed(a), b)
        case 247:
            scan_table(a, b, operand(2), operand(3) if R.count > 3 else 0x82)
        case 248:
            store(~a)
        case 253:
            copy_table(a, b, signed(operand(2)))
        case 255:
            branch_on(a <= stack.word(R.frame + ARGUMENTS))
        case 258:
            store(shift(a, signed(b)))
        case 259:
            store(shift(signed(a), signed(b)))
        case 27 | 180 | 188 | 242 | 244 | 245 | 269:  # colours, sounds, buffering and the like, which change no word
            pass
        case 181 | 186 | 228 | 246 | 256 | 265:  # saving, stopping or waiting, for which the machine needs the state
            changes.record_changes()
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
    """Toward zero."""
    if b == 0:
        raise Fault("it divided by zero")
    quotient = (-a if a < 0 else a) // (-b if b < 0 else b)
    return -quotient if (a < 0) != (b < 0) else quotient


def shift(value: int, places: int) -> int:
    return value << (places & 31) if places >= 0 else value >> (-places & 31)


def not_or_call(a: int) -> None:
    if R.version < 5:
        store(~a)
    else:
        call(DISCARD)


def pop_or_catch() -> None:
    if R.version < 5:
        pop()
    else:
        store(R.depth)


def random(most: int) -> int:
    """A linear congruential generator. A number below zero seeds it, and zero makes it unpredictable again."""
    if most < 0:
        R.seed_set_aside = R.seed_set_aside if R.seed_set_aside else R.seed
        R.seed = -most
    elif most == 0 and R.seed_set_aside:
        R.seed = R.seed_set_aside
        R.seed_set_aside = 0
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
        R.request = 243


def scan_table(wanted: int, at: int, length: int, form: int) -> None:
    spend(length)
    found = 0
    for index in range(length):
        entry = at + index * (form & 0x7F) & 0xFFFF
        if (story.u16(entry) if form & 0x80 else story.u8(entry)) == wanted:
            found = entry
            break
    store(found)
    branch_on(found != 0)


def copy_table(source: int, to: int, size: int) -> None:
    """To address 0 it clears the source. A size below zero forces the copy to run forward."""
    length = -size if size < 0 else size
    spend(length)
    for step in range(length):
        index = length - 1 - step if size > 0 and to > source else step
        if to == 0:
            write_byte(source + index, 0)
        else:
            write_byte(to + index, story.u8(source + index))
