"""The subset compiler: each small core must do the same thing compiled as it does in Python."""

import pytest
import wasmtime

from bot.interpreters.wasm.compiler import Module, NotInSubset
from bot.interpreters.wasm.runtime import CompiledCore, PythonCore
from bot.interpreters.wasm.subset import RESERVED, Fault, Region, Registers, inline

SQUARES = bytes((0, 1, 4, 9))
LIMIT = 5
data = Region(RESERVED)

either_core = pytest.mark.parametrize("new_core", [CompiledCore, PythonCore])


class R(Registers):
    a: int = 0
    b: int = 0
    result: int = 0


def run(new_core, entry, a=0, b=0):
    core = new_core(entry, R)
    core.registers.a, core.registers.b, core.registers.result = a, b, 0
    core.run()
    return core.registers.result


def arithmetic():
    R.result = (R.a * R.b - R.a // 3 + R.a % 3 << 20 | 5) ^ (-R.b >> 1 & ~R.a)


def conditions():
    R.result = (0 < R.a <= R.b) + 2 * (R.a == 0 or R.b // R.a != 2) + 4 * (not R.a and R.b > 1) + (8 if R.b else 16)


def loops():
    for step in range(R.a):
        if step == 1:
            continue
        for back in range(R.b, 0, -2):
            if back < LIMIT:
                break
            R.result += step * back
    while R.result > 100:
        R.result -= 7


def matching():
    match R.a - 1:
        case 0 | 2:
            R.result = SQUARES[R.a]
        case 6:
            R.result = 60
        case _:
            R.result = -1


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


@inline
def clamped(a):
    if a > LIMIT:
        return LIMIT
    a += 1
    return a


def calls():
    a = R.a
    R.result = 1000 * fibonacci(a) + 100 * clamped(clamped(a)) + 10 * clamped(R.b) + a


def memory():
    data.set_u32(0, 0x81828384 + R.a)
    data.set_u16(4, -R.b)
    data.set_word(6, 0xF1F2F3F4)
    data.set_u8(10, 0x1FF)
    data.copy(1, 0, 9)
    data.clear(R.a, 1)
    R.result = data.u32(0) + 3 * data.word(4) + 5 * data.u16(8) + 7 * data.u8(10)


def faults():
    if R.a == 1:
        raise Fault("it was one")
    if R.a == 2:
        raise Fault("it was two")
    R.result = data.u8(R.a)


def builds_a_list():
    R.result = [R.a]


def divides_exactly():
    R.result = R.a / 2


def unpacks():
    R.a, R.b = R.b, R.a


@pytest.mark.parametrize("entry", [arithmetic, conditions, loops, matching, calls, memory])
def test_compiled_code_agrees_with_python(entry):
    cases = [(a, b) for a in (0, 1, 2, 3, 7, 12) for b in (0, 4, 11)]
    compiled, python = ([run(core, entry, *case) for case in cases] for core in (CompiledCore, PythonCore))
    assert compiled == python
    assert len(set(compiled)) > 3


@either_core
def test_memory_is_shared_with_the_machine_and_big_endian(new_core):
    core = new_core(memory, R)
    core.registers.a = 11
    core.run()
    assert core.memory[RESERVED : RESERVED + 5].hex() == "818182838f"


@either_core
@pytest.mark.parametrize(("a", "message"), [(1, "it was one"), (2, "it was two"), (1 << 16, "memory that it does not")])
def test_a_fault_has_its_message(new_core, a, message):
    with pytest.raises(Fault, match=message):
        run(new_core, faults, a)


@either_core
def test_memory_can_grow(new_core):
    core = new_core(faults, R)
    core.registers.a = 1 << 16
    core.grow_to(1 << 17)
    core.memory[RESERVED + (1 << 16)] = 77
    core.run()
    assert core.registers.result == 77


@pytest.mark.parametrize("entry", [builds_a_list, divides_exactly, unpacks])
def test_other_python_is_refused(entry):
    with pytest.raises(NotInSubset):
        Module(entry, R)


def test_a_module_imports_nothing():
    assert wasmtime.Module(wasmtime.Engine(), Module(calls, R).text).imports == []
