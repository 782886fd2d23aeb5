"""A machine between two turns, as bytes: a version, and then compressed MessagePack.

Memory is kept as the pages that differ from the story's file, each XORed with what it was, so that most of it is zeros.
The states that a story keeps for its own undo are XORed with the next newer state in the same way.
"""

import zlib
from collections.abc import Sequence
from typing import Self, TypeVar

import msgspec

from bot.interpreters.turns import MAX_MEMORY, MAX_SNAPSHOT
from bot.interpreters.wasm.subset import Fault

T = TypeVar("T")

VERSION = b"\x01"
PAGE, _BLOCK = 256, 4096
KEPT_UNDOS = 5
_TOO_MANY_CHANGES = "it changed more of its memory than can be saved"

Pages = dict[int, bytes]  # by the offset of each


class Memory:
    """The writable part of a story's memory, as it was at the start."""

    def __init__(self, original: bytes) -> None:
        self._original = original

    def changed_pages(self, memory: memoryview) -> Pages:
        now = bytes(memory)
        was = self._original.ljust(len(now), b"\0")
        blocks = (at for at in range(0, len(now), _BLOCK) if now[at : at + _BLOCK] != was[at : at + _BLOCK])
        pages = (at for block in blocks for at in range(block, min(block + _BLOCK, len(now)), PAGE))
        changed = {at: page for at in pages if (page := now[at : at + PAGE]) != was[at : at + len(page)]}
        if len(changed) * PAGE > MAX_MEMORY // 4:
            raise Fault(_TOO_MANY_CHANGES)
        return changed

    def fill(self, memory: memoryview, pages: Pages) -> None:
        memory[:] = self._original[: len(memory)].ljust(len(memory), b"\0")
        for at, page in pages.items():
            memory[at : at + len(page)] = page[: max(0, len(memory) - at)]

    def packed(self, states: Sequence[Pages]) -> list[Pages]:
        """Each as its difference from the one before, and the first from the original."""
        return [
            {
                at: _xor(self._page(pages, at), self._page(base, at))
                for at in pages.keys() | base.keys()
                if pages.get(at) != base.get(at)
            }
            for base, pages in zip([{}, *states], states, strict=False)
        ]

    def unpacked(self, differences: Sequence[Pages]) -> list[Pages]:
        states: list[Pages] = [{}]
        for difference in differences:
            states.append(states[-1] | {at: _xor(it, self._page(states[-1], at)) for at, it in difference.items()})
        return states[1:]

    def _page(self, pages: Pages, at: int) -> bytes:
        return pages.get(at) or self._original[at : at + PAGE]


class Difference(msgspec.Struct, frozen=True, array_like=True):
    """What turns one memory into another. It suits large ones: all the changed pages are XORed in one operation.

    The length of each memory is a whole number of pages, and one that is too short is taken to go on with zeros.
    """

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
            for at in range(block, min(block + _BLOCK, len(memory)), PAGE)
            if memory[at : at + PAGE] != base[at : at + PAGE]
        ]
        if len(pages) * PAGE > MAX_MEMORY // 4:
            raise Fault(_TOO_MANY_CHANGES)
        return cls(len(memory), pages, _xor(_gathered(base, pages), _gathered(memory, pages), PAGE * len(pages)))

    def applied_to(self, base: bytes) -> bytes:
        base = base[: self.length].ljust(self.length, b"\0")
        memory, changed = bytearray(base), _xor(_gathered(base, self.pages), self.changes, len(self.changes))
        for start, at in zip(range(0, len(changed), PAGE), self.pages, strict=True):
            memory[at : at + PAGE] = changed[start : start + PAGE]
        return bytes(memory)


def encode(snapshot: object) -> bytes:
    packed = msgspec.msgpack.encode(snapshot)
    data = VERSION + zlib.compress(packed, 1)
    if len(data) > MAX_SNAPSHOT or len(packed) > MAX_MEMORY:
        raise Fault("its state grew too large to be saved")
    return data


def decode(data: bytes, kind: type[T]) -> T:
    """Raises `ValueError` if it is no snapshot."""
    if not data.startswith(VERSION):
        raise ValueError("not a snapshot of this version")
    try:
        return msgspec.msgpack.decode(zlib.decompressobj().decompress(data[1:], MAX_MEMORY), type=kind)
    except (zlib.error, msgspec.DecodeError) as error:
        raise ValueError(str(error)) from None


def _gathered(memory: bytes, pages: list[int]) -> bytes:
    return b"".join([memory[at : at + PAGE] for at in pages])


def _xor(one: bytes, other: bytes, length: int = PAGE) -> bytes:
    return (int.from_bytes(one, "little") ^ int.from_bytes(other, "little")).to_bytes(length, "little")
