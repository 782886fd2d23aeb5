"""Stores memory as the pages that differ from some other memory, XORed with it, so that most bytes are zeros."""

from typing import Self

from msgspec import Struct

from bot.interpreters.turns import MAX_MEMORY
from bot.interpreters.wasm.subset import Fault

_PAGE, _BLOCK = 256, 4096


class Difference(Struct, frozen=True, array_like=True):
    """Holds the pages that differ. Each memory is a whole number of pages, and a short one is padded with zeros."""

    length: int
    pages: list[int]  # the offset of each
    changes: bytes

    @classmethod
    def between(cls, base: bytes, memory: bytes) -> Self:
        base, view = base.ljust(len(memory), b"\0"), memoryview(memory)
        blocks = [at for at in range(0, len(memory), _BLOCK) if not base.startswith(view[at : at + _BLOCK], at)]
        pages = [
            at
            for block in blocks
            for at in range(block, min(block + _BLOCK, len(memory)), _PAGE)
            if memory[at : at + _PAGE] != base[at : at + _PAGE]
        ]
        if len(pages) * _PAGE > MAX_MEMORY // 4:
            raise Fault("it changed more of its memory than can be saved")
        return cls(len(memory), pages, _xor(_gathered(base, pages), _gathered(memory, pages)))

    def applied_to(self, base: bytes) -> bytes:
        base = base[: self.length].ljust(self.length, b"\0")
        memory, changed = bytearray(base), _xor(_gathered(base, self.pages), self.changes)
        for start, at in zip(range(0, len(changed), _PAGE), self.pages, strict=True):
            memory[at : at + _PAGE] = changed[start : start + _PAGE]
        return bytes(memory)


def _gathered(memory: bytes, pages: list[int]) -> bytes:
    return b"".join([memory[at : at + _PAGE] for at in pages])


def _xor(one: bytes, other: bytes) -> bytes:
    return (int.from_bytes(one, "little") ^ int.from_bytes(other, "little")).to_bytes(len(other), "little")
