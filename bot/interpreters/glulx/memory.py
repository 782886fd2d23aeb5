"""Gives Python the core's memory and stack. Every access is checked, and charged to the turn."""

import struct
from array import array

from bot.interpreters.glulx.core import state as layout
from bot.interpreters.glulx.core.frames import STUB_BYTES
from bot.interpreters.glulx.core.glk_queue import NOT_A_STRING, PLAIN_STRING, UNICODE_STRING
from bot.interpreters.glulx.core.state import MASK, NO_SUCH_MEMORY, READ_ONLY, STACK_OVERFLOW, STACK_UNDERFLOW, R
from bot.interpreters.turns import OutOfFuel
from bot.interpreters.wasm.runtime import Core
from bot.interpreters.wasm.subset import Fault, Region

_PADDING = 64  # zeros after the end of memory, longer than any instruction
_BYTES_PER_INSTRUCTION = 8  # what a copy costs
_ON_STACK = MASK  # in place of an address that is passed to Glk


class StoryMemory:
    def __init__(self, core: Core[R], rom: bytes) -> None:
        self._core = core
        self._grow_to(len(rom))
        self._bytes[: len(rom)] = rom

    def spend(self, fuel: int) -> None:
        registers = self._core.registers
        registers.fuel -= fuel
        if registers.fuel < 0:
            raise OutOfFuel

    @property
    def size(self) -> int:
        return self._core.registers.memory_size

    def resize(self, size: int) -> None:
        """Change the size of memory. What is added is zeros."""
        kept = min(size, self.size)
        self.spend((size - kept) // _BYTES_PER_INSTRUCTION)
        if size + _PADDING > len(self._bytes):
            self._grow_to(size + _PADDING)
        self._bytes[kept : size + _PADDING] = bytes(size + _PADDING - kept)
        self._core.registers.memory_size = size

    def ram(self) -> bytes:
        start = self._core.registers.ram_start
        return self.read(start, self.size - start)

    def read(self, at: int, length: int) -> bytes:
        return bytes(self._part(at, length))

    def write(self, at: int, data: bytes) -> None:
        if data and at < self._core.registers.ram_start:
            raise Fault(READ_ONLY)
        self._part(at, len(data))[:] = data

    def string(self, at: int, width: int) -> bytes:
        """Return the characters of an unencoded string object, each of `width` bytes."""
        if self.read(at, 1)[0] != (PLAIN_STRING if width == 1 else UNICODE_STRING):
            raise Fault(NOT_A_STRING)
        end = at + width
        while any(self._part(end, width)):
            self.spend(50)
            end += width
        return self.read(at + width, end - at - width)

    def get(self, reference: int, count: int) -> list[int]:
        """Return the words that an argument of a Glk call refers to."""
        if reference == _ON_STACK:
            return [self._pop() for _ in range(count)]
        return list(struct.unpack(f">{count}I", self._part(reference, 4 * count)))

    def put(self, reference: int, *values: int) -> None:
        """Store words where an argument of a Glk call refers to. A reference of 0 is to nowhere."""
        if reference == _ON_STACK:
            for value in values:
                self._push(value & MASK)
        elif reference:
            self.write(reference, struct.pack(f">{len(values)}I", *[value & MASK for value in values]))

    def words(self, region: Region, count: int) -> memoryview:
        return self._core.memory[region.start : region.start + 4 * count].cast("I")

    def stack(self) -> bytes:
        """Return the stack in big-endian words, as a save file has it."""
        words = array("I", bytes(self._stack[: self._core.registers.sp]))
        self.spend(len(words))
        words.byteswap()
        return words.tobytes()

    def set_stack(self, data: bytes) -> None:
        words = array("I", data)
        self.spend(len(words))
        words.byteswap()
        self._stack[: len(data)] = words.tobytes()
        self._core.registers.sp = len(data)

    def _push(self, value: int) -> None:
        """Push a value under the stub for the Glk call's result."""
        registers = self._core.registers
        top = registers.sp - STUB_BYTES
        if registers.sp + 4 > layout.STACK_BYTES:
            raise Fault(STACK_OVERFLOW)
        self._stack[top : registers.sp + 4] = value.to_bytes(4, "little") + self._stack[top : registers.sp]
        registers.sp += 4

    def _pop(self) -> int:
        registers = self._core.registers
        top = registers.sp - STUB_BYTES - 4
        if top < registers.floor:
            raise Fault(STACK_UNDERFLOW)
        value = int.from_bytes(self._stack[top : top + 4], "little")
        self._stack[top : top + STUB_BYTES] = self._stack[top + 4 : registers.sp]
        registers.sp -= 4
        return value

    def _part(self, at: int, length: int) -> memoryview:
        if length and at + length > self.size:
            raise Fault(NO_SUCH_MEMORY)
        self.spend(length // _BYTES_PER_INSTRUCTION)
        return self._bytes[at : at + length]

    def _grow_to(self, size: int) -> None:
        self._core.grow_to(layout.story.start + size)
        self._bytes = self._core.memory[layout.story.start :]
        self._stack = self._core.memory[layout.stack.start : layout.story.start]
