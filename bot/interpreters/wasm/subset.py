"""What a machine's core is written with. It runs as it stands, and `compiler` makes the same thing of it.

A core is functions over integers, with `if`, `while`, `for … in range`, `match` on constants and `raise Fault("…")`.
It may ask whether a value is `in` a tuple that is written out.
Its state is one class of registers and the regions of one memory. Constants are integers, or `bytes` to index.

Compiled integers have 64 bits, so a core masks its own results. It divides only numbers that are not negative.
"""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

RESERVED = 0x1000  # the first bytes of memory are the compiler's, for registers and tables


class Fault(Exception):
    """The program did what its machine does not allow."""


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
    """Subclass it, with an integer for each register."""


class Region:
    """A part of memory, addressed from 0. `u16` and `u32` are big-endian. A `word` is little-endian, and faster."""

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
        """The two ranges may overlap. The caller checks both."""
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
