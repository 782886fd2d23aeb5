"""What holds whatever the format: recognition, limits, and a map or a clear refusal for any input."""

import random
import re
from pathlib import Path

import pytest

from bot.formats import draft
from bot.formats.limits import MAX_BYTES, MAX_ERRORS, MAX_LINES, MAX_NAME, MAX_ROOMS, MAX_WARNINGS
from tests.formats.reading_helpers import read
from tests.support import fuzz
from tests.support.map_files import WRITERS

ENTITIES = '<?xml version="1.0"?>\n<!DOCTYPE trizbort [<!ENTITY a "aaaa">]><trizbort>&a;</trizbort>'


def nine(form):
    return "".join(form.format(n=n) + "\n" for n in range(9))


@pytest.mark.parametrize(
    ("form", "format"),
    [
        ("{n}|Yard|Mud.|-1|-1|-1|", "rooms"),
        ("{n}|Yard", "rooms"),
        ("Yard {n}|Mud.|-1|-1|-1|-1|", "rooms"),
        ("Yard {n}|Mud.|none|none", "unknown"),
        ("{n}/Yard/Mud./-1/-1/-1/-1", "rooms"),
        ("{n} Yard Mud. -1 -1 -1 -1", "rooms"),
        ("{n},Yard,Mud.,-1", "rooms"),
        ("{n}\tYard\tMud.\t\t77\t\t", "rooms"),
        ("[{n}] A cave.", "caves"),
        ("({n}) A cave. 1 2 3 NSE", "caves"),
        ("{n}. A cave. 1 2 3 NSE", "caves"),
        ("{n} 20 30 40", "adjacency"),
        ("[rooms.r{n}", "quest"),
        ("name = “Room {n}”", "quest"),
        ('<room id="{n}"/>', "trizbort"),
        ('"name": "Room {n}",', "unknown"),
    ],
)
def test_nine_broken_lines_of_another_format_do_not_pass_as_a_grid(form, format):
    reading = read(nine(form))
    assert (reading.format, reading.content) == (format, None)


def test_an_ambiguous_file_names_the_option_that_settles_it():
    text = nine("Grass {n}.").replace("Grass 4.", "[4] is carved on a tree.")
    doubt = read(text).errors[-1]
    assert (doubt.line, doubt.fix) == (5, "If every line is an area, set the format option to grid.")
    assert read(text, format="grid").content.rooms[4].text == "[4] is carved on a tree."


def test_a_plain_fault_is_not_called_ambiguous():
    assert len(read(nine("{n}|Yard|Mud.|-1|-1|-1|0|").replace("8|Yard", "7|Yard")).errors) == 1


def test_content_counts_for_more_than_the_name():
    assert read("0|Yard|Mud.|-1|-1|-1|-1|", "map.toml").format == "rooms"


def test_an_unknown_format_is_told_the_choices():
    assert "rooms, caves, grid" in read("x", format="maze").errors[0].fix


REFUSED = {
    "limit of 2 MiB": b"a" * (MAX_BYTES + 1),
    "limit of 200,000 lines": b"a\n" * (MAX_LINES + 1),
    "an image": b"\x89PNG\r\n\x1a\n" + b"line\n" * 7,
    "a zip archive": b"PK\x03\x04" + b"line\n" * 9,
    "a PDF": b"%PDF-1.4\n" + b"line\n" * 8,
    "rich text": b"{\\rtf1" + b"line\n" * 9,
    "declares entities": ENTITIES.encode(),
    "entities or a DTD, which are not allowed": ENTITIES.encode("utf-16"),
    "binary data": b"one\x00 and all the rest of it\n" * 9,
    "empty": b"\xef\xbb\xbf \r\n",
    "not in UTF-8, UTF-16 or Windows-1252": "暗い森の中です。\n".encode("cp932") * 9,
    "The text is not in UTF-8": "Тёмный лес. Тропа ведёт на север.\n".encode("cp1251") * 9,
    "or it is damaged": "Moor\n".encode("utf-16")[:-1],
    "over the limit of 1,000": f"0|{'n' * (MAX_NAME + 1)}|Mud.|-1|-1|-1|-1|".encode(),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_no_map_or_too_much_is_refused_by_name(cause):
    (error,) = read(REFUSED[cause]).errors
    assert cause in error.cause
    assert error.fix


@pytest.mark.parametrize("write", WRITERS)
def test_the_limit_on_rooms_is_exact(write, monkeypatch):
    monkeypatch.setattr(draft, "MAX_ROOMS", 100)
    assert len(read(write(100)).content.rooms) == 100
    assert "limit of 100 rooms" in read(write(101)).errors[-1].cause


def test_a_map_at_the_limit_is_read():
    assert len(read("Grass.\n" * MAX_ROOMS).content.rooms) == MAX_ROOMS


def test_a_flood_of_problems_is_cut_short_and_says_so():
    errors = read("".join(f"{n}|Yard|Mud.|\n" for n in range(MAX_ERRORS + 5)), format="rooms").errors
    assert (len(errors), errors[-1].cause) == (MAX_ERRORS + 1, "Reading stopped after 1,000 errors.")
    warnings = read("".join(f"{n}|Yard|Mud.|-1|-1|-1|-1|\n" for n in range(MAX_WARNINGS + 5))).warnings
    assert warnings[-1].cause == "Not listed: 5 more warnings like these."


@pytest.mark.parametrize("name", fuzz.SEEDS)
def test_any_mutation_gives_a_map_or_a_clear_refusal(name):
    chance = random.Random(name)
    for _ in range(150):
        data, options = fuzz.mutant(fuzz.SEEDS[name], chance)
        assert fuzz.fault(data, options) is None, data


def test_every_example_in_the_manual_reads_as_its_format():
    manual = (Path(__file__).parents[2] / "docs" / "authors" / "maps.md").read_text("utf-8")
    readings = [read(example) for example in re.findall(r"```(?:text|csv)\n(.*?)```", manual, re.DOTALL)]
    assert [reading.format for reading in readings] == ["rooms", "rooms", "caves", "adjacency", "grid"]
    assert [reading.errors for reading in readings] == [()] * 5
