"""Reads a zip that holds one quest and its pictures. Nothing in it is ever written to disk."""

import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from msgspec.structs import replace

from bot.engine import Problem, Reading, listed, shortened
from bot.engine.encoding import decoded, unfenced
from bot.games.quest.file.images import BadFile, Folder
from bot.games.quest.file.reader import read_quest

ZIP_FORMAT = "quest-zip"
MAX_ENTRIES = 1000
MAX_UNPACKED = 40 << 20
MAX_TOML = 2 << 20

_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
_ENCRYPTED, _UTF8_NAME = 1, 1 << 11  # among an entry's flags
# A name that is not marked as UTF-8 is in that all the same, or in the code page of whoever zipped it.
_NAME_ENCODINGS = ("cp437", "cp850", "cp852", "cp866", "cp932", "gbk", "cp949", "cp950", "cp1252")
_QUEST_ENDINGS = (".toml", ".toml.txt")  # Notepad adds the second part unseen
_PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_AGAIN = "Zip the quest and its pictures again."


def is_quest_zip(data: bytes, filename: str) -> bool:
    """Return whether a file is a zip of a quest. Office files and zipped maps are left to another reader."""
    if not data.startswith(b"PK\x03\x04"):
        return False
    try:
        with ZipFile(BytesIO(data)) as archive:
            names = [name.casefold() for name in _files(archive)]
    except _DAMAGE:
        return filename.casefold().endswith(".zip")
    return any(name.endswith(_QUEST_ENDINGS) for name in names) or (
        bool(names) and all(name.endswith(_PICTURE_ENDINGS) for name in names)
    )


def read_quest_zip(data: bytes, filename: str) -> Reading:
    try:
        with ZipFile(BytesIO(data)) as archive:
            return replace(_read(archive), format=ZIP_FORMAT)
    except BadFile as fault:
        return Reading(ZIP_FORMAT, errors=(Problem(0, *fault.args),))
    except _DAMAGE:
        return Reading(ZIP_FORMAT, errors=(Problem(0, "The zip is damaged, or only part of it is here.", _AGAIN),))


def _read(archive: ZipFile) -> Reading:
    files = _files(archive)
    _check_limits(archive, files)
    name = _quest_among(files)
    text = decoded(_unpacked(archive, files[name]))
    if text is None or "\0" in text:
        raise BadFile(f"“{shortened(name)}” is not plain text.", "Save it as plain text, in UTF-8.")
    reading = read_quest(unfenced(text), _folder(archive, files, name, text))
    if reading.content is None and not reading.errors:
        raise BadFile(f"“{shortened(name)}” is no quest: it has no rooms.", "Begin from the starter quest.")
    return reading


def _folder(archive: ZipFile, files: dict[str, ZipInfo], quest: str, text: str) -> Folder:
    """Return a reader for each file of the zip. A name with several spellings gets the one that the quest uses."""
    home, mentioned = quest[: quest.rfind("/") + 1], unicodedata.normalize("NFC", text).casefold()
    folder = {}
    for path, entry in files.items():
        spelled = next((it for it in _spellings(entry) if it.rpartition("/")[2].casefold() in mentioned), path)
        inside = spelled.split("/", home.count("/"))[-1] if path.startswith(home) else spelled
        folder[inside] = partial(_unpacked, archive, entry)
    return folder


def _files(archive: ZipFile) -> dict[str, ZipInfo]:
    """Return a zip's entries by name, without folders and without the files that macOS and Windows add."""
    named = {next(_spellings(entry)): entry for entry in archive.infolist()}
    return {name: entry for name, entry in named.items() if not _is_junk(name)}


def _is_junk(path: str) -> bool:
    *folders, name = path.casefold().split("/")
    return name in ("", "thumbs.db", "desktop.ini") or name.startswith((".", "~$")) or "__macosx" in folders


def _spellings(entry: ZipInfo) -> Iterator[str]:
    """Yield each way to decode an entry's name, the likeliest first."""
    raw = entry.orig_filename.encode("utf-8" if entry.flag_bits & _UTF8_NAME else "cp437")
    for encoding in ("utf-8", *(() if raw.isascii() or entry.flag_bits & _UTF8_NAME else _NAME_ENCODINGS)):
        with suppress(UnicodeError):
            yield unicodedata.normalize("NFC", raw.decode(encoding)).replace("\\", "/").removeprefix("./")


def _check_limits(archive: ZipFile, files: dict[str, ZipInfo]) -> None:
    fewer = "Leave out what the quest does not use, and make the pictures smaller."
    if (count := len(archive.infolist())) > MAX_ENTRIES:
        raise BadFile(f"The zip has {count:,} entries, and the limit is {MAX_ENTRIES:,}.", fewer)
    if sum(entry.file_size for entry in files.values()) > MAX_UNPACKED:
        raise BadFile(f"Unpacked, the zip is larger than the limit of {MAX_UNPACKED >> 20} MiB.", fewer)
    if any(entry.flag_bits & _ENCRYPTED for entry in files.values()):
        raise BadFile("The zip has a password.", "Make it again without one.")
    if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in files.values()):
        raise BadFile("The zip is compressed in an unusual way.", "Make it again with the method called Deflate.")


def _quest_among(files: dict[str, ZipInfo]) -> str:
    quests = [name for name in files if name.casefold().endswith(_QUEST_ENDINGS)]
    if not quests:
        raise BadFile("The zip has pictures, but no quest.", "Put the quest's .toml file in the same zip.")
    if len(quests) > 1:
        names = listed(f"“{shortened(name)}”" for name in quests[:3])
        raise BadFile(f"The zip has more than one quest: {names}.", "Keep one .toml file in it.")
    if files[quests[0]].file_size > MAX_TOML:
        raise BadFile(f"The quest is larger than the limit of {MAX_TOML >> 20} MiB.", "Split it in two.")
    return quests[0]


def _unpacked(archive: ZipFile, entry: ZipInfo) -> bytes:
    """Return an entry's bytes, but no more than the size that it states, which the limit was checked against."""
    with archive.open(entry) as file:
        return file.read(entry.file_size)
