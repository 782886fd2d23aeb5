"""Converts ZSCII (Standard §3.8), and looks words up in a story's dictionaries (§13)."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator

from bot.interpreters.zcode.core.printing import ALPHABET, FIXED_PITCH, NEWLINE

_EXTRA = "äöüÄÖÜß»«ëïÿËÏáéíóúýÁÉÍÓÚÝàèìòùÀÈÌÒÙâêîôûÂÊÎÔÛåÅøØãñõÃÑÕæÆçÇþðÞÐ£œŒ¡¿"  # from 155, unless a story has its own
KEYS = {"return": NEWLINE, "delete": 8, "escape": 27, "up": 129, "down": 130, "left": 131, "right": 132}
_UNKNOWN = ord("?")
_PLAIN_QUOTES = str.maketrans("‘’“”\n", "''\"\" ")  # phones curl quotes, and parsers know only the straight ones


class Text:
    def __init__(self, story: bytes) -> None:
        def word(at: int) -> int:
            return int.from_bytes(story[at : at + 2])

        version = story[0]
        extension, alphabet = (word(0x36), word(0x34)) if version >= 5 else (0, 0)
        table = word(extension + 6) if extension and word(extension) >= 3 else 0
        count = int.from_bytes(story[table : table + 1])
        extra = "".join(character(word(table + 1 + 2 * n)) for n in range(count)) if table else _EXTRA
        known = {code: chr(code) for code in range(32, 127)} | dict(enumerate(extra[:97], 155)) | {NEWLINE: "\n"}
        printed = known | {0: "", 9: " ", 10: "\n", 11: " "}
        self._characters = [printed.get(code % FIXED_PITCH, "?") for code in range(2 * FIXED_PITCH)]
        self._codes = {letter: code for code, letter in reversed(known.items())}
        self._alphabet = story[alphabet : alphabet + 78] if alphabet else ALPHABET
        self._word_length = 6 if version == 3 else 9  # in five-bit codes

    def unicode(self, codes: str) -> str:
        """Return the text of some ZSCII codes, each of which is held in one character."""
        return codes.translate(self._characters)

    def typed(self, text: str) -> bytes:
        return self.zscii(text.translate(_PLAIN_QUOTES))

    def zscii(self, text: str) -> bytes:
        return bytes(self._codes.get(letter, _UNKNOWN) for letter in text)

    def can_input(self, letter: str) -> bool:
        return letter in self._codes

    def encoded(self, word: bytes) -> bytes:
        """Return a word as a dictionary has it (Standard §3.7)."""
        codes: list[int] = []
        for code in word[: self._word_length]:
            at = self._alphabet.find(code)
            at = self._alphabet.find(code, 54) if at in (52, 53) else at  # those two are an escape and a new line
            if code == ord(" "):
                codes.append(0)
            else:
                codes += (
                    [5, 6, code >> 5, code & 31] if at < 0 else [at + 6] if at < 26 else [3 + at // 26, at % 26 + 6]
                )
        codes = (codes + [5] * self._word_length)[: self._word_length]
        words = [codes[at] << 10 | codes[at + 1] << 5 | codes[at + 2] for at in range(0, len(codes), 3)]
        words[-1] |= 0x8000
        return b"".join(each.to_bytes(2) for each in words)

    def look_up(self, memory: memoryview, dictionary: int, word: bytes) -> int:
        """Return the address of a word's entry, or 0."""
        (entries, is_sorted), wanted = _entries(memory, dictionary), self.encoded(word)

        def key(at: int) -> bytes:
            return bytes(memory[at : at + len(wanted)])

        if is_sorted:
            entries = entries[bisect_left(entries, wanted, key=key) :][:1]
        return next((at for at in entries if key(at) == wanted), 0)

    def flags(self, memory: memoryview, dictionary: int, entry: int) -> int:
        """Return the first byte of an entry's data. Where entries have none, as in Dialog, any word may be anything."""
        size = self._word_length * 2 // 3
        return memory[entry + size] if _entries(memory, dictionary)[0].step > size else 0xE8

    def plain_words(self, memory: memoryview, dictionary: int) -> list[str]:
        """Return the words of a dictionary that have only small letters. A long one is cut short, as it is there."""
        found = []
        for at in _entries(memory, dictionary)[0]:
            words = (int.from_bytes(memory[at + n : at + n + 2]) for n in range(0, self._word_length * 2 // 3, 2))
            codes = bytes(word >> shift & 31 for word in words for shift in (10, 5, 0)).rstrip(b"\5")
            if codes and min(codes) >= 6:
                found.append(self.unicode("".join(chr(self._alphabet[code - 6]) for code in codes)))
        return found


def _entries(memory: memoryview, dictionary: int) -> tuple[range, bool]:
    """Return the address of each entry of a dictionary, and whether they are sorted (Standard §13.2)."""
    header = dictionary + 1 + memory[dictionary]
    size, count = memory[header] or 1, int.from_bytes(memory[header + 1 : header + 3], signed=True)
    return range(header + 3, header + 3 + size * abs(count), size), count > 0


def words_in(memory: memoryview, dictionary: int, line: bytes) -> Iterator[re.Match[bytes]]:
    """Find the words of a line. A dictionary's separators are words of their own (Standard §13.6)."""
    separators = re.escape(bytes(memory[dictionary + 1 : dictionary + 1 + memory[dictionary]]))
    return re.finditer(rb"[^ %s]+|[^ ]" % separators, line)


def character(code: int) -> str:
    """Return the character with this code, or a question mark for a control code or half of a surrogate pair."""
    return "?" if unicodedata.category(chr(code)) in ("Cc", "Cs") else chr(code)
