"""Writes a map of any size in each format."""

import json
from collections.abc import Callable

PROSE = "A low room that smells of wet slate, with a draught from somewhere."
REPEATS = 3


def rooms(count: int, mark: str = "|", text: str = PROSE) -> str:
    rows = ((n, f"Room {n}", text, -1, (n + 1) % count, -1, (n - 1) % count) for n in range(count))
    return "\n".join(mark.join(map(str, row)) for row in rows)


def spreadsheet(count: int) -> str:
    return rooms(count, ",", f'"{PROSE}"')


def _ring(cave: int, count: int) -> str:
    return f"{(cave + 1) % count} {(cave - 1) % count} {(cave + count // 2) % count}"


def caves(count: int) -> str:
    return " ".join(f"[{n}] {PROSE}~ It drips. {_ring(n, count)} EWS" for n in range(count))


def adjacency(count: int) -> str:
    return "\n".join(f"{n} 3 {_ring(n, count)} The Gallery" for n in range(count))


def grid(count: int) -> str:
    return f"{PROSE}\n" * count


def trizbort_xml(count: int) -> str:
    boxes = (f'<room id="{n}" name="Room {n}" x="0" y="0"/>' for n in range(1, count + 1))
    lines = (
        f'<line id="{count + n}"><dock index="0" id="{n}" port="e"/><dock index="1" id="{n + 1}" port="w"/></line>'
        for n in range(1, count)
    )
    return "\n".join(("<trizbort><map>", *boxes, *lines, "</map></trizbort>"))


def trizbort_json(count: int) -> str:
    boxes = [{"id": n, "type": "Room", "name": f"Room {n}"} for n in range(1, count + 1)]
    lines = [
        {"id": count + n, "type": "Connector", "dockStart": n, "dockEnd": n + 1, "startDir": 4, "endDir": 12}
        for n in range(1, count)
    ]
    return json.dumps({"elements": boxes + lines})


WRITERS: tuple[Callable[[int], str], ...] = (rooms, spreadsheet, caves, adjacency, grid, trizbort_xml, trizbort_json)

# Each is an opening, and something to repeat after it until the file is as large as is allowed.
