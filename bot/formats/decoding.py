"""Turns bytes into text, and refuses a file that is no map at all."""

import re

import filetype

from bot.engine import N_, _, number, sentences
from bot.engine.encoding import decoded, unfenced
from bot.formats.errors import Unreadable
from bot.formats.limits import MAX_BYTES, MAX_LINES

_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_AS_TEXT = N_("Save the map as plain text, in UTF-8.")
_EXPORT = N_("Save a spreadsheet as CSV, and a document as plain text.")
_DOCUMENTS = {"pdf": N_("a PDF"), "rtf": N_("rich text (RTF)")}  # which can look like text


def read_text(data: bytes) -> str:
    """Return a map file's text with LF line ends, or raise `Unreadable`."""
    if len(data) > MAX_BYTES:
        raise Unreadable(
            0,
            _("The file is larger than the limit of {most} MiB.", most=MAX_BYTES >> 20),
            _("Split it into smaller maps."),
        )
    _refuse_other_kinds(data)
    text = decoded(data)
    if text is None:
        fix = _("Save it as plain text in UTF-8, or from a spreadsheet as “CSV UTF-8”.")
        raise Unreadable(0, _("The text is not in UTF-8, UTF-16 or Windows-1252, or it is damaged."), fix)
    if "\0" in text:
        raise Unreadable(
            text.count("\n", 0, text.index("\0")) + 1, _("The file holds binary data, not text."), _(_AS_TEXT)
        )
    if not text.strip():
        raise Unreadable(0, _("The file is empty."), _("Write a map in it and save it again."))
    if text.count("\n") > MAX_LINES:
        raise Unreadable(
            0,
            _("The file has more than the limit of {most} lines.", most=number(MAX_LINES)),
            _("Split it into smaller maps."),
        )
    return unfenced(text)


def _refuse_other_kinds(data: bytes) -> None:
    kind = filetype.guess(data)
    if kind and kind.extension in _DOCUMENTS:
        raise Unreadable(0, _("The file is {kind}, not a map.", kind=_(_DOCUMENTS[kind.extension])), _(_AS_TEXT))
    if kind is None or not _CONTROL_BYTE.search(data, 0, 8192):  # a text may start like a signature, as in “BMX”
        return
    if filetype.is_image(data):
        fix = _("A picture of a map cannot be played: use the text or Trizbort file that it was made from.")
        raise Unreadable(0, _("The file is an image, not a map."), fix)
    if filetype.is_document(data):
        raise Unreadable(
            0, _("The file is an Office document (.{extension}), not a map.", extension=kind.extension), _(_EXPORT)
        )
    if kind.extension in ("zip", "gz", "7z", "rar", "xz", "bz2", "tar"):
        fix = sentences(_("Unpack it and use the map inside."), _(_EXPORT))
        raise Unreadable(0, _("The file is a {extension} archive, not a map.", extension=kind.extension), fix)
    raise Unreadable(0, _("The file is of the type {mime}, not a map.", mime=kind.mime), _(_AS_TEXT))
