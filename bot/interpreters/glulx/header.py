"""Reads the first 36 bytes of a Glulx program (Glulx §1.4)."""

import struct
from typing import Self

from msgspec import Struct

from bot.interpreters.turns import MAX_MEMORY
from bot.interpreters.wasm.subset import Fault

ALIGNMENT = 256  # of each boundary in memory
_OLDEST, _NEWEST = 0x00020000, 0x000301FF


class Header(Struct, frozen=True):
    version: int
    ram_start: int
    file_length: int
    memory_size: int
    stack_size: int
    start_function: int
    string_table: int
    checksum: int

    @classmethod
    def read(cls, code: bytes) -> Self:
        if len(code) < ALIGNMENT:
            raise Fault("it is cut short")
        header = cls(*struct.unpack_from(">8I", code, 4))
        boundaries = [ALIGNMENT, header.ram_start, header.file_length, header.memory_size]
        if not _OLDEST <= header.version <= _NEWEST:
            raise Fault("it is for an unknown version of Glulx")
        if boundaries != sorted(boundaries) or any(each % ALIGNMENT for each in boundaries):
            raise Fault("it has a damaged header")
        if len(code) < header.file_length:
            raise Fault("it is cut short")
        if header.memory_size > MAX_MEMORY:
            raise Fault("it needs too much memory")
        return header
