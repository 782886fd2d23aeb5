import pytest

from tests.formats.reading_helpers import contents, each_line, exits, read

CLEAN = """\
0|Café Porch|A damp porch, with a “Welcome” mat.|-1|1|-1|-1|
1|Hall|Coats hang here; 12 of them.|10|-1|2|0|
2|Cellar|Cold, dark and low.|1|-1|-1|-1|
10|Attic|Dust — and one window.|-1|-1|1|-1|
"""
HEADER = "ID|Name|Description|North|East|South|West|\n"
SHEET = """\
0,Café Porch,"A damp porch, with a “Welcome” mat.",,1,,
1,Hall,"Coats hang here; 12 of them.",10,,2,0
2,Cellar,"Cold, dark and low.",1,,,
10,Attic,Dust — and one window.,,,1,
"""
TABS = CLEAN.replace("|\n", "\n").replace("|", "\t")
EXPECTED = {
    "0": ("Café Porch", "A damp porch, with a “Welcome” mat.", {"east": "1"}),
    "1": ("Hall", "Coats hang here; 12 of them.", {"north": "10", "south": "2", "west": "0"}),
    "2": ("Cellar", "Cold, dark and low.", {"north": "1"}),
    "10": ("Attic", "Dust — and one window.", {"south": "1"}),
}


SAVED = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian, no mark": CLEAN.encode("utf-16-be"),
    "utf-16 little-endian, no mark": CLEAN.encode("utf-16-le"),
    "utf-32": CLEAN.encode("utf-32"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "ctrl-z": CLEAN + "\x1a",
    "blank lines": "\n\n" + CLEAN.replace("\n", "\n \n\n"),
    "stray spaces": CLEAN.replace("|", " \t| "),
    "title": "The Old House\n=============\n\n" + CLEAN,
    "title and header": "The Old House, 2nd draft\n" + HEADER + CLEAN,
    "count first": "4\n" + CLEAN,
    "comments": "# a|b\n" + each_line(CLEAN, "{} # done\n  # 7|Old|Gone.|-1|-1|-1|-1|"),
    "comment ending in a backslash": "# C:\\maps\\\n" + CLEAN,
    "comments, no last pipe": CLEAN.replace("|\n", " # done\n"),
    "padded with NULs": CLEAN.encode("cp1252") + b"\0\0",
    "code fence": f"```text\n{CLEAN}```\n",
    "no last pipe": CLEAN.replace("|\n", "\n"),
    "no last pipe or newline": CLEAN[:-2],
    "spare pipes": CLEAN.replace("|\n", "|||\n"),
    "out of order": "\n".join(reversed(CLEAN.splitlines())),
    "one line": CLEAN.replace("\n", ""),
    "wrapped prose": CLEAN.replace("; 12", ";\n12").replace("dark and", "dark \n  and"),
    "wrapped before the exits": CLEAN.replace(".|", ".\n|"),
    "wrapped among the exits": CLEAN.replace("|2|0|", "|\n2|0|"),
    "wrapped inside numbers": CLEAN.replace("|10|-1", "|1\n0|-\n1"),
    "backslashes": CLEAN.replace("Coats", "Co\\\nats").replace("|10|", "|1\\ \r\n0|"),
    "console breaks": CLEAN.replace("porch, with", "porch,~ with"),
    "typeset minus": CLEAN.replace("-1", "–1"),
    "leading zeros": CLEAN.replace("|2|", "|002|"),
    "empty fields": CLEAN.replace("-1", ""),
    "empty fields, no last pipe": CLEAN.replace("|\n", "\n").replace("-1", ""),
    "markdown table": each_line(HEADER + "---|" * 7 + "\n" + CLEAN, "|{}"),
    "commas": SHEET,
    "commas under a header": "Old House,,,,,,\n,,,,,,\nRoom ID,Room,Text,N,E,S,W\n" + SHEET,
    "commas with margins": each_line(SHEET, ",{},,"),
    "commas and comments": '# it says, "go\n' + SHEET + ",,,,,,\n",
    "commas, sep line": "sep=,\n" + SHEET,
    "commas, floats": SHEET.replace(",10,", ",10.0,"),
    "commas, line break in a cell": SHEET.replace("dark and", "dark\nand"),
    "commas, backslash": SHEET.replace("Dust", "Du\\\nst"),
    "semicolons": TABS.replace("Coats hang here; 12 of them.", '"Coats hang here; 12 of them."').replace("\t", ";"),
    "tabs": TABS,
    "tabs with empty cells": TABS.replace("-1", "").encode("utf-16"),
    "all quoted": each_line(TABS.replace("\t", '","'), '"{}"'),
    "quoted pipes": each_line(TABS.replace("\t", '"|"'), '"{}"'),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    reading = read(saved)
    assert (reading.format, reading.errors) == ("rooms", ())
    assert contents(reading.content) == EXPECTED
    assert reading.content.rooms[reading.content.start].id == "0"


def test_a_line_break_anywhere_changes_no_id_or_exit():
    expected = {id: ways for id, (_, _, ways) in EXPECTED.items()}
    for at in range(len(CLEAN)):
        for wrap in ("\n", "\\\n"):
            reading = read(CLEAN[:at] + wrap + CLEAN[at:])
            assert (reading.errors, exits(reading.content)) == ((), expected), at


def test_rooms_keep_the_order_of_the_file():
    assert [room.id for room in read(SAVED["out of order"]).content.rooms] == ["10", "2", "1", "0"]


def test_a_title_is_kept():
    assert read(SAVED["title"]).content.title == "The Old House"


@pytest.mark.parametrize("mark", "|,")
def test_a_header_may_reorder_and_add_columns(mark):
    text = "name|id|notes|south|north|up|description\nYard|0|redo|1|-1|1|Plot #1.\nLoft|1|ok|-1|0|-1|Hay.\n"
    reading = read(text.replace("|", mark))
    assert contents(reading.content) == {
        "0": ("Yard", "Plot #1.", {"south": "1", "up": "1"}),
        "1": ("Loft", "Hay.", {"north": "0"}),
    }
    assert "“notes” was skipped" in reading.warnings[0].cause


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("One.\n\nTwo,\nwrapped.", "One.\n\nTwo, wrapped."),
        ("One.~~ Two,~ wrapped.", "One.\n\nTwo, wrapped."),
        ("About ~5 feet, ~~struck~~ out", "About ~5 feet, ~~struck~~ out"),
        ("Built in\n1850", "Built in 1850"),
        ("You are the\n#1 guest.", "You are the #1 guest."),
        ("Mud,\n# too short?\nand more mud.", "Mud, and more mud."),
        ('"Halt!" says [1] @everyone', '"Halt!" says [1] @everyone'),
    ],
)
def test_descriptions_are_reflowed_and_otherwise_left_alone(written, shown):
    assert read(f"0|Yard|{written}|-1|-1|-1|-1|").content.rooms[0].text == shown


@pytest.mark.parametrize(
    ("cell", "shown"),
    [('"Halt!" he says', '"Halt!" he says'), ('"A ""wet"" mat"', 'A "wet" mat'), ('"Never closed', '"Never closed')],
)
def test_quotes_in_cells_are_not_lost(cell, shown):
    world = read(f"0\tYard\t{cell}\t1\t\t\t\n1\tShed\tDry.\t\t\t0\t\n").content
    assert [room.text for room in world.rooms] == [shown, "Dry."]


def test_all_errors_come_at_once_with_line_cause_and_fix():
    reading = read(
        "0|Yard|Mud,\nand more.|7|1|-1|-1|\n"
        "1|Shed|Dry.|-1|-1|0|\n"
        "0|Again|Twice.|-1|-1|-1|-1|\n"
        "2|Well|Deep.|up|-1|-1|-1|\n"
        "x|Roof|High.|-1|-1|-1|-1|\n"
        "3|Pond|Wet | cold.|-1|-1|-1|-1|\n"
        "4 Gate Shut. -1 -1 -1 -1\n"
    )
    causes = {
        1: "north to room 7, which does not exist",
        3: "has 6 fields",
        4: "already used on line 1",
        5: "“up” as its exit north",
        6: "“x” is not a room number",
        7: "has 8 fields",
        8: "not divided into fields",
    }
    assert reading.content is None
    assert [error.line for error in reading.errors] == list(causes)
    assert all(causes[error.line] in error.cause and error.fix for error in reading.errors)


def test_a_short_row_is_an_error_where_the_sheet_writes_minus_one():
    assert "has 6 fields" in read("0,Yard,Mud.,-1,1,-1,-1\n1,Shed,Dry.,-1,-1,0\n").errors[0].cause


def test_a_short_row_is_padded_with_a_warning_where_the_sheet_leaves_blanks():
    reading = read("0,Yard,Mud.,,1\n1,Shed,Dry.,,,,0\n")
    assert contents(reading.content)["0"][2] == {"east": "1"}
    assert [warning.line for warning in reading.warnings] == [1]


def test_warnings_do_not_block():
    reading = read("0|Yard|Mud.|1|-1|-1|-1|\n1|Pit|Deep.|-1|-1|-1|-1|\n2|Isle|Far.|-1|2|0|-1|\nThe end\n")
    assert len(reading.content.rooms) == 3
    assert [(warning.line, warning.cause) for warning in reading.warnings] == [
        (4, "“The end” is not part of any room, and was skipped."),
        (3, "Room 2 (Isle) is unreachable from the start."),
        (2, "Room 1 (Pit) has no way out."),
        (1, "The exit north from room 0 (Yard) to room 1 (Pit) has no way back."),
        (3, "The exit south from room 2 (Isle) to room 0 (Yard) has no way back."),
    ]


def test_with_no_room_zero_the_lowest_starts_and_the_author_is_told():
    reading = read("5|Shed|Dry.|2|-1|-1|-1|\n2|Yard|Mud.|-1|-1|5|-1|\n")
    assert reading.content.start == 1
    assert "no room 0" in reading.warnings[0].cause


def test_grid_options_are_said_to_do_nothing():
    assert "are for grids" in read(CLEAN, wrap=True).warnings[0].cause


@pytest.mark.parametrize("mark", ",;\t|")
@pytest.mark.parametrize("comment", ["", "// "])
@pytest.mark.parametrize(("columns", "text"), [("id,name,n,s,e,w", ""), ("id,name,description,n,e,s,w", "Dust.,")])
def test_a_row_may_have_any_number_of_cells_under_skipped_last_columns(columns, text, comment, mark):
    rows = f"0,Yard,{text}1,-1,-1,-1\n1,Barn,{text}2,-1,-1,0,4,4,9,12\n2,Loft,{text}-1,-1,-1,1,rope\n"
    reading = read(f"{comment}{columns},gold,traps...\n{rows}".replace(",", mark))
    assert exits(reading.content) == {"0": {"north": "1"}, "1": {"north": "2", "west": "0"}, "2": {"west": "1"}}
    assert [warning.cause for warning in reading.warnings] == [
        "The column “gold” was skipped.",
        "The column “traps...” was skipped.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "id,name,n,s,description,notes\n0,Yard,-1,-1,Mud, and a hen.,redo\n",
        "id,name,description,n,s,notes\n0,Yard,Mud, and a hen.,-1,-1,redo\n",
        "id,name,notes,n,s\n0,Yard,redo,-1,-1,0\n",
        "id,name,n,s,notes\n0,Yard,-1\n",
    ],
)
def test_a_miscount_that_may_touch_a_column_that_counts_is_an_error(text):
    assert {error.line for error in read(text).errors} == {2}
