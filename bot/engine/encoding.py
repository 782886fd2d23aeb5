"""Bytes to text, in the encodings that people save files in."""

import re

import charset_normalizer

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decoded(data: bytes) -> str | None:
    """With LF line ends. None if it is in none of the encodings."""
    found = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5, preemptive_behaviour=False)
    if not found:
        return None
    # Joining files leaves byte order marks inside, DOS ended files with Ctrl-Z, and converting twice gives CR CR LF.
    return re.sub(r"\r\r?\n|\r", "\n", str(found.best()).replace("\ufeff", "").rstrip("\0\x1a"))


def unfenced(text: str) -> str:
    """Without the ``` lines around a map that was copied out of a chat. The other lines keep their numbers."""
    opening = re.match(r"\s*+(```\w*+) *+\n", text)
    if not opening or not text.rstrip().endswith("\n```"):
        return text
    return text.replace(opening[1], "", 1).rstrip().removesuffix("```")
