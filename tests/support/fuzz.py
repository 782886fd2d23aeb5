"""Damages map files at random, and checks how the readers take them."""

import random
import time

import msgspec

from bot.engine import ReadOptions, World
from tests.support.catalog import CATALOG
from tests.support.map_files import WRITERS

SEEDS = {write.__name__: write(9) for write in WRITERS} | {
    "wrapped_rooms": "Farm\nid|name|text|n|e|s|w\n0|Yard|Mud,\n\nmo\\\nre.|-1|1|-1|-1|\n1|Shed|Dry.|||  |0| # ok\n",
    "headed_sheet": 'sep=;\n;Name;ID;Up;Text\n;Yard;0;1;"Mud;\n""wet"""\n;Loft;1;0;Hay\n',
    "labelled_caves": " [0] Out.~~ In.\n1\n0\n0\nCave 0 Visible exits: S\n\n [1] Room 5\n0\n1\n0\nexits: N E\n",
    "drawn_xml": (
        '<?xml version="1.0"?><trizbort><info><title>T</title></info><map>\n'
        '<room id="1" name="A" isStartRoom="yes"><objects>[c] a|b</objects></room><room id="2" isDark="yes"/>\n'
        '<line flow="oneWay" startText="up">'
        '<dock index="0" id="1" port="nne"/><dock index="1" id="2" port="s"/></line>\n'
        '<line><dock index="0" id="2" port="e"/><point index="1"/></line></map></trizbort>'
    ),
    "quest": (
        'title = "Oil"\nstart = "a"\n[rooms.a]\nname = "A"\ntext = "Here."\n'
        'exits.east = { to = "b", needs = "can" }\n[rooms.b]\nname = "B"\ntext = "There."\nexits.west = "a"\n'
        '[items.can]\nname = "can"\ntext = "Full."\nin = "a"\n[goal]\nreach = "b"\ntext = "Done."\n'
    ),
}
PIECES = (
    *'|,;\t\n\r \\~#"[]{}<>:=-.0179xN²٣é\u2028\x85\x1c\ufeff\0',
    *("\\\n", "\n\n", "-1", "[3]", "[1\n0]", "::", "9" * 30, "9" * 5000, "1e999", "null", "true", "[]", "{}", "```\n"),
    *("id|name|north\n", "name,id,up\n", "sep=", "Visible exits:", "\\ud800", "&#0;", "&a;", "<!DOCTYPE a>", "<room/>"),
)
ENCODINGS = ("utf-8",) * 8 + ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")
SLOWEST = 0.5  # seconds of CPU, for files of a few kilobytes


def mutant(text: str, chance: random.Random) -> tuple[bytes, ReadOptions]:
    for _ in range(chance.choice((1, 1, 2, 3, 8))):
        start = chance.randrange(len(text) + 1)
        end = start + chance.choice((0, 0, 1, 1, 2, 10, 200))
        donor = chance.choice((text, text, *SEEDS.values()))
        borrowed = donor[chance.randrange(len(donor) + 1) :][: chance.randrange(80)]
        piece = chance.choice(PIECES)
        if chance.random() < 0.1 and text[start:end]:
            text = text.replace(text[start:end], piece[:20])[:20_000]
        else:
            text = text[:start] + chance.choice(("", piece, piece, piece * 3, borrowed)) + text[end:]
    data = bytearray(text.encode(chance.choice(ENCODINGS), "replace"))
    if data and chance.random() < 0.05:
        data[chance.randrange(len(data))] = chance.randrange(256)
    if chance.random() < 0.8:
        return bytes(data), ReadOptions()
    return bytes(data), ReadOptions(
        chance.choice((None, -1, 0, 3)), chance.random() < 0.5, chance.choice(CATALOG.format_names)
    )


def fault(data: bytes, options: ReadOptions) -> str | None:
    """What is wrong with how these bytes are read, if anything is."""
    began = time.process_time()
    reading = CATALOG.read(data, "map", options)
    content = reading.content
    if any(error.cause.startswith("A fault in Lamplighter") for error in reading.errors):
        return "the reader crashed"
    if content and msgspec.json.decode(msgspec.json.encode(content), type=type(content)) != content:
        return "the content does not survive being stored"
    if time.process_time() - began > SLOWEST:
        return "too slow"
    if reading.content is None and not reading.errors:
        return "neither a map nor an error"
    if not all(error.cause and (error.fix or reading.format == "quest") for error in reading.errors):
        return "an error has no cause or no fix"
    if any(len(problem.advice) > 1_000 for problem in (*reading.errors, *reading.warnings)):
        return "a message is too long to read"
    return _unsound(content) if isinstance(content, World) else None


def _unsound(world: World) -> str | None:
    rooms = range(len(world.rooms))
    if world.start not in rooms or any(target not in rooms for targets in world.neighbours for target in targets):
        return "the start or an exit leads to no room"
    if len({room.id for room in world.rooms}) < len(rooms) or not all(room.name for room in world.rooms):
        return "a room has no id of its own, or no name"
    return None
