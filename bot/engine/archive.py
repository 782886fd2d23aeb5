"""Reads the files in a zip, within limits. Nothing in a zip is ever written to disk."""

import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from bot.engine.i18n import N_, _, number

MAX_ENTRIES = 1000
MAX_UNPACKED = 40 << 20

_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
_ENCRYPTED, _UTF8_NAME = 1, 1 << 11  # among an entry's flags
# A name that is not marked as UTF-8 is in that all the same, or in the code page of whoever zipped it.
_NAME_ENCODINGS = ("cp437", "cp850", "cp852", "cp866", "cp932", "gbk", "cp949", "cp950", "cp1252")


class BadFile(Exception):
    """Signals that a file cannot be used. Its arguments are a cause and a fix."""


class Archive:
    """Holds an open zip. `files` has its entries by path, without folders and without what macOS and Windows add."""

    def __init__(self, zip_file: ZipFile) -> None:
        self._zip = zip_file
        named = {next(spellings(entry)): entry for entry in zip_file.infolist()}
        self.files = {path: entry for path, entry in named.items() if not _is_junk(path)}

    def require_readable(self) -> None:
        """Raise `BadFile` if the zip is over a limit, has a password, or is compressed in a way that has no limit."""
        entries, fewer = self.files.values(), _("Leave out what is not used, and make the pictures smaller.")
        if (count := len(self._zip.infolist())) > MAX_ENTRIES:
            cause = N_("The zip has {count} entries, and the limit is {most}.")
            raise BadFile(_(cause, count=number(count), most=number(MAX_ENTRIES)), fewer)
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED:
            raise BadFile(
                _("Unpacked, the zip is larger than the limit of {most} MiB.", most=MAX_UNPACKED >> 20), fewer
            )
        if any(entry.flag_bits & _ENCRYPTED for entry in entries):
            raise BadFile(_("The zip has a password."), _("Make it again without one."))
        if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
            raise BadFile(
                _("The zip is compressed in an unusual way."), _("Make it again with the method called Deflate.")
            )

    def read(self, path: str, most: int = MAX_UNPACKED) -> bytes:
        """Return a file's bytes, but no more than the size that it states, which the limit was checked against."""
        with self._zip.open(self.files[path]) as file:
            return file.read(min(most, self.files[path].file_size))


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


@contextmanager
def open_zip(data: bytes) -> Iterator[Archive]:
    """Open a zip, and raise `BadFile` if it proves to be damaged, then or while it is read."""
    try:
        with ZipFile(BytesIO(data)) as zip_file:
            yield Archive(zip_file)
    except _DAMAGE:
        raise BadFile(_("The zip is damaged, or only part of it is here."), _("Download it or zip it again.")) from None


def spellings(entry: ZipInfo) -> Iterator[str]:
    """Yield each way to decode an entry's name, the likeliest first."""
    raw = entry.orig_filename.encode("utf-8" if entry.flag_bits & _UTF8_NAME else "cp437")
    for encoding in ("utf-8", *(() if raw.isascii() or entry.flag_bits & _UTF8_NAME else _NAME_ENCODINGS)):
        with suppress(UnicodeError):
            yield unicodedata.normalize("NFC", raw.decode(encoding)).replace("\\", "/").removeprefix("./")


def _is_junk(path: str) -> bool:
    *folders, name = path.casefold().split("/")
    return name in ("", "thumbs.db", "desktop.ini") or name.startswith((".", "~$")) or "__macosx" in folders
