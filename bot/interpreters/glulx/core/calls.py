"""Calls, returns, branches and throws (Glulx §2.2, §2.6 and §2.7)."""

from bot.interpreters.glulx.core import accelerated
from bot.interpreters.glulx.core.frames import BAD_STUB, STUB_BYTES, enter, pop_arguments, pop_stub, push_stub
from bot.interpreters.glulx.core.glk_queue import argument
from bot.interpreters.glulx.core.opcodes import Op
from bot.interpreters.glulx.core.operands import TO_STACK, load, next_destination, operand, store_at
from bot.interpreters.glulx.core.printing import print_pending
from bot.interpreters.glulx.core.state import MASK, R, spend, stack
from bot.interpreters.wasm.subset import Fault, inline


def call(function: int, count: int) -> None:
    """Call a function with `count` of `arguments`. The instruction's next operand takes the result."""
    kind = next_destination()
    number = accelerated.replacement_for(function)
    if number:
        store_at(kind, R.destination, accelerated.run(number, argument(0, count), argument(1, count)))
    else:
        push_stub(kind, R.destination, R.pc)
        enter(function, count)


def tail_call(function: int, count: int) -> None:
    pop_arguments(count)
    number = accelerated.replacement_for(function)
    if number:
        leave(accelerated.run(number, argument(0, count), argument(1, count)))
    else:
        R.sp = R.frame
        enter(function, count)


def leave(value: int) -> None:
    spend(1)
    R.sp = R.frame
    if R.sp == 0:
        R.request = Op.QUIT
    else:
        return_to_stub(value)


@inline
def return_to_stub(value: int) -> None:
    if R.sp >= STUB_BYTES and stack.word(R.sp - STUB_BYTES) > TO_STACK:
        print_pending()
    else:
        kind = pop_stub()
        store_at(kind, R.destination, value)


def push_result_stub() -> None:
    """Push a stub for an instruction whose result may be stored after a save and a restore."""
    kind = next_destination()
    push_stub(kind, R.destination, R.pc)


@inline
def jump(offset: int) -> None:
    if offset > 1:
        R.pc = R.pc + offset - 2 & MASK
    else:
        leave(offset)


@inline
def branch(condition: bool) -> None:
    offset = load()
    if condition:
        jump(offset)


def branch_on(condition: bool) -> None:
    """Branch as `branch` does, but without being inlined, which keeps the module small."""
    branch(condition)


def catch() -> None:
    kind = next_destination()
    at = R.destination
    offset = operand()
    push_stub(kind, at, R.pc)
    store_at(kind, at, R.sp)
    jump(offset)


def throw(value: int, token: int) -> None:
    if token > R.sp or token & 3:
        raise Fault(BAD_STUB)
    R.sp = token
    return_to_stub(value)
