"""The subset compiler: each small core must do the same thing compiled as it does in Python."""

import zlib

import pytest
import wasmtime
from hypothesis import example, given, settings
from hypothesis import strategies as st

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


def bump():
    R.b += 1
    return R.b


def compiled_from(folder, *lines):
    """Return a core whose body is these lines, in a file of its own, since the compiler reads a function's source."""
    body = "".join(f"    {line}\n" for line in lines)
    path = folder / f"core_{zlib.crc32(body.encode())}.py"
    path.write_text(f"def entry():\n{body}")
    names = dict(globals())
    exec(compile(path.read_text(), str(path), "exec"), names)
    return names["entry"]


def combined(operands):
    """Results are cut to 21 bits, since compiled integers have 64 and Python's have no limit."""
    operators = st.sampled_from(["+", "-", "*", "&", "|", "^", "and", "or", "<", "==", ">="])
    return st.one_of(
        st.builds("((({} {} {}) + 1048576 & 2097151) - 1048576)".format, operands, operators, operands),
        st.builds("({} {} ({} or 3))".format, operands, st.sampled_from(["//", "%"]), operands),
        st.builds("({} >> ({} & 127))".format, operands, operands),
        st.builds("({} << ({} & 127) & 65535)".format, operands, operands),
        st.builds("({} < {} <= {})".format, operands, operands, operands),
        st.builds("({} {} (0, 2, LIMIT))".format, operands, st.sampled_from(["in", "not in"])),
        st.builds("({} if {} else {})".format, operands, operands, operands),
        st.builds("({} {})".format, st.sampled_from(["-", "~", "not"]), operands),
    )


expressions = st.recursive(st.sampled_from(["R.a", "R.b", "bump()", "0", "2", "7", "(-7)"]), combined, max_leaves=8)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(expressions, st.integers(-9, 9), st.integers(-9, 9))
@example("0 or 7", 0, 0)
@example("-7 // 2 * 10 + -7 % 2 + 7 % -2", 0, 0)
@example("(0 < bump() < 2) + 2 * (bump() in (9, 2))", 0, 0)
def test_any_expression_means_what_it_does_in_python(tmp_path_factory, expression, a, b):
    entry = compiled_from(tmp_path_factory.getbasetemp(), f"R.result = {expression}", "R.result += 1000 * R.b")
    assert run(CompiledCore, entry, a, b) == run(PythonCore, entry, a, b)


@pytest.mark.parametrize("a", [1, 2, 3, -1, 2**32 + 1])
def test_a_match_takes_the_first_case_that_fits(tmp_path, a):
    entry = compiled_from(tmp_path, "match R.a:", " case 1 | 2: R.result = 10", " case 2 | 3: R.result = 20")
    assert run(CompiledCore, entry, a) == run(PythonCore, entry, a)


@either_core
def test_an_index_past_a_table_is_a_fault(new_core, tmp_path):
    with pytest.raises(Fault):
        run(new_core, compiled_from(tmp_path, "R.result = SQUARES[R.a]"), 4)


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


@pytest.mark.parametrize(
    "lines",
    [
        ["R.result = [R.a]"],
        ["R.result = R.a / 2"],
        ["R.result **= 2"],
        ["R.a, R.b = R.b, R.a"],
        ["R.result = min(R.a, R.b)"],
        ["R.result = R.a is R.b"],
        ["R.result = R.a in (R.b, 1)"],
        ["R.result = 0.5"],
        ["R.result = 18446744073709551616"],
        ["R.result = unknown"],
        ["R.result = data.a"],
        ["R.result = fibonacci()"],
        ["R.result = data.u8(1, 2)"],
        ["raise ValueError('no')"],
        ["for _ in range(0, 5, 0): pass"],
        ["match R.a:", " case 1 if R.b: pass"],
        ["match R.a:", " case -1: pass"],
    ],
    ids="".join,
)
def test_other_python_is_refused_with_its_file_and_line(tmp_path, lines):
    with pytest.raises(NotInSubset, match=rf"core_\d+\.py:{len(lines) + 1}: a core cannot use"):
        Module(compiled_from(tmp_path, *lines), R)


def test_a_module_imports_nothing():
    assert wasmtime.Module(wasmtime.Engine(), Module(calls, R).text).imports == []
