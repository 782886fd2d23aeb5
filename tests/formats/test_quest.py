import re
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engine import Direction, Room, World
from bot.games.quest.file import spec
from bot.games.quest.file.reader import read_quest
from bot.games.quest.file.schema import schema_text
from bot.games.quest.file.starter import starter
from bot.games.quest.game import QuestGame
from tests.support.catalog import BUNDLED_WORLDS, CATALOG, bundled_world, read_map

DOCS = Path(__file__).parents[2] / "docs"
CLEAN = """\
title = "Café"
start = "porch"

[rooms.porch]
name = "Porch"
text = "A mat says “Welcome”, and it's wet."  # the author's own quotes
exits.north = { to = "hall", needs = "key" }

[rooms.hall]
text = \"\"\"
Coats.
[not.a.heading]\"\"\"
exits.s = "porch"

[items.key]
in = "porch"

[goal]
reach = "hall"
"""


def errors(text):
    reading = read_quest(text)
    assert reading.content is None
    return [str(error) for error in reading.errors]


def test_a_quest_is_a_world_that_survives_storage():
    world = read_quest(CLEAN).content
    assert [(room.id, room.name, room.exits) for room in world.rooms] == [
        ("porch", "Porch", {Direction.NORTH: 1}),
        ("hall", "hall", {Direction.SOUTH: 0}),
    ]
    for each in (world, bundled_world("campaign")):
        assert msgspec.json.decode(msgspec.json.encode(each), type=type(each)) == each


def curled(text):
    return re.sub(r'"([^"\n]+)"', r"“\1”", text.replace('"""', "“““", 1).replace('"""', "”””", 1))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(" = ", "\xa0=\xa0").encode(),
        CLEAN.replace("é", "e\u0301").encode(),
        CLEAN.replace('"Porch"', '"Porch”').encode(),
        CLEAN.replace('"Porch"', "‘Porch’").encode(),
        curled(CLEAN).encode(),
    ],
)
def test_a_file_as_people_save_it_is_the_same_quest(saved):
    assert read_map(saved, "quest.toml").content == read_quest(CLEAN).content


def test_curly_quotes_are_named_once():
    (warning,) = read_quest(curled(CLEAN)).warnings
    assert (warning.line, warning.cause) == (1, "Curly quotes around a text were read as straight ones.")


def test_all_errors_come_at_once_with_their_lines_and_near_misses():
    text = CLEAN.replace("name =", "nmae =").replace('"key" }', '"kye" }').replace('s = "porch"', 's = "proch"')
    assert errors(text.replace('reach = "hall"', "reach = true")) == [
        "Line 5: There is no key “nmae”. Did you mean “name”?",
        "Line 7: There is no item or flag “kye”. Did you mean “key”?",
        "Line 13: There is no room “proch”. Did you mean “porch”?",
        "Line 19: “reach” must be text in quotes.",
    ]


def test_several_slips_of_syntax_are_reported_together():
    first, second = errors(CLEAN.replace('"Porch"', "Porch").replace('in = "porch"', 'in = "porch'))
    assert first.startswith('Line 5: This is not valid TOML: invalid value. Write it like this: name = "Porch"')
    assert second.startswith("Line 16:")


TOPIC = '[[characters.cat.topics]]\nsay = "Hi"\nreply = "Mew"\n'


@pytest.mark.parametrize(
    ("added", "line", "said"),
    [
        ('[rooms.attic]\nexits.nroth = "hall"', 2, "Did you mean “north”?"),
        ('[rooms.attic]\nexits.n = "hall"\nexits.North = "hall"', 3, "already has an exit north"),
        ('[rooms.attic]\ndescription = "Dust."', 2, "Did you mean “text”?"),
        ("[rooms.attic]\ndark = true", 2, "the quest has no lamp"),
        ('[rooms.attic]\nexits.up = { to = "hall", spends = true }', 2, "needs none"),
        ('[rooms.attic]\nexits.up = { to = "hall", hidden = true }', 2, "when this hidden exit appears"),
        (f'[rooms.attic]\ntext = "{"x" * 4001}"', 2, "4,001 characters, and the limit is 4,000"),
        ("[rooms.hall]", 1, "already used above"),
        ("hints = false", 1, "Move it above the first [heading]"),
        ('[uses]\nitem = "key"', 1, "double brackets: [[uses]]"),
        ('[[uses]]\nitem = "key"', 1, "has no “text”"),
        ('[[uses]]\nitem = "key"\ntext = ""\nsets = "key"', 4, "cannot be a flag"),
        ('[[uses]]\nitem = "key"\ntext = ""\nneeds = [\n  "key",\n  "moon",\n]', 6, "no item or flag “moon”"),
        ('[monsters.key]\nin = "hall"\nhp = 1', 1, "already an id under [items]"),
        ('[monsters.rat]\nin = "hall"\nhp = 0', 3, "must be from 1 to 200"),
        ('[monsters.rat]\nin = "hall"\nhp = 1\nguards = "up"', 4, "no exit “up”"),
        ('[riddles.sum]\nin = "hall"\nquestion = "?"\nchoices = ["Four"]\nanswer = "Fuor"', 5, "mean “Four”?"),
        (f'[characters.cat]\nin = "hall"\n{TOPIC}{TOPIC}', 6, "The same command could do this"),
        (f'[characters.cat]\nin = "hall"\n{TOPIC}{TOPIC}gives = "fish"', 9, "no item to carry “fish”"),
        ('[endings.soon]\nreach = "porch"', 1, "before it begins"),
        ("x = " + "[" * 5000, 1, "nested deeper"),
        ("x." * 5000 + "x = 1", 1, "nested deeper"),
        ("points = " + "9" * 5000, 1, "far too long"),
        ("name = 0x" + "f" * 5000, 1, "must be text"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_named_at_its_line(added, line, said):
    (error,) = errors(CLEAN + added)
    assert error.startswith(f"Line {CLEAN.count(chr(10)) + line}: ")
    assert said in error


TUTORIAL = CATALOG.bundled["tutorial"].path.read_bytes().decode().splitlines()
VALUES = ['""', "[]", "{}", "0", "1.5", "true", '"lodge"', '"pole"', '["rat", "toll"]', "2020-01-01", "[[1]]", "“"]


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, len(TUTORIAL) - 1), st.sampled_from([None, *VALUES])), max_size=2))
def test_a_damaged_quest_is_read_or_refused_with_a_line(damage):
    lines = list(TUTORIAL)
    for at, value in damage:
        lines[at] = f"{lines[at].partition('=')[0]}= {value}" if value and "=" in lines[at] else ""
    reading = read_quest("\n".join(lines))
    assert (reading.content is None) == bool(reading.errors)
    assert all(1 <= error.line <= len(lines) for error in reading.errors)


def is_winnable(text):
    reading = read_quest(text)
    assert not reading.errors
    return QuestGame().prove(reading.content).notes[0].startswith("Proven: the quest can be won")


def test_the_starter_can_be_won_as_it_is_and_with_its_extras():
    head, _, extras = starter().partition("one block at a time.")
    assert is_winnable(starter())
    assert is_winnable(head + extras.replace("\n# ", "\n"))


@pytest.mark.parametrize("name", BUNDLED_WORLDS)
def test_a_starter_keeps_the_rooms_of_any_map(name):
    world = bundled_world(name)
    assert is_winnable(starter(world))
    assert [(it.text, it.exits) for it in read_quest(starter(world)).content.rooms] == [
        (it.text, it.exits) for it in world.rooms
    ]


@pytest.mark.parametrize("name", ["cavern", "town", "moor", "street"])
def test_a_starter_takes_some_walking_and_strands_nobody(name):
    findings = QuestGame().prove(read_quest(starter(bundled_world(name))).content)
    assert not findings.warnings
    assert int(re.search(r"\d+", findings.notes[0])[0]) >= 3


@pytest.mark.slow
def test_a_starter_survives_awkward_text_and_too_many_rooms():
    name = 'A "b" \\ \x7f {0} “c”'
    rooms = tuple(Room(str(at), name, "", {Direction.EAST: (at + 1) % 1100}) for at in range(1100))
    text = starter(World("rooms", rooms, 500, title=name))
    assert "its 1,000 rooms nearest the start" in text
    assert is_winnable(text)


def test_the_published_schema_is_current():
    assert (DOCS / "quest.schema.json").read_text("utf-8") == schema_text()


def test_the_manual_builds_a_quest_that_can_be_won_at_every_step():
    blocks = re.findall(r"```toml\n(.*?)```", (DOCS / "authors/quests.md").read_text("utf-8"), re.DOTALL)
    assert len(blocks) == 5
    assert all(is_winnable("".join(blocks[:count])) for count in range(1, 6))


def test_the_manual_names_every_key():
    manual = (DOCS / "authors/quest-keys.md").read_text("utf-8")
    tables = [it for it in vars(spec).values() if isinstance(it, type) and issubclass(it, spec.TomlTable)]
    keys = {field.encode_name for table in tables for field in msgspec.structs.fields(table)}
    assert {key for key in keys if not re.search(rf"`\[*{key}\b", manual)} == set()


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ('in = "porch"', 'in = "porch"\ntext = "Yours, {name}."', 17),
        ('needs = "key"', 'needs = "key", locked = "No, {name}."', 7),
        ("[goal]", '[riddles.q]\nin = "porch"\nquestion = "{name}?"\nanswer = "a"\nwrong = "No, {name}."\n[goal]', 22),
    ],
)
def test_the_players_name_is_refused_where_it_could_not_be_filled_in(old, new, line):
    (error,) = errors(CLEAN.replace(old, new))
    assert error.startswith(f"Line {line}: The player's name cannot be put in this")


@pytest.mark.parametrize(
    "value", ["3/8", "03/08", "12 apples", "1,000", "50%", "9:30", "1.2.3", "2024-02-30", "true north"]
)
def test_a_value_that_only_starts_as_a_number_is_to_be_put_in_quotes(value):
    (error,) = read_map(CLEAN.replace('"Porch"', f"{value}  # why not").encode(), "quest.toml").errors
    assert (error.line, error.fix) == (5, f'Put it in quotes: "{value}".')


@pytest.mark.parametrize(
    ("value", "fix"), [("[3/8, 1]", "must be text in quotes"), ("3 dark = true", "one key to a line")]
)
def test_a_list_or_a_second_key_is_not_to_be_quoted_whole(value, fix):
    assert fix in errors(CLEAN.replace('"Porch"', value))[0]
