"""Defines what a machine's core is written with. A core runs as Python, and compiles to WebAssembly that does the same.

A core is functions over integers, with `if`, `while`, `for … in range`, `match` on constants and `raise Fault("…")`. It
may ask whether a value is `in` a tuple of constants. Its state is one class of registers and the regions of one memory.
Constants are integers, or `bytes` to index from 0. The compiler refuses anything else.

One thing differs: compiled integers wrap round at 64 bits, so a core masks its own results.
"""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

RESERVED = 0x1000  # the first bytes of memory are the compiler's, for registers and tables


class Fault(Exception):
    """Signals that a story did what its machine does not allow."""


def inline(function: F) -> F:
    """Compile this function into each of its callers."""
    vars(function)["inline"] = True
    return function


def local_registers(*names: str) -> Callable[[F], F]:
    """Keep these registers in the function's own variables, which are faster. Nothing that it calls may call it."""

    def mark(function: F) -> F:
        vars(function)["local_registers"] = names
        return function

    return mark


class Registers:
    """Holds a core's registers. Subclass it, with an integer for each."""


class Region:
    """Addresses a part of memory from 0. `u16` and `u32` are big-endian. A `word` is little-endian, and faster."""

    memory: ClassVar[bytearray] = bytearray()  # when a core runs as Python

    def __init__(self, start: int) -> None:
        self.start = start

    def u8(self, at: int) -> int:
        return self.memory[self.start + at]

    def u16(self, at: int) -> int:
        return self.u8(at) << 8 | self.u8(at + 1)

    def u32(self, at: int) -> int:
        return self.u16(at) << 16 | self.u16(at + 2)

    def word(self, at: int) -> int:
        return int.from_bytes(self._read(at, 4), "little")

    def set_u8(self, at: int, value: int) -> None:
        self.memory[self.start + at] = value & 0xFF

    def set_u16(self, at: int, value: int) -> None:
        self._write(at, (value & 0xFFFF).to_bytes(2))

    def set_u32(self, at: int, value: int) -> None:
        self._write(at, (value & 0xFFFFFFFF).to_bytes(4))

    def set_word(self, at: int, value: int) -> None:
        self._write(at, (value & 0xFFFFFFFF).to_bytes(4, "little"))

    def copy(self, to: int, source: int, length: int) -> None:
        """Copy bytes between two ranges, which may overlap. The caller checks both."""
        self._write(to, self._read(source, length))

    def clear(self, at: int, length: int) -> None:
        self._write(at, bytes(length))

    def _read(self, at: int, length: int) -> bytes:
        if self.start + at + length > len(self.memory):
            raise IndexError(at)
        return bytes(self.memory[self.start + at : self.start + at + length])

    def _write(self, at: int, data: bytes) -> None:
        self._read(at, len(data))
        self.memory[self.start + at : self.start + at + len(data)] = data
