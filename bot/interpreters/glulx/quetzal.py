"""Reads and writes save files (Glulx §1.8). A story can write its own, so nothing in one is trusted."""

import re
import struct
from collections.abc import Callable, Iterator
from itertools import chain

from bot.interpreters.glulx.core.frames import STUB_BYTES
from bot.interpreters.glulx.core.state import STACK_BYTES
from bot.interpreters.glulx.difference import Difference
from bot.interpreters.glulx.header import ALIGNMENT, Header
from bot.interpreters.glulx.heap import MAX_BLOCKS, Heap
from bot.interpreters.glulx.states import State
from bot.interpreters.storage import MAX_BYTES
from bot.interpreters.turns import MAX_MEMORY
from bot.interpreters.wasm.subset import Fault

_IDENTITY_BYTES = 128
# Memory is XORed with the story's file. Then each run of zeros becomes a zero and a count of the others.
_PLAIN_RUN = re.compile(rb"([^\0]*)(\0{0,256})")
_COMPRESSED_RUN = re.compile(rb"([^\0]*)(?:\0(.))?", re.DOTALL)


def write(code: bytes, header: Header, state: State) -> bytes:
    difference = Difference.between(code[header.ram_start : header.file_length], state.ram)
    compressed = _compressed(difference.applied_to(b"").rstrip(b"\0"))
    heap = [state.heap.start, len(state.heap.blocks), *chain(*state.heap.blocks)]
    chunks = [
        _chunk(b"IFhd", code[:_IDENTITY_BYTES]),
        _chunk(b"CMem", (header.ram_start + len(state.ram)).to_bytes(4) + compressed),
        _chunk(b"MAll", struct.pack(f">{len(heap)}I", *heap)),
        _chunk(b"Stks", state.stack),
    ]
    return _chunk(b"FORM", b"".join([b"IFZS", *chunks]))


def read(code: bytes, header: Header, form: bytes, spend: Callable[[int], None]) -> State:
    """Return the state in a save, given all after its first eight bytes.

    Raise `ValueError` if it is not this story's.
    """
    chunks = dict(_chunks(form))
    memory, stack = chunks.get(b"CMem") or chunks.get(b"UMem", b""), chunks.get(b"Stks", b"")
    size = int.from_bytes(memory[:4])
    if not form.startswith(b"IFZS") or chunks.get(b"IFhd") != code[:_IDENTITY_BYTES]:
        raise ValueError("not a save of this story")
    if size % ALIGNMENT or not header.memory_size <= size <= MAX_MEMORY:
        raise ValueError("impossible size of memory")
    if len(stack) % 4 or not STUB_BYTES < len(stack) <= STACK_BYTES:
        raise ValueError("impossible size of stack")
    spend(size)
    ram = memory[4:]
    if b"CMem" in chunks:
        ram = _expanded(ram, code[header.ram_start : header.file_length], size - header.ram_start)
    if len(ram) != size - header.ram_start:
        raise ValueError("memory of the wrong length")
    return State(ram, stack, _heap(chunks.get(b"MAll", b""), header.memory_size, size))


def _compressed(changes: bytes) -> bytes:
    compressed = bytearray()
    for run in _PLAIN_RUN.finditer(changes):
        compressed += run[1] + (bytes((0, len(run[2]) - 1)) if run[2] else b"")
        if len(compressed) > MAX_BYTES:
            raise Fault("its saved game is too large to keep")
    return bytes(compressed)


def _expanded(compressed: bytes, original: bytes, length: int) -> bytes:
    changes = bytearray()
    for run in _COMPRESSED_RUN.finditer(compressed):
        changes += run[1] + bytes(run[2][0] + 1 if run[2] else 0)
        if len(changes) > length:
            raise ValueError("memory of the wrong length")
    return Difference.between(b"", bytes(changes).ljust(length, b"\0")).applied_to(original)


def _heap(data: bytes, lowest: int, size: int) -> Heap:
    if len(data) % 8 or len(data) > 8 * (MAX_BLOCKS + 1):
        raise ValueError("impossible heap")
    pairs = list(struct.iter_unpack(">2I", data))
    if len(pairs) < 2:
        return Heap()
    heap = Heap(pairs[0][0], sorted(pairs[1:]))
    boundaries = [lowest, heap.start, *chain(*((at, at + length) for at, length in heap.blocks)), size]
    if heap.start % ALIGNMENT or boundaries != sorted(boundaries):
        raise ValueError("impossible heap")
    return heap


def _chunk(name: bytes, data: bytes) -> bytes:
    return name + len(data).to_bytes(4) + data + bytes(len(data) % 2)


def _chunks(form: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = 4
    while at + 8 <= len(form):
        length = int.from_bytes(form[at + 4 : at + 8])
        yield form[at : at + 4], form[at + 8 : at + 8 + length]
        at += 8 + length + length % 2
