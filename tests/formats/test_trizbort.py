import json

import pytest

from bot.formats.draft import NO_DESCRIPTION
from tests.formats.reading_helpers import exits, read

ROOMS = """\
<room id="1" name=" Quay" description="Wet stones,&#xD;&#xA;and gulls.&#xA;&#xA;A bell." />
<room id="4" name="Hold" subtitle="below deck" isDark="yes"><objects>[c] crate|  a\\|b||</objects></room>
<room id="7" name="Café" />"""


def xml(*lines, rooms=ROOMS):
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<trizbort><info><title>Harbour</title></info><map>\n'
        + "\n".join((*lines, rooms))
        + '\n</map><settings><fonts><room size="13">Arial</room><line>Arial</line></fonts></settings></trizbort>'
    )


def line(start, end, attributes=""):
    docks = [
        '<dock index="{}" id="{}" port="{}"/>'.format(index, *dock.split()) if dock else f'<point index="{index}"/>'
        for index, dock in enumerate((start, end))
    ]
    return f'<line id="99" {attributes}>{docks[1]}{docks[0]}</line>'


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_rooms_come_from_the_map_alone_and_all_have_some_text(encoding):
    world = read(("\n" + xml()).encode(encoding)).content
    assert (world.format, world.title, world.start) == ("trizbort", "Harbour", 0)
    assert [(room.id, room.name, room.text) for room in world.rooms] == [
        ("1", "Quay", "Wet stones, and gulls.\n\nA bell."),
        ("4", "Hold", "below deck\n\nIt is dark here.\n\nNoted here: crate and a|b."),
        ("7", "Café", NO_DESCRIPTION),
    ]


@pytest.mark.parametrize(
    ("drawn", "there", "back"),
    [
        (line("1 e", "4 n"), "east", "north"),
        (line("1 nne", "4 sw"), "north", "southwest"),
        (line("1 e", "4 w", 'flow="oneWay"'), "east", None),
        (line("1 e", "4 w", 'startText="D" endText=" Up"'), "down", "up"),
        (line("1 e", "4 w", 'startText="in" endText="north gate"'), "in", "west"),
        (line("1 e", ""), None, None),
    ],
)
def test_a_line_makes_an_exit_at_each_end_that_can_be_left(drawn, there, back):
    ways = exits(read(xml(drawn)).content)
    assert (ways["1"], ways["4"]) == ({there: "4"} if there else {}, {back: "1"} if back else {})


def test_of_two_lines_in_one_direction_the_exact_port_wins_with_a_warning():
    reading = read(xml(line("1 ene", "4 w"), line("1 e", "7 w")))
    assert exits(reading.content)["1"] == {"east": "7"}
    assert (reading.warnings[0].line, "same direction, east" in reading.warnings[0].cause) == (3, True)


def test_the_first_marked_room_is_the_start():
    reading = read(xml().replace('name="Hold"', 'isStartRoom="yes"').replace('name="Café"', 'isStartRoom="yes"'))
    assert reading.content.start == 1
    assert "2 rooms are marked as the start" in reading.warnings[0].cause


def drawn_online(prefix="", **connector):
    elements = [
        {"type": "Connector", "dockStart": 1, "dockEnd": 2, "startDir": 5, "endDir": 14} | connector,
        {"type": "Room", "name": "Quay", "description": None, "objects": [{f"{prefix}name": "rope"}]},
        {"type": "Room", "name": "Hold", "description": "Bilge."},
        {"type": "Note", "text": "Redo this."},
    ]
    elements = [
        {"id": id or 9} | {key if key == "objects" else prefix + key: value for key, value in element.items()}
        for id, element in enumerate(elements)
    ]
    return '{"title": "Harbour", "startRoom": 2, "elements": [\n' + ",\n".join(map(json.dumps, elements)) + "]}"


@pytest.mark.parametrize("prefix", ["", "_"])
@pytest.mark.parametrize(
    ("connector", "expected"),
    [
        ({}, {"1": {"east": "2"}, "2": {"northwest": "1"}}),
        ({"oneWay": True}, {"1": {"east": "2"}, "2": {}}),
        ({"startType": 4, "endType": 3}, {"1": {"down": "2"}, "2": {"up": "1"}}),
        ({"startType": 1, "endLabel": "Out"}, {"1": {"in": "2"}, "2": {"out": "1"}}),
        ({"dockEnd": 0}, {"1": {}, "2": {}}),
    ],
)
def test_json_reads_with_or_without_underscores(prefix, connector, expected):
    world = read(drawn_online(prefix, **connector)).content
    assert (world.format, world.title, world.start) == ("trizbort", "Harbour", 1)
    assert [room.text for room in world.rooms] == ["Noted here: rope.", "Bilge."]
    assert exits(world) == expected


@pytest.mark.parametrize(
    ("text", "number", "cause"),
    [
        (xml(line("1 e", "5 w")), 3, "room 5, which does not exist"),
        (xml(line("1 left", "4 w")), 3, "“left”, which is not a port"),
        (xml().replace('id="7"', 'id="1"'), 5, "already used on line 3"),
        (xml().replace('id="7"', ""), 5, "has no id"),
        (xml().replace("Café", "Fish & chips"), 5, "The XML is damaged"),
        (xml(rooms=""), 0, "has no rooms"),
        ('<!DOCTYPE trizbort SYSTEM "map.dtd">\n<trizbort/>', 1, "entities or a DTD"),
        ("<!DOCTYPE html>\n<html></html>", 0, "a web page"),
        ("<trizbort>" + "<a>" * 100, 1, "nested too deeply"),
        (drawn_online(dockEnd=5), 2, "room 5, which does not exist"),
        (drawn_online(startDir="east"), 2, "startDir"),
        (drawn_online().replace('"Note"', '"Rom"'), 5, "the type “rom”"),
        (drawn_online().replace('"Hold",', '"Hold"'), 4, "The JSON is damaged"),
        (drawn_online().replace("Bilge", "\\ud800"), 4, "The JSON is damaged"),
        ('{"rooms": []}', 0, "JSON, but no Trizbort map"),
        ('{"elements": [' + "[" * 100_000, 1, "nested too deeply"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_fault_gets_its_line_and_cause(text, number, cause):
    (error,) = read(text).errors
    assert (error.line, cause in error.cause, bool(error.fix)) == (number, True, True), error
