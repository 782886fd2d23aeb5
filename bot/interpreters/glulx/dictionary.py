"""Finds the words that a story knows. Glulx does not say where they are, so Inform's table is found by its shape.

It is a count and then entries of one size, each starting with the byte 0x60. It is the last thing in the file.
"""

import re
from itertools import islice
from typing import Self

from msgspec import Struct

from bot.interpreters.glulx.header import ALIGNMENT, Header
from bot.interpreters.turns import WordKind

_START = re.compile(rb"\0\0(?!\0\0)(..)(?=\x60)", re.DOTALL)
_MAX_CANDIDATES = 2000
_SMALLEST_ENTRY, _LARGEST_ENTRY = 8, 256
_OTHER_BYTES, _OTHER_UNICODE_BYTES = 7, 12  # in an entry, besides its word


class Dictionary(Struct, frozen=True):
    flags: dict[str, int] = {}  # by word
    letters: int = 0  # a longer word is known by this many

    def kind_of(self, word: str) -> WordKind:
        flags = self.flags.get(word.lower()[: self.letters])
        return WordKind(0) if flags is None else WordKind.of(flags)

    @classmethod
    def find(cls, code: bytes, header: Header) -> Self:
        """Return a story's dictionary, or an empty one if it has none."""
        for start in islice(_START.finditer(code, header.ram_start, header.file_length), _MAX_CANDIDATES):
            at, count = start.end(), int.from_bytes(start[1])
            room = header.file_length - at
            sizes = range(max(_SMALLEST_ENTRY, (room - ALIGNMENT) // count), min(room // count, _LARGEST_ENTRY) + 1)
            for size in sizes:
                end = at + count * size
                if code[at:end:size] == b"\x60" * count and not any(code[end : header.file_length]):
                    return cls._of([code[entry : entry + size] for entry in range(at, end, size)])
        return cls()

    @classmethod
    def _of(cls, entries: list[bytes]) -> Self:
        size = len(entries[0])
        if size % 4 == 0 and size > _OTHER_UNICODE_BYTES and all(entry[1:4] == b"\0\0\0" for entry in entries):
            letters = (size - _OTHER_UNICODE_BYTES) // 4
            words = [entry[4 : 4 + 4 * letters].decode("utf-32-be", "replace") for entry in entries]
            flags_at = 5 + 4 * letters
        else:
            letters = size - _OTHER_BYTES
            words = [entry[1 : 1 + letters].decode("latin-1") for entry in entries]
            flags_at = 2 + letters
        flags = {word.rstrip("\0").lower(): entry[flags_at] for word, entry in zip(words, entries, strict=True)}
        flags.pop("", None)
        return cls(flags, letters)
