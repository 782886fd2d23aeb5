"""Lists the formats of story, and reads and checks a file in each. Nothing here runs a story."""

import re
import struct
from collections.abc import Callable
from typing import Any

import msgspec

from bot.engine.i18n import N_, _
from bot.interpreters.blorb import Blorb, is_blorb
from bot.interpreters.other_systems import BOM, PLAYABLE, other_program, why_unplayable
from bot.interpreters.story import StoryFile, Unplayable, damaged, one_line
from bot.interpreters.turns import MAX_MEMORY

_INK_VERSIONS = range(18, 22)  # of the JSON that bink reads
_GLULX_VERSIONS = range(0x2_00_00, 0x3_02_00)
_MAX_ZCODE = 1 << 20  # no address reaches further

_JSON_START = re.compile(rb"%s\s*+(?:(?:var|let|const) storyContent\s*=\s*+%s)?(?=\{)" % (BOM, BOM))
_INK_VERSION = re.compile(rb'"inkVersion"\s*:')


class StoryFormat(msgspec.Struct, frozen=True, kw_only=True):
    """Describes one format of story. To add a format, write its machine and give it a row in `FORMATS`."""

    label: str
    recognises: Callable[[bytes], bool]
    read: Callable[[bytes], StoryFile]
    machine: str  # the class that runs it, as `module:name`, which is imported only when a story needs it
    runtime: str  # the module that the machine needs, which some computers lack
    blorb_chunk: bytes = b""  # the name of its program in a Blorb
    has_parser: bool = True  # it takes typed commands, and so has words to suggest and places to map
    advice: str = N_("The file may be damaged: download it again.")  # for a story that cannot begin


class _Ink(msgspec.Struct, rename={"version": "inkVersion", "lists": "listDefs"}):
    version: int
    root: list[Any]
    lists: dict[str, dict[str, int]] = {}


def is_story(data: bytes) -> bool:
    """Return whether a file starts as a story in one of `FORMATS`, or as a Blorb. It may still be damaged."""
    return is_blorb(data) or any(each.recognises(data) for each in FORMATS.values())


def read_story(data: bytes, filename: str = "") -> StoryFile:
    """Return the story in a file, or raise `Unplayable` with what the file is instead."""
    if is_blorb(data):
        return _read_blorb(data)
    for each in FORMATS.values():
        if each.recognises(data):
            return each.read(data)
    raise why_unplayable(data, filename) or Unplayable(
        _("The file is not a story."), _("Use a story in {playable}.", playable=_(PLAYABLE))
    )


def _read_blorb(data: bytes) -> StoryFile:
    blorb = Blorb(data)
    if blorb.program is None:
        raise Unplayable(
            _("The file is a Blorb with pictures or sounds for a story, but no story in it."),
            _("Use the story's own file, whose name ends in something like .z5, .z8 or .ulx."),
        )
    chunk, code = blorb.program
    for name, each in FORMATS.items():
        if each.blorb_chunk == chunk:
            return blorb.story(name, each.read(bytes(code)).code)
    raise other_program(chunk)


def _has_zcode_header(data: bytes) -> bool:
    """Return whether a file starts as Z-code does (Standard §11).

    Z-code has no signature. But its tables lie in a fixed order, and part of its header is zeros, which no text has.
    """
    if len(data) < 64 or not 1 <= data[0] <= 8 or bytes(4) not in data[:64]:
        return False
    objects, variables, static = (int.from_bytes(data[at : at + 2]) for at in (0x0A, 0x0C, 0x0E))
    return 64 <= objects < static and 64 <= variables < static


def _read_zcode(data: bytes) -> StoryFile:
    if not _has_zcode_header(data):
        raise damaged(_("a Z-code story"))
    version = data[0]
    if version < 3:
        raise Unplayable(
            _(
                "The file is a story in version {version} of Z-code, which is too early to be played here.",
                version=version,
            ),
            _("Look for a later release of it, in version 3, 4, 5, 7 or 8."),
        )
    if version == 6:
        raise Unplayable(
            _("The file is a story in version 6 of Z-code, which needs a graphical screen."),
            _("Play it in an interpreter with graphics, or look for a release of it in version 5 or 8."),
        )
    start, dictionary, _objects, _variables, static = struct.unpack_from(">5H", data, 0x06)
    length = int.from_bytes(data[0x1A:0x1C]) * {3: 2, 4: 4, 5: 4}.get(version, 8)
    if max(start + 1, dictionary, static, length) > len(data):
        raise damaged(_("a Z-code story"))
    return StoryFile(kind="zcode", code=data[:_MAX_ZCODE])


def _read_glulx(data: bytes) -> StoryFile:
    if len(data) < 36 or not data.startswith(b"Glul"):
        raise damaged(_("a Glulx story"))
    version, ram_start, length, memory, stack, start = struct.unpack_from(">6I", data, 4)
    if version not in _GLULX_VERSIONS:
        raise Unplayable(
            _(
                "The file is a story in version {major}.{minor} of Glulx, which is not known here.",
                major=version >> 16,
                minor=version >> 8 & 255,
            ),
            _("Look for a release of it in a version from 2.0 to 3.1."),
        )
    if not 36 <= ram_start <= length <= min(memory, len(data)) or start >= length:
        raise damaged(_("a Glulx story"))
    if memory + stack > MAX_MEMORY:
        raise Unplayable(
            _(
                "The file is a Glulx story that needs more than the {most} MiB of memory that one may have.",
                most=MAX_MEMORY >> 20,
            ),
            _("Play it in an interpreter on your own computer."),
        )
    return StoryFile(kind="glulx", code=data[:length])


def _is_ink(data: bytes) -> bool:
    return bool(_JSON_START.match(data) and _INK_VERSION.search(data))


def _read_ink(data: bytes) -> StoryFile:
    try:
        ink = msgspec.json.decode(data[data.index(b"{") :].rstrip(b"; \t\r\n"), type=_Ink)
        code = msgspec.json.encode(ink)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise damaged(_("an Ink story")) from None
    if ink.version < _INK_VERSIONS[0]:
        raise Unplayable(
            _("The file is an Ink story in format {version}, which is too old to be played.", version=ink.version),
            _("Open its source in a current Inky, and export it to JSON again."),
        )
    if ink.version > _INK_VERSIONS[-1]:
        raise Unplayable(
            _("The file is an Ink story in format {version}, which is too new to be played here.", version=ink.version),
            _(
                "Export it again with a release of Inky that writes format {version}.",
                version=_INK_VERSIONS[-1],
            ),
        )
    if not ink.root:
        raise damaged(_("an Ink story"))
    tags = {
        name.strip().casefold(): text for name, _colon, text in (it.partition(":") for it in _global_tags(ink.root))
    }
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


FORMATS = {
    "zcode": StoryFormat(
        label="Z-code",
        recognises=_has_zcode_header,
        read=_read_zcode,
        machine="bot.interpreters.zcode.machine:ZMachine",
        runtime="wasmtime",
        blorb_chunk=b"ZCOD",
    ),
    "glulx": StoryFormat(
        label="Glulx",
        recognises=lambda data: data.startswith(b"Glul\0"),
        read=_read_glulx,
        machine="bot.interpreters.glulx.machine:GlulxMachine",
        runtime="wasmtime",
        blorb_chunk=b"GLUL",
    ),
    "ink": StoryFormat(
        label="Ink",
        recognises=_is_ink,
        read=_read_ink,
        machine="bot.interpreters.ink:InkMachine",
        runtime="bink.story",
        has_parser=False,
        advice=N_("Play its opening in Inky, correct the loop or the error, and export it again."),
    ),
}
