"""Turns bytes into text, in the encodings that people save files in."""

import re

import chardet

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_OTHER_ALPHABET = re.compile("[À-ÿ]{5}|[a-z][¿£¯¥¹³][a-z]")  # Cyrillic, Greek or Polish, read as Windows-1252


def decoded(data: bytes) -> str | None:
    """Return a file's text with LF line ends, or None if it is not in UTF-8, UTF-16, UTF-32 or Windows-1252."""
    length = len(data.rstrip(b"\0\x1a")) or 1  # the whole file but for padding, which would make it seem binary
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=length, no_match_encoding=None)
    try:
        text = data.decode(found["encoding"] or "utf-8")  # chardet names none for ASCII with a few control characters
    except UnicodeDecodeError:
        return None
    if _OTHER_ALPHABET.search(text) and len(text) == len(data):
        return None
    # Joining files leaves byte order marks inside, DOS ended files with Ctrl-Z, and converting twice gives CR CR LF.
    return re.sub(r"\r\r?\n|\r", "\n", text.replace("\ufeff", "").rstrip("\0\x1a"))


def unfenced(text: str) -> str:
    """Return a map that was copied out of a chat without the ``` lines around it. The others keep their numbers."""
    opening = re.match(r"\s*+(```\w*+) *+\n", text)
    if not opening or not text.rstrip().endswith("\n```"):
        return text
    return text.replace(opening[1], "", 1).rstrip().removesuffix("```")
