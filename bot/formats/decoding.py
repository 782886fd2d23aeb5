"""Bytes to text, however the file was saved, and the quick refusal of what is no map at all."""

import codecs
import re
import string

from bot.engine.problem import Problem
from bot.formats.limits import MAX_BYTES, MAX_LINES
from bot.formats.reading import Unreadable

_AS_TEXT = "Save the map as plain text, in UTF-8."
_UNPACK = "Unpack it and use the map inside."
_NOT_MAPS = (
    (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|BM.{4}\0{4}|II\*\0|MM\0\*|\0{3}.ftyp(heic|avif|mif1)",
        "an image",
        "A picture of a map cannot be played: use the text or Trizbort file that it was made from.",
    ),
    (
        rb"PK(\x03\x04|\x05\x06)",
        "a zip archive, or a document that is one (.xlsx, .docx, .ods)",
        f"{_UNPACK} Save a spreadsheet as CSV, and a document as plain text.",
    ),
    (rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY", "a compressed archive", _UNPACK),
    (rb"\xd0\xcf\x11\xe0", "an Office document", "Save a spreadsheet as CSV, and a document as plain text."),
    (rb"%PDF-", "a PDF", _AS_TEXT),
    (rb"\{\\rtf", "rich text (RTF)", _AS_TEXT),
)
_MARKS = (  # UTF-32 first: its mark starts with that of UTF-16
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# `surrogateescape` leaves each byte that is not UTF-8 at U+DC00 plus its value.
_WINDOWS_1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}
_SAMPLE = 4096


def refusal(data: bytes) -> Problem | None:
    """Why these bytes are not worth reading, if a glance can tell. Takes milliseconds on any input."""
    if len(data) > MAX_BYTES:
        return Problem(0, f"The file is larger than the limit of {MAX_BYTES >> 20} MiB.", "Split it into smaller maps.")
    for signature, kind, fix in _NOT_MAPS:
        if re.match(signature, data, re.DOTALL):
            return Problem(0, f"The file is {kind}, not a map.", fix)
    narrow = data.replace(b"\0", b"")  # so that markup in UTF-16 is seen too
    if narrow.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"<") and b"<!ENTITY" in narrow:
        line = narrow.count(b"\n", 0, narrow.index(b"<!ENTITY")) + 1
        return Problem(line, "The XML declares entities, which are not allowed.", "Remove its DOCTYPE.")
    return None


def decode(data: bytes) -> str:
    """The file's text, with LF line ends and no byte order mark. Raises `Unreadable`."""
    if problem := refusal(data):
        raise Unreadable(problem.line, problem.cause, problem.fix)
    encoding = _wide_encoding(data)
    text = _decode_wide(data, encoding) if encoding else _decode_narrow(data)
    text = text.replace("\ufeff", "").rstrip("\0\x1a")  # DOS ended its files with Ctrl-Z
    # CR CR LF is what comes of converting a file to Windows line ends twice.
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise Unreadable(text.count("\n", 0, text.index("\0")) + 1, "The file holds binary data, not text.", _AS_TEXT)
    if not text.strip():
        raise Unreadable(0, "The file is empty.", "Write a map in it and save it again.")
    if text.count("\n") > MAX_LINES:
        raise Unreadable(0, f"The file has more than the limit of {MAX_LINES:,} lines.", "Split it into smaller maps.")
    return _unfenced(text)


def _unfenced(text: str) -> str:
    """Without the ``` lines around a map that was copied out of a chat. The other lines keep their numbers."""
    opening = re.match(r"\s*+(```\w*+) *+\n", text)
    if not opening or not text.rstrip().endswith("\n```"):
        return text
    return text.replace(opening[1], "", 1).rstrip().removesuffix("```")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows in the zero half of every ASCII character.
    sample = data[:_SAMPLE]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 8 and min(even, odd) < max(even, odd) / 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _decode_wide(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise Unreadable(line, f"The file is {encoding[:6].upper()} text that is damaged here.", _AS_TEXT) from None


def _decode_narrow(data: bytes) -> str:
    """UTF-8, with Windows-1252 for any byte that is not, so that a file edited in both still reads."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        text = data.decode(errors="surrogateescape")
    stray = len(text) - len(text.encode(errors="ignore").decode())
    latin = len(data) - len(data.translate(None, string.ascii_letters.encode()))
    is_other = stray > latin or re.search("[\udc81\udc8d\udc8f\udc90\udc9d]", text)  # script, or unassigned bytes
    if is_other and b"\0" not in data:  # binary data has a message of its own
        line = len(re.split("[\udc80-\udcff]", text, maxsplit=1)[0].split("\n"))
        raise Unreadable(line, "The text is not in UTF-8, UTF-16 or Windows-1252.", _AS_TEXT)
    return text.translate(_WINDOWS_1252)
