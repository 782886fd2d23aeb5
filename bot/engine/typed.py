"""Tidies what players type. Phones and input methods change letters, and add marks that nobody meant."""

import re
import unicodedata

_PLAIN = str.maketrans(
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # full-width letters, digits and signs
    | dict.fromkeys(map(ord, "‘’‚ʼ′"), ord("'"))
    | dict.fromkeys(map(ord, "“”„«»"), ord('"'))
    | dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\u2068\u2069\ufeff\xad"))
)
_HALF_WIDTH = re.compile("[\uff61-\uff9f]+")
_LATIN_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+", re.IGNORECASE)
_SAME_LETTERS = str.maketrans({code: code - 0x60 for code in range(0x30A1, 0x30F7)} | {ord("ё"): ord("е")})  # and kana
UNSPACED = re.compile("[\u3040-\u9fff]")  # Japanese, where no space marks a word


def tidy(text: str) -> str:
    """Return text with plain letters, straight quotes and single spaces."""
    return " ".join(plain_letters(text).split())


def plain_letters(text: str) -> str:
    if text.isascii():
        return text
    text = _HALF_WIDTH.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text.translate(_PLAIN))
    return unicodedata.normalize("NFC", text)


def unpunctuated(text: str) -> str:
    """Return text without the marks that open or close a sentence, unless that would leave nothing."""
    return text.lstrip("¿¡").rstrip(" .!?,;…。、") or text


def without_accents(text: str) -> str:
    """Return text without the accents of Latin letters. In other scripts a mark makes another letter, and stays."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", text)))


def loose(text: str) -> str:
    """Return the form in which commands and names are matched: no case or accents, ё as е, katakana as hiragana."""
    return without_accents(text.casefold()).translate(_SAME_LETTERS)


def folded(text: str) -> str:
    """Return the form in which typed text is compared with a name or a label that was shown."""
    return unpunctuated(tidy(text)).casefold()
