"""A machine between two turns, as bytes: a version, and then compressed MessagePack.

Memory is kept as the pages that differ from the story's file, each XORed with what it was, so that most of it is zeros.
The states that a story keeps for its own undo are XORed with the next newer state in the same way.
"""

import zlib
from collections.abc import Sequence
from typing import TypeVar

import msgspec

from bot.interpreters.turns import MAX_MEMORY, MAX_SNAPSHOT
from bot.interpreters.wasm.subset import Fault

T = TypeVar("T")

VERSION = b"\x01"
PAGE, _BLOCK = 256, 4096
KEPT_UNDOS = 5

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
            raise Fault("it changed more of its memory than can be saved")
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


def encode(snapshot: object) -> bytes:
    data = VERSION + zlib.compress(msgspec.msgpack.encode(snapshot), 1)
    if len(data) > MAX_SNAPSHOT:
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


def _xor(one: bytes, other: bytes) -> bytes:
    return (int.from_bytes(one, "little") ^ int.from_bytes(other, "little")).to_bytes(PAGE, "little")
