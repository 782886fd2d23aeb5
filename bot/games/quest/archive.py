"""Reads a zip that holds one quest, or one sheet of questions, and its pictures."""

import unicodedata
from functools import partial

from msgspec.structs import replace

from bot.engine import Problem, Reading, _, images, listed, shortened
from bot.engine.archive import Archive, BadFile, is_zip, open_zip, spellings
from bot.engine.encoding import decoded, unfenced
from bot.games.quest.file.images import Folder
from bot.games.quest.file.reader import read_quest
from bot.games.quest.sheet.reader import ENDINGS as SHEET_ENDINGS
from bot.games.quest.sheet.reader import read_sheet

ZIP_FORMAT = "quest-zip"
MAX_TOML = 2 << 20

_QUEST_ENDINGS = (".toml", ".toml.txt")  # Notepad adds the second part unseen


def is_quest_zip(data: bytes, filename: str) -> bool:
    """Return whether a file is a zip of a quest. Office files, stories and zipped maps are left to another reader."""
    if not is_zip(data):
        return False
    try:
        with open_zip(data) as archive:
            names = [name.casefold() for name in archive.files]
    except BadFile:
        return filename.casefold().endswith(".zip")
    others = [name for name in names if not name.endswith(images.ENDINGS)]
    has_pictures = len(others) < len(names) and all(name.endswith(SHEET_ENDINGS) for name in others)
    return has_pictures or any(name.endswith(_QUEST_ENDINGS) for name in names)


def read_quest_zip(data: bytes, filename: str) -> Reading:
    try:
        with open_zip(data) as archive:
            return replace(_read(archive), format=ZIP_FORMAT)
    except BadFile as fault:
        return Reading(ZIP_FORMAT, errors=(Problem(0, *fault.args),))


def _read(archive: Archive) -> Reading:
    archive.require_readable()
    name = _quest_in(archive)
    if name.casefold().endswith(SHEET_ENDINGS):
        return read_sheet(archive.read(name), name, _folder(archive, name, ""))
    text = decoded(archive.read(name))
    if text is None or "\0" in text:
        raise BadFile(_("“{name}” is not plain text.", name=shortened(name)), _("Save it as plain text, in UTF-8."))
    reading = read_quest(unfenced(text), _folder(archive, name, text))
    if reading.content is None and not reading.errors:
        raise BadFile(
            _("“{name}” is no quest: it has no rooms.", name=shortened(name)), _("Begin from the starter quest.")
        )
    return reading


def _folder(archive: Archive, quest: str, text: str) -> Folder:
    """Return a reader for each file of the zip. A name with several spellings gets the one that the quest uses."""
    home, mentioned = quest[: quest.rfind("/") + 1], unicodedata.normalize("NFC", text).casefold()
    folder = {}
    for path, entry in archive.files.items():
        spelled = next((it for it in spellings(entry) if it.rpartition("/")[2].casefold() in mentioned), path)
        inside = spelled.split("/", home.count("/"))[-1] if path.startswith(home) else spelled
        folder[inside] = partial(archive.read, path)
    return folder


def _quest_in(archive: Archive) -> str:
    quests = [name for name in archive.files if name.casefold().endswith(_QUEST_ENDINGS)]
    quests = quests or [name for name in archive.files if name.casefold().endswith(SHEET_ENDINGS)]
    if not quests:
        raise BadFile(_("The zip has pictures, but no quest."), _("Put the quest or the sheet in the same zip."))
    if len(quests) > 1:
        names = listed(f"“{shortened(name)}”" for name in quests[:3])
        raise BadFile(_("The zip has more than one quest: {names}.", names=names), _("Keep one .toml file in it."))
    if archive.files[quests[0]].file_size > MAX_TOML:
        raise BadFile(
            _("The quest is larger than the limit of {most} MiB.", most=MAX_TOML >> 20), _("Split it in two.")
        )
    return quests[0]
