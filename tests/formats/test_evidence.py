"""A format is read on evidence for it, and nothing is guessed in silence."""

import pytest

from tests.formats.reading_helpers import exits, read

PLACES = "".join(
    f"A field of {crop}.\n" for crop in ["oats", "rye", "flax", "beans", "peas", "kale", "hops", "hay", "leeks"]
)
TWEE = ":: Cellar\nIt is cold.\n[[Climb|Hall]]\n\n:: Hall\nIt is warm.\n[[Descend->Cellar]]\nOr stay.\nOr not.\nEnd.\n"
OTHERS = {
    "a Twine story": TWEE,
    "Twine": ':: Settings\n{\n  "format": "Harlowe"\n}\n\n' + TWEE,
    "a MUD's area": "".join(
        f"#{n}\nA Lane~\nIt is wet.\n~\n3 0 1\nD1\n~\n~\n0 -1 {n + 1}\nS\n" for n in range(300, 340)
    ),
    "an Ink story": "=== cellar ===\nIt is cold.\n* [Climb] -> hall\n=== hall ===\nIt is warm.\n-> END\n",
    "Inform source": "The Cellar is a room.\nThe Hall is north of the Cellar.\nThe Loft is east of the Hall.\n" * 3,
    "source code": "import os\n\ndef north():\n    return 1\n\ndef south():\n    return 2\n" * 2,
    "YAML": "cellar:\n  text: Cold.\n  exits:\n    up: hall\nhall:\n  text: Warm.\n",
    "a maze": "5 3\nXXXXX\nX..GX\nXXXXX\n",
    "JSON": '{"cellar": {"up": "hall"}}',
    "XML": '<?xml version="1.0"?><world><place/></world>',
    "lines of dashes": "Cellar\nIt is cold.\n---\nUP Hall\n\nHall\nIt is warm.\n---\nDOWN Cellar\nThe end.\n",
    "fields with names": "Name: Cellar\nIt is cold.\nUp: Hall\n" * 3,
    "run on": "It was a dark night, and the lamps of the town had all\ngone out. Nobody knew why.\nNor cared.\n" * 3,
    "formats that Lamplighter reads": '[tool]\nname = "x"\nsize = "large"\n',
    "If it is meant to be adjacency": "".join(f"{n} {n * 700} {n * 900}\n" for n in range(1, 200)),
}


@pytest.mark.parametrize("width", [None, 3])
@pytest.mark.parametrize("named", OTHERS)
def test_a_file_in_no_format_of_ours_gets_one_short_refusal(named, width):
    reading = read(OTHERS[named], width=width)
    (error,) = reading.errors
    assert (reading.format, reading.warnings) == ("unknown", ())
    assert named in error.cause
    assert ("Inky" if "Ink" in named else "rooms, caves, grid") in error.fix


def test_only_the_format_option_forces_a_grid():
    assert len(read(TWEE, format="grid").content.rooms) == 9


@pytest.mark.parametrize(
    "grid",
    [
        PLACES,
        PLACES.lower().replace(".", ""),
        "Forest\nLake\nHill\n\nMarsh\nTown\nRoad\n\nCoast\nCliff\nSea\n",
        "🌲\n🌊\n⛰\n" * 3,
        "".join(
            f"{way}: open country.\n"
            for way in ["Northwest", "North", "Northeast", "West", "Centre", "East", "Southwest", "South", "Southeast"]
        ),
        "".join(f"- {line}\n" for line in PLACES.splitlines()),
        "暗い森。\n静かな湖。\n古い塔。\n" * 3,
    ],
)
def test_real_grids_still_load(grid):
    assert len(read(grid).content.rooms) == 9


@pytest.mark.parametrize(
    "header",
    [
        "# id|name|description|north|south|east|west|",
        "// Columns: ID|Name|Text|N|S|E|W",
        "# Format: <id>|<name>|<description>|north_id|south_id|east_id|west_id| (-1 for none)",
        "id|nombre|descripción|norte|sur|este|oeste",
        "номер|название|описание|север|юг|восток|запад",
    ],
)
@pytest.mark.parametrize("mark", "|;")
def test_a_header_is_obeyed(header, mark):
    reading = read(f"{header}\n0|Pier|Wet.|-1|1|-1|-1\n1|Shed|Dry.|0|-1|-1|-1\n".replace("|", mark))
    assert exits(reading.content) == {"0": {"south": "1"}, "1": {"north": "0"}}
    assert reading.content.title == ""


@pytest.mark.parametrize(
    "header",
    [
        "nr|nimi|kuvaus|pohjoinen|etelä|itä|länsi",
        "# tunnus|nimi|kuvaus|pohjoinen|etelä|itä|länsi",
        "id|name|description|way1|way2|way3|way4",
        "id|name|description|N|E|S|O",
    ],
)
@pytest.mark.parametrize("mark", "|,")
def test_a_header_that_is_not_understood_is_never_dropped(header, mark):
    (error,) = read(f"{header}\n0|Pier|Wet.|-1|1|-1|-1\n1|Shed|Dry.|0|-1|-1|-1\n".replace("|", mark)).errors
    assert (error.line, error.cause.split(":")[0]) == (1, "The header is not understood")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("1|Pier|Wet.|2,0,0,0\n2|Shed|Dry.|0,0,1,0\n", "a field of its own"),
        ("id,name,description,exits\n1,Pier,Wet.,north:2|east:2\n2,Shed,Dry.,south:1\n", "a field of its own"),
        ("pier,a wet pier,shed,none,none,none,net|oar\nshed,a shed,none,none,pier,none,saw|axe\n", "names in place"),
    ],
)
def test_another_layout_of_rooms_gets_one_error_with_the_true_cause(text, said):
    reading = read(text)
    assert [said in error.advice for error in reading.errors] == [True]


RING = {"1": {"2", "5"}, "2": {"1", "3"}, "3": {"2", "4"}, "4": {"3", "5"}, "5": {"1", "4"}}


@pytest.mark.parametrize(
    "text",
    [
        "0 2 0 5\n1 0 3 0\n0 0 2 4\n3 5 0 0\n0 4 0 1\n",
        "5\n-1,2,5\n1,-1,3\n-1,2,4\n3,5,-1\n4,-1,1\n",
        '"−1","2.0","5"\n"1","−1","3"\n"−1","2","4"\n"3","5","−1"\n"4","−1","1"\n',
        "2 -3 5\n1 3 -4\n-1 2 4\n-2 3 5\n1 -3 4\n",
        "1;2;-3;5\n2;1;3;-4\n3;-1;2;4\n4;-2;3;5\n5;1;-3;4\n",
        "1 2 0 5\n2 1 3 0\n3 0 2 4\n4 3 5 0\n5 0 4 1\n",
    ],
)
def test_cave_lists_load_as_wumpus_projects_write_them(text):
    assert {cave: set(ways.values()) for cave, ways in exits(read(text).content).items()} == RING


def test_a_list_with_two_readings_says_so_and_each_option_settles_it():
    text = "2 3\n3 1\n1 2\n"
    assert "set the format option to adjacency" in read(text).warnings[0].advice
    assert [len(ways) for ways in exits(read(text, format="adjacency").content).values()] == [1, 1, 1]
    assert [len(ways) for ways in exits(read(text, format="neighbours").content).values()] == [2, 2, 2]


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        ('exits.este = "a"', "write “east”"),
        ('exits.nroth = "a"', "Did you mean “north”?"),
        ('exits.weast = "a"', "Did you mean “west”?"),
        ('exits.mouth = "a"', "Use north"),
        ('exits.up = "room2"', "Add it under [rooms]"),
        ('[riddles.r]\nin = "a"\nquestion = "?"\nanswer = "x"\nhint = "y"', "Did you mean “nudge”?"),
        ('[riddles.r]\nin = "a"\nquestion = "?"\nanswer = 007', 'Put it in quotes: "007"'),
    ],
)
def test_advice_on_a_quest_is_close_in_sense(lines, advice):
    (error,) = read(f'title = "T"\nstart = "a"\n[rooms.room1]\n[rooms.a]\n{lines}\n').errors
    assert advice in error.fix
