"""Decodes text (Standard §3), and sends it to the screen or to a table in memory (§7.1.2)."""

from bot.interpreters.turns import TooMuchText
from bot.interpreters.wasm.subset import Fault, inline
from bot.interpreters.zcode.core.objects import name_header
from bot.interpreters.zcode.core.state import (
    MAX_TABLES,
    OUTPUT_BYTES,
    R,
    output,
    signed,
    spend,
    story,
    tables,
    write_byte,
    write_word,
)

ALPHABET = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ \r0123456789.,!?_#'\"/\\-:()"
NEWLINE = 13
FIXED_PITCH = 0x400  # added to a character that is printed while the story's header asks for that
COMMAND = 0x10000  # added to the number and the two operands of a screen instruction, which stand among the characters
_COMMAND_COST = 300  # in instructions

# What the next five bits mean, besides 1 to 3 for a bank of abbreviations.
_LETTER, _HIGH_BITS, _LOW_BITS = 0, 4, 5


def print_character(code: int) -> None:
    spend(1)
    if code == 0:
        return
    if R.open_tables:
        table = tables.word(4 * R.open_tables - 4)
        write_byte(table + 2 + story.u16(table), code)
        write_word(table, story.u16(table) + 1)
    else:
        _queue(code & 0x3FF | (FIXED_PITCH if story.u8(0x11) & 2 else 0))


def queue_screen_command(number: int, a: int, b: int) -> None:
    """Queue a screen instruction. A status line takes about ten, and leaving the core for each is slow."""
    spend(_COMMAND_COST)
    _queue(COMMAND + number)
    _queue(COMMAND + a)
    _queue(COMMAND + b)


@inline
def _queue(word: int) -> None:
    if R.printed == OUTPUT_BYTES:
        raise TooMuchText
    output.set_word(R.printed, word)
    R.printed += 4


def print_text(at: int, abbreviated: bool) -> int:
    """Print an encoded text, and return the address after it."""
    expecting = _LETTER
    shift = 0
    high = 0
    word = 0
    while word < 0x8000:
        spend(1)
        word = story.u16(at)
        at += 2
        for bits in range(10, -5, -5):
            code = word >> bits & 31
            alphabet = shift
            shift = 0
            if expecting == _HIGH_BITS:
                high = code
                expecting = _LOW_BITS
            elif expecting == _LOW_BITS:
                print_character(high << 5 | code)
                expecting = _LETTER
            elif expecting != _LETTER:
                _print_abbreviation(32 * (expecting - 1) + code, abbreviated)
                expecting = _LETTER
            elif 1 <= code <= 3:
                expecting = code
            elif 4 <= code <= 5:
                shift = code - 3
            elif code == 6 and alphabet == 2:
                expecting = _HIGH_BITS
            else:
                print_character(_letter(alphabet, code))
    return at


def _letter(alphabet: int, code: int) -> int:
    if code == 0:
        return 32
    if alphabet == 2 and code == 7:
        return NEWLINE
    index = 26 * alphabet + code - 6
    return story.u8(R.alphabet + index) if R.alphabet else ALPHABET[index]


def _print_abbreviation(number: int, nested: bool) -> None:
    if nested:
        raise Fault("one of its abbreviations holds another")
    print_text(2 * story.u16(R.abbreviations + 2 * number), True)


def print_object(thing: int) -> None:
    if thing and story.u8(name_header(thing)):
        print_text(name_header(thing) + 1, False)


def print_number(value: int) -> None:
    number = signed(value)
    if number < 0:
        print_character(45)
        number = -number
    place = 1
    while place * 10 <= number:
        place *= 10
    while place:
        print_character(48 + number // place % 10)
        place //= 10


def open_table(table: int) -> None:
    if R.open_tables == MAX_TABLES:
        raise Fault("it nested too many tables of output")
    write_word(table, 0)
    tables.set_word(4 * R.open_tables, table)
    R.open_tables += 1
