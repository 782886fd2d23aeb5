"""Says what a file is when it is close to a story that we can play: source code, a save, or another system's story."""

import re

from bot.engine.i18n import N_, _
from bot.interpreters.story import Unplayable, damaged

PLAYABLE = N_("Z-code, Glulx or compiled Ink")
BOM = rb"(?:\xef\xbb\xbf)?"
_SAMPLE = 60_000  # bytes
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
_INFORM_7_LINES = (rb'\A%s"[^"\n]+" by \S' % BOM, rb".* is a room\b")


def why_unplayable(data: bytes, filename: str) -> Unplayable | None:
    """Return the refusal of a file in none of our formats, if it is plain what the file is instead."""
    extension = filename.rpartition(".")[2].casefold() if "." in filename else ""
    for system, signature in _SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return _other_system(system)
    if data.startswith(b"FORM") and data[8:12] == b"IFZS":
        return Unplayable(
            _("The file is a saved game from another interpreter."), _("Use the story's own file instead.")
        )
    if extension in ("twee", "tw") or _has_lines(data, _TWEE_LINES) or _TWINE_PAGE.search(data):
        return Unplayable(
            _("The file is a Twine story, which needs a web browser."),
            _("Play it in a browser, or use a story in {playable}. Ink is the most like Twine.", playable=_(PLAYABLE)),
        )
    if extension == "ink" or _has_lines(data, _INK_LINES):
        return Unplayable(
            _("The file is the source of an Ink story, which must be compiled before it can be played."),
            _("Open it in Inky, choose “Export to JSON” from the File menu, and use that file."),
        )
    if extension in ("inf", "ni", "i7") or _has_lines(data, _INFORM_6_LINES) or _has_lines(data, _INFORM_7_LINES):
        return Unplayable(
            _("The file is Inform source, which must be compiled before it can be played."),
            _("Compile it with Inform, and use the .z5, .z8, .ulx, .zblorb or .gblorb file that it makes."),
        )
    if has_story_extension(filename) and (b"\0" in data or not data):
        return damaged(_("named as a story"))
    return None


def has_story_extension(filename: str) -> bool:
    return "." in filename and filename.rpartition(".")[2].casefold() in _EXTENSIONS


def _has_lines(data: bytes, shapes: tuple[bytes, ...]) -> bool:
    return all(re.search(b"^" + shape, data[:_SAMPLE], re.MULTILINE) for shape in shapes)


def _other_system(system: str) -> Unplayable:
    return Unplayable(
        _("The file is a story made with {system}, which cannot be played here.", system=system),
        _("Play it in an interpreter for {system}, or use a story in {playable}.", system=system, playable=_(PLAYABLE)),
    )


def other_program(chunk: bytes) -> Unplayable:
    """Return the refusal of a Blorb whose program is in a chunk of this name."""
    if chunk in _CHUNKS:
        return _other_system(_CHUNKS[chunk])
    return Unplayable(
        _("The file is a Blorb with a program of an unknown kind in it."),
        _("Use a story in {playable}.", playable=_(PLAYABLE)),
    )
