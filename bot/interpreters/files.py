"""Telling what kind of story a file is, and checking it. Nothing here runs a story or loads an interpreter."""

import re
import struct
from collections.abc import Callable
from typing import Any

import msgspec

from bot.interpreters.blorb import Blorb, is_blorb
from bot.interpreters.story import StoryFile, Unplayable, damaged, one_line
from bot.interpreters.turns import MAX_MEMORY

_SAMPLE = 60_000  # bytes
_INK_VERSIONS = range(18, 22)  # of the JSON that bink reads
_GLULX_VERSIONS = range(0x2_00_00, 0x3_02_00)
_MAX_ZCODE = 1 << 20  # no address reaches further
_PLAYABLE = "Z-code, Glulx or compiled Ink"

_BOM = rb"(?:\xef\xbb\xbf)?"
_JSON_START = re.compile(rb"%s\s*+(?:(?:var|let|const) storyContent\s*=\s*+%s)?(?=\{)" % (_BOM, _BOM))
_INK_VERSION = re.compile(rb'"inkVersion"\s*:')
_EXTENSIONS = {"z1", "z2", "z3", "z4", "z5", "z6", "z7", "z8", "ulx", "blb", "zlb", "glb", "blorb", "zblorb", "gblorb"}

# Other systems: how their files start, and their names in a Blorb.
_SIGNATURES = {
    "TADS 2": rb"TADS2 bin\n\r\x1a",
    "TADS 3": rb"T3-image\r\n\x1a",
    "Hugo": rb"[\x14-\x1f]..\d\d-\d\d-\d\d.{0,52}\0",
    "ADRIFT": rb"<B\?\xc9j\x87\xc2\xcf",
}
_CHUNKS = {
    b"TAD2": "TADS 2", b"TAD3": "TADS 3", b"HUGO": "Hugo", b"ADRI": "ADRIFT", b"ALAN": "Alan", b"LEVE": "Level 9",
    b"AGT ": "AGT", b"MAGS": "Magnetic Scrolls", b"ADVS": "AdvSys",
}  # fmt: skip

# A published Twine story is a web page with one of these in it, and its source has one of these passages.
_TWINE_PAGE = re.compile(rb'<tw-storydata\b|<div id="(?:storeArea|store-area)"')
_TWEE_LINES = (rb":: *(?:StoryData|StoryTitle|Start)\b",)

# Source code is known by its extension, or by having lines of every one of these shapes.
_INK_LINES = (rb"={2,} *\w+ *=*\r?$", rb"[ \t]*[*+][ \t\[]", rb".*-> *(?:END|DONE)\r?$")
_INFORM_6_LINES = (rb"(?i:\[ *(?:Main|Initialise)\b[\w ]*;)", rb".*\];")
_INFORM_7_LINES = (rb'\A%s"[^"\n]+" by \S' % _BOM, rb".* is a room\b")


class _Ink(msgspec.Struct, rename={"version": "inkVersion", "lists": "listDefs"}):
    version: int
    root: list[Any]
    lists: dict[str, dict[str, int]] = {}


def is_story(data: bytes, filename: str) -> bool:
    """Whether there is evidence that it is a story of any kind, even one that `read_story` refuses."""
    return _reader(data) is not None or _refusal(data, filename) is not None


def read_story(data: bytes, filename: str = "") -> StoryFile:
    """Raises `Unplayable`."""
    if read := _reader(data):
        return read(data)
    raise _refusal(data, filename) or Unplayable("The file is not a story.", f"Use a story in {_PLAYABLE}.")


def _reader(data: bytes) -> Callable[[bytes], StoryFile] | None:
    if is_blorb(data):
        return _read_blorb
    if data.startswith(b"Glul\0"):
        return _read_glulx
    if _has_zcode_header(data):
        return _read_zcode
    if _JSON_START.match(data) and _INK_VERSION.search(data):
        return _read_ink
    return None


def _refusal(data: bytes, filename: str) -> Unplayable | None:
    """For a file in none of our formats, if it is plain what it is instead."""
    extension = filename.rpartition(".")[2].casefold() if "." in filename else ""
    for system, signature in _SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return _other_system(system)
    if data.startswith(b"FORM") and data[8:12] == b"IFZS":
        return Unplayable("The file is a saved game from another interpreter.", "Use the story's own file instead.")
    if extension in ("twee", "tw") or _has_lines(data, _TWEE_LINES) or _TWINE_PAGE.search(data):
        return Unplayable(
            "The file is a Twine story, which needs a web browser.",
            f"Play it in a browser, or use a story in {_PLAYABLE}. Ink is the most like Twine.",
        )
    if extension == "ink" or _has_lines(data, _INK_LINES):
        return Unplayable(
            "The file is the source of an Ink story, which must be compiled before it can be played.",
            "Open it in Inky, choose “Export to JSON” from the File menu, and use that file.",
        )
    if extension in ("inf", "ni", "i7") or _has_lines(data, _INFORM_6_LINES) or _has_lines(data, _INFORM_7_LINES):
        return Unplayable(
            "The file is Inform source, which must be compiled before it can be played.",
            "Compile it with Inform, and use the .z5, .z8, .ulx, .zblorb or .gblorb file that it makes.",
        )
    if extension in _EXTENSIONS and (b"\0" in data or not data):
        return damaged("named as a story")
    return None


def _has_lines(data: bytes, shapes: tuple[bytes, ...]) -> bool:
    return all(re.search(b"^" + shape, data[:_SAMPLE], re.MULTILINE) for shape in shapes)


def _other_system(system: str) -> Unplayable:
    return Unplayable(
        f"The file is a story made with {system}, which cannot be played here.",
        f"Play it in an interpreter for {system}, or use a story in {_PLAYABLE}.",
    )


def _read_blorb(data: bytes) -> StoryFile:
    blorb = Blorb(data)
    if blorb.program is None:
        raise Unplayable(
            "The file is a Blorb with pictures or sounds for a story, but no story in it.",
            "Use the story's own file, whose name ends in something like .z5, .z8 or .ulx.",
        )
    kind, code = blorb.program
    if kind in _CHUNKS:
        raise _other_system(_CHUNKS[kind])
    if kind not in (b"ZCOD", b"GLUL"):
        raise Unplayable("The file is a Blorb with a program of an unknown kind in it.", f"Use a story in {_PLAYABLE}.")
    story = (_read_zcode if kind == b"ZCOD" else _read_glulx)(bytes(code))
    return blorb.story(story.kind, story.code)


def _has_zcode_header(data: bytes) -> bool:
    """Z-code has no signature. But its tables lie in a fixed order, and part of its header is blank, as no text is."""
    if len(data) < 64 or not 1 <= data[0] <= 8 or bytes(4) not in data[:64]:
        return False
    objects, variables, static = (int.from_bytes(data[at : at + 2]) for at in (0x0A, 0x0C, 0x0E))
    return 64 <= objects < static and 64 <= variables < static


def _read_zcode(data: bytes) -> StoryFile:
    if not _has_zcode_header(data):
        raise damaged("a Z-code story")
    version = data[0]
    if version < 3:
        raise Unplayable(
            f"The file is a story in version {version} of Z-code, which is too early to be played here.",
            "Look for a later release of it, in version 3, 4, 5, 7 or 8.",
        )
    if version == 6:
        raise Unplayable(
            "The file is a story in version 6 of Z-code, which needs a graphical screen.",
            "Play it in an interpreter with graphics, or look for a release of it in version 5 or 8.",
        )
    start, dictionary, _objects, _variables, static = struct.unpack_from(">5H", data, 0x06)
    length = int.from_bytes(data[0x1A:0x1C]) * {3: 2, 4: 4, 5: 4}.get(version, 8)
    if max(start + 1, dictionary, static, length) > len(data):
        raise damaged("a Z-code story")
    return StoryFile(kind="zcode", code=data[:_MAX_ZCODE])


def _read_glulx(data: bytes) -> StoryFile:
    if len(data) < 36 or not data.startswith(b"Glul"):
        raise damaged("a Glulx story")
    version, ram_start, length, memory, stack, start = struct.unpack_from(">6I", data, 4)
    if version not in _GLULX_VERSIONS:
        raise Unplayable(
            f"The file is a story in version {version >> 16}.{version >> 8 & 0xFF} of Glulx, which is not known here.",
            "Look for a release of it in a version from 2.0 to 3.1.",
        )
    if not 36 <= ram_start <= length <= min(memory, len(data)) or start >= length:
        raise damaged("a Glulx story")
    if memory + stack > MAX_MEMORY:
        raise Unplayable(
            f"The file is a Glulx story that needs more than the {MAX_MEMORY >> 20} MiB of memory that one may have.",
            "Play it in an interpreter on your own computer.",
        )
    return StoryFile(kind="glulx", code=data[:length])


def _read_ink(data: bytes) -> StoryFile:
    try:
        ink = msgspec.json.decode(data[data.index(b"{") :].rstrip(b"; \t\r\n"), type=_Ink)
        code = msgspec.json.encode(ink)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise damaged("an Ink story") from None
    if ink.version < _INK_VERSIONS[0]:
        raise Unplayable(
            f"The file is an Ink story in format {ink.version}, which is too old to be played.",
            "Open its source in a current Inky, and export it to JSON again.",
        )
    if ink.version > _INK_VERSIONS[-1]:
        raise Unplayable(
            f"The file is an Ink story in format {ink.version}, which is too new to be played here.",
            f"Export it again with a release of Inky that writes format {_INK_VERSIONS[-1]}.",
        )
    if not ink.root:
        raise damaged("an Ink story")
    tags = {name.strip().casefold(): text for name, _, text in (it.partition(":") for it in _global_tags(ink.root))}
    return StoryFile(
        kind="ink", code=code, title=one_line(tags.get("title", "")), author=one_line(tags.get("author", ""))
    )


def _global_tags(container: list[Any]) -> list[str]:
    """Return the tags before a story's first words. Since format 21 a tag is text between two marks, not an object."""
    while container and isinstance(container[0], list):
        container = container[0]
    tags, in_tag, in_code = [], False, False
    for item in container:
        match item:
            case {"#": str(tag)}:
                tags.append(tag)
            case "ev" | "/ev":  # an included file may set variables before the tags
                in_code = item == "ev"
            case _ if in_code:
                pass
            case "#":
                tags.append("")
                in_tag = True
            case "/#":
                in_tag = False
            case str() if in_tag:
                tags[-1] += item.removeprefix("^")
            case "\n" | {"VAR=": _} | {"temp=": _}:
                pass
            case _:
                break
    return tags
