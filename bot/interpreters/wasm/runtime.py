"""Runs a core, compiled or as plain Python, and gives its machine the registers and the memory."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any, Generic, Protocol, TypeVar, cast

import wasmtime

from bot.interpreters.wasm.compiler import Module
from bot.interpreters.wasm.subset import Fault, Region, Registers

R = TypeVar("R", bound=Registers)

_PAGE = 1 << 16
_OUTSIDE = "it used memory that it does not have"


class Core(Protocol[R]):
    registers: type[R]
    memory: memoryview  # a new one after `grow_to`

    def run(self) -> None:
        """Run the core's entry function, which may raise `Fault`."""

    def grow_to(self, size: int) -> None: ...


class CoreFactory(Protocol):
    def __call__(self, entry: Callable[[], None], registers: type[R], /) -> Core[R]: ...


class CompiledCore(Generic[R]):
    def __init__(self, entry: Callable[[], None], registers: type[R]) -> None:
        engine, compiled, self._faults = _compile(entry, cast(Any, registers))  # mypy doubts that a class has a hash
        self._store = wasmtime.Store(engine)
        exports = wasmtime.Instance(self._store, compiled, []).exports(self._store)
        self._run, self._memory = cast(wasmtime.Func, exports["run"]), cast(wasmtime.Memory, exports["memory"])
        slots = [(name, ctypes.c_int64) for name in (*registers.__annotations__, "_fault")]
        self._layout: type[ctypes.Structure] = type("Slots", (ctypes.Structure,), {"_fields_": slots})
        self.grow_to(_PAGE)

    def run(self) -> None:
        try:
            self._run(self._store)
        except wasmtime.Trap:
            number, self._slots._fault = self._slots._fault, 0
            kind, arguments = self._faults[number - 1] if number else (Fault, (_OUTSIDE,))
            raise kind(*arguments) from None

    def grow_to(self, size: int) -> None:
        self._memory.grow(self._store, max(0, -(-size // _PAGE) - self._memory.size(self._store)))
        raw = self._memory.get_buffer_ptr(self._store)
        self.memory, self._slots = memoryview(raw).cast("B"), self._layout.from_buffer(raw)
        self.registers = cast(type[R], self._slots)


class PythonCore(Generic[R]):
    """Runs a core as Python, for a debugger and for tests that compare the two. Only one can exist at a time."""

    def __init__(self, entry: Callable[[], None], registers: type[R]) -> None:
        self._entry, self.registers = entry, registers
        Region.memory = bytearray()
        self.grow_to(_PAGE)

    def run(self) -> None:
        try:
            self._entry()
        except IndexError:
            raise Fault(_OUTSIDE) from None

    def grow_to(self, size: int) -> None:
        Region.memory = Region.memory.ljust(-(-size // _PAGE) * _PAGE, b"\0")
        self.memory = memoryview(Region.memory)


@cache
def _compile(
    entry: Callable[[], None], registers: type[Registers]
) -> tuple[wasmtime.Engine, wasmtime.Module, list[tuple[type[Fault], tuple[str, ...]]]]:
    config = wasmtime.Config()
    config.parallel_compilation = False  # a worker has one core's share
    engine, module = wasmtime.Engine(config), Module(entry, registers)
    return engine, wasmtime.Module(engine, module.text), module.faults
