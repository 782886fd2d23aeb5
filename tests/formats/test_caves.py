import pytest

from tests.formats.reading_helpers import contents, each_line, exits, read

CLEAN = """\
[0] The mouth of the cave,~ wide and wet.~~ In you go ... 1 0 0 S
[1] A round room. 2 3 14 NEW
[2] A low room. 1 3 14 SEW
[3] Storeroom 101 1 2 14 NSW
[14] A wet room. 1 2 3 NSE
"""
EXPECTED = {
    "0": ("Cave 0", "The mouth of the cave, wide and wet.\n\nIn you go ...", {"south": "1"}),
    "1": ("Cave 1", "A round room.", {"north": "2", "east": "3", "west": "14"}),
    "2": ("Cave 2", "A low room.", {"south": "1", "east": "3", "west": "14"}),
    "3": ("Cave 3", "Storeroom 101", {"north": "1", "south": "2", "west": "14"}),
    "14": ("Cave 14", "A wet room.", {"north": "1", "south": "2", "east": "3"}),
}


def labelled(line):
    marker, *words, a, b, c, letters = line.split(" ")
    return (
        f" {marker} {' '.join(words)}\r\n{a}\r\n{b}\r\n{c}\r\nCave {marker[1:-1]} Visible exits: {' '.join(letters)}\n"
    )


SAVED = {
    "clean": CLEAN,
    "one line": CLEAN.replace("\n", " "),
    "a word a line": CLEAN.replace(" ", "\n"),
    "labelled": "\r\n".join(map(labelled, CLEAN.splitlines())),
    "lower case": CLEAN.replace("NEW", "new").replace("NSE", "n s e"),
    "words and commas": CLEAN.replace("2 3 14 NEW", "2, 3, 14 north, East, west"),
    "no padding": CLEAN.replace("1 0 0 S", "1 S"),
    "more padding": CLEAN.replace("1 0 0 S", "1 0 0 0 S"),
    "padded with minus one": CLEAN.replace("1 0 0 S", "1 -1 -1 S"),
    "backslashes": CLEAN.replace("14", "1\\\n4").replace("round", "rou\\\nnd"),
    "breaks at line ends": CLEAN.replace("~ ", "~\n"),
    "title and comments": "My Cavern\n# [9] Gone. 1 2 3 NSE\n" + each_line(CLEAN, "{} # checked\n"),
    "out of order": "\n".join(reversed(CLEAN.splitlines())),
    "utf-16 with cr": CLEAN.replace("\n", "\r").encode("utf-16"),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    reading = read(saved)
    assert (reading.format, reading.errors) == ("caves", ())
    assert contents(reading.content) == EXPECTED
    assert reading.content.rooms[reading.content.start].id == "0"


def test_a_line_break_anywhere_changes_no_id_or_tunnel():
    text = CLEAN.replace("Storeroom 101", "A store.")
    for at in range(len(text)):
        for wrap in ("\n", "\\\n"):
            reading = read(text[:at] + wrap + text[at:])
            assert (reading.errors, exits(reading.content)) == ((), exits(read(text).content)), at


def test_a_zero_with_a_letter_leads_to_the_entrance():
    assert exits(read("[0] Out. 1 0 0 S [1] In. 0 0 0 N").content) == {"0": {"south": "1"}, "1": {"north": "0"}}


def test_a_cave_may_have_more_than_three_tunnels():
    world = read(CLEAN.replace("2 3 14 NEW", "2 3 14 0 NEWU")).content
    assert exits(world)["1"] == {"north": "2", "east": "3", "west": "14", "up": "0"}


def test_a_last_word_that_could_be_a_tunnel_is_pointed_out():
    reading = read(CLEAN.replace("Storeroom 101", "Storeroom 2"))
    assert reading.content.rooms[3].text == "Storeroom 2"
    assert (reading.warnings[0].line, "The number 2" in reading.warnings[0].cause) == (4, True)


@pytest.mark.parametrize(
    ("right", "wrong", "line", "cause"),
    [
        ("14 NEW", "14 NEWS", 2, "more directions than tunnels: 4 directions for 3 tunnels"),
        ("1 0 0 S", "1 0 0 SE", 1, "more directions than tunnels"),
        ("14 NEW", "14 NE", 2, "more tunnels than directions"),
        ("14 NEW", "14", 2, "more tunnels than directions"),
        ("2 3 14 NEW", "2 3 14 1 NEW", 2, "more tunnels than directions"),
        ("14 NEW", "14 NEX", 2, "“NEX” among its directions"),
        ("14 NEW", "14 NEN", 2, "two tunnels that lead north"),
        ("2 3 14 NEW", "", 2, "not in tunnels"),
        ("14 NEW", "15 NEW", 2, "west to cave 15, which does not exist"),
        ("[3]", "[2]", 4, "already used on line 3"),
        ("[2]", "(2)", 2, "“2 3 14 NEW”, in the middle of its description"),
        ("[0]", "0]", 1, "belong to no cave"),
    ],
)
def test_a_fault_gets_its_line_and_cause(right, wrong, line, cause):
    reading = read(CLEAN.replace(right, wrong))
    assert (reading.format, reading.content) == ("caves", None)
    assert any(error.line == line and cause in error.cause and error.fix for error in reading.errors)
