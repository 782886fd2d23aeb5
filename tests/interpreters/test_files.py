"""Telling stories from other files, reading them, and refusing those that cannot be played."""

import json
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from bot.interpreters.files import is_story, read_story
from bot.interpreters.other_systems import why_unplayable
from bot.interpreters.story import MAX_NAME, Resource, Unplayable
from maps import FOLDER
from tests.support.blorbs import blorb, chunk, cover, descriptions, metadata, picture, program
from tests.support.fuzz import SEEDS

STORIES = Path(__file__).parent / "stories"
COTTAGE = (STORIES / "cottage.z5").read_bytes()
BOM = b"\xef\xbb\xbf"


def glulx(version=0x30102, memory=512):
    return struct.pack(">4s6I", b"Glul", version, 256, 512, memory, 256, 60).ljust(512, b"\0")


def ink(*content, version=21):
    return json.dumps({"inkVersion": version, "root": [[*content, "end", None], "done", None]}).encode()


@pytest.mark.parametrize("version", [3, 4, 5, 7, 8])
def test_zcode_is_known_without_a_name(version):
    data = (STORIES / f"versions.z{version}").read_bytes()
    assert is_story(data)
    assert (read_story(data).kind, read_story(data).code) == ("zcode", data)


def test_glulx_is_read_bare_or_in_a_blorb():
    assert read_story(glulx()) == read_story(blorb([program(glulx(), b"GLUL")]))
    assert read_story(glulx()).kind == "glulx"


def test_a_blorb_gives_its_metadata_pictures_and_data():
    nested = chunk(b"FORM", b"TESTdata")
    resources = [program(COTTAGE), picture(1, (30, 20), "JPEG"), picture(2, (5, 7))]
    resources += [(b"Data", 1, chunk(b"TEXT", b"odd")), (b"Data", 2, chunk(b"BINA", b"\0\1")), (b"Data", 3, nested)]
    record = metadata("Tea &amp;\n  Beans", "Lämplighter", cover_description="A kettle")
    story = read_story(blorb(resources, cover(1), record, descriptions({2: "A wéll"})))
    assert (story.code, story.cover) == (COTTAGE, 1)
    assert (story.title, story.author) == ("Tea & Beans", "Lämplighter")
    assert [(it.extension, it.width, it.height, it.description) for it in story.images.values()] == [
        ("jpg", 30, 20, "A kettle"),
        ("png", 5, 7, "A wéll"),
    ]
    assert story.resources == {1: Resource(b"odd", True), 2: Resource(b"\0\1", False), 3: Resource(nested, False)}


def test_an_old_blorb_names_its_story_in_chunks():
    story = read_story(blorb([program(COTTAGE)], chunk(b"SNam", "Thé".encode("utf-16-be")), chunk(b"AUTH", b"Us")))
    assert (story.title, story.author) == ("Thé", "Us")


@pytest.mark.parametrize("record", [metadata("&a;", prolog='<!DOCTYPE a [<!ENTITY a "lots">]>'), metadata("<open>")])
def test_metadata_with_entities_or_damage_is_left_out(record):
    assert read_story(blorb([program(COTTAGE)], record)).title == ""


def test_names_are_short_and_printable():
    story = read_story(blorb([program(COTTAGE)], metadata("long " * 999, "back\u202ewards")))
    assert (len(story.title), story.title[-1], story.author) == (MAX_NAME, "…", "backwards")


def test_a_damaged_picture_is_no_cover():
    story = read_story(blorb([program(COTTAGE), (b"Pict", 1, chunk(b"PNG ", b"no picture"))], cover(1)))
    assert (story.cover, story.images) == (None, {})


def test_an_index_cannot_multiply_one_chunk():
    entries = b"".join(struct.pack(">4sII", b"Data", number, 24 + 12 * 100) for number in range(100))
    data = chunk(b"FORM", b"IFRS" + chunk(b"RIdx", (100).to_bytes(4) + entries) + chunk(b"BINA", bytes(100_000)))
    with pytest.raises(Unplayable, match="damaged"):
        read_story(data)


@pytest.mark.parametrize("wrapping", [b"%s", BOM + b"%s\r\n", b"var storyContent = " + BOM + b"%s;\n"])
def test_ink_is_read_as_any_tool_exports_it(wrapping):
    assert read_story(wrapping % ink("^Hello.")) == read_story(ink("^Hello."))


@pytest.mark.parametrize(
    "data",
    [
        ink("#", "^Title: A: B", "/#", "#", "^author:Us", "/#", "^Text", "#", "^title: Not global", "/#"),
        ink({"#": "title: A: B"}, {"#": "author: Us"}, "^Text", {"#": "title: Not global"}, version=20),
    ],
)
def test_ink_is_named_by_its_global_tags(data):
    story = read_story(data)
    assert (story.kind, story.title, story.author) == ("ink", "A: B", "Us")


REFUSED = {
    "z1": (b"\1" + COTTAGE[1:], "", "version 1 of Z-code", "later release"),
    "z2": (b"\2" + COTTAGE[1:], "", "version 2 of Z-code", "later release"),
    "z6": (b"\6" + COTTAGE[1:], "", "version 6 of Z-code", "graphics"),
    "z6 in a blorb": (blorb([program(b"\6" + COTTAGE[1:])]), "", "version 6", "graphics"),
    "tads 2": (b"TADS2 bin\n\r\x1a\0v2.2.0", "", "TADS 2", "interpreter for TADS 2"),
    "tads 3": (b"T3-image\r\n\x1a\1\0", "", "TADS 3", "interpreter for TADS 3"),
    "hugo": (b"\x1fAB01-02-03".ljust(64, b"\0"), "", "Hugo", "interpreter for Hugo"),
    "adrift": (b"<B?\xc9j\x87\xc2\xcf\x93E>a", "", "ADRIFT", "interpreter for ADRIFT"),
    "tads in a blorb": (blorb([program(b"", b"TAD3")]), "", "TADS 3", "interpreter for TADS 3"),
    "native in a blorb": (blorb([program(b"", b"EXEC")]), "", "unknown kind", "Z-code"),
    "only pictures": (blorb([picture(1)]), "", "no story in it", "story's own file"),
    "a save": (chunk(b"FORM", b"IFZS"), "", "saved game", "story's own file"),
    "twine": (b"<html><style></style>" * 9999 + b'<tw-storydata name="Tea">', "a.html", "Twine story", "browser"),
    "twee": (b":: StoryTitle\nTea\n", "a.txt", "Twine story", "browser"),
    "ink source": ((FOLDER / "story.ink").read_bytes(), "", "source of an Ink story", "Export to JSON"),
    "short ink source": (b"Hello.", "a.INK", "source of an Ink story", "Export to JSON"),
    "inform 6": ((STORIES / "cottage.inf").read_bytes(), "", "Inform source", "Compile"),
    "inform 7": (b'"Tea" by Us\n\nThe Kitchen is a room.', "a.txt", "Inform source", "Compile"),
    "old ink": (ink(version=17), "", "too old", "export it to JSON again"),
    "new ink": (ink(version=22), "", "too new", "format 21"),
    "new glulx": (glulx(version=0x40000), "", "version 4.0 of Glulx", "3.1"),
    "huge glulx": (glulx(memory=1 << 30), "", "64 MiB", "your own computer"),
    "cut zcode": (COTTAGE[:2000], "", "cut short", "again"),
    "cut header": (COTTAGE[:20], "a.z5", "cut short", "again"),
    "cut glulx": (glulx()[:300], "", "cut short", "again"),
    "cut blorb": (blorb([program(COTTAGE)])[:-9], "", "cut short", "again"),
    "cut ink": (ink("^Hello.")[:-9], "", "cut short", "again"),
    "deep ink": (b'{"inkVersion":21,"root":' + b"[" * 99_999, "", "damaged", "again"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_says_what_the_file_is_and_what_to_do(case):
    data, name, cause, fix = REFUSED[case]
    assert is_story(data) or why_unplayable(data, name)
    with pytest.raises(Unplayable) as refusal:
        read_story(data, name)
    assert cause in refusal.value.cause
    assert fix in refusal.value.fix


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "utf-16-le"])
def test_no_map_is_taken_for_a_story(encoding):
    bundled = [path.read_text("utf-8") for path in FOLDER.iterdir() if path.suffix in (".txt", ".toml")]
    others = ["=== Farm ===\n* Yard -> Shed\n", "Кухня\n" * 20, '{"rooms": [{"name": "inkVersion"}]}', ""]
    files = [text.encode(encoding) for text in [*SEEDS.values(), *bundled, *others]]
    assert [data for data in files if is_story(data) or why_unplayable(data, "map.txt")] == []


def test_reading_a_story_loads_no_runtime():
    script = "import sys, bot.interpreters.files, bot.interpreters.player; print({'bink', 'wasmtime'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=FOLDER.parent, text=True).strip() == "set()"
