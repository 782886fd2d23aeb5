"""Reads the JSON files of Trizbort.io."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Raw, Struct

from bot.engine import N_, _, shortened
from bot.formats.draft import Draft
from bot.formats.errors import Unreadable
from bot.formats.trizbort.drawing import PORTS, Box, Connector, Drawing, End

_END_TYPES = {1: "in", 2: "out", 3: "up", 4: "down"}
_SAVE_AGAIN = N_("Mend it here, or save the map from Trizbort.io again.")


class _File(Struct, rename="camel"):
    elements: list[Raw]  # left as bytes, so that each can be found in the file and given its line
    title: str | None = None
    start_room: int | None = None


class _Object(Struct):
    name: str = ""


class _RoomElement(Struct):
    id: int
    name: str = ""
    description: str = ""
    subtitle: str = ""
    dark: bool = False
    objects: list[dict[str, Any]] = []


class _ConnectorElement(Struct, rename="camel"):
    dock_start: int = 0
    dock_end: int = 0
    one_way: bool = False
    start_dir: int = -1
    end_dir: int = -1
    start_type: int = 0
    end_type: int = 0
    start_label: str = ""
    end_label: str = ""


def parse(text: str, draft: Draft) -> Drawing:
    data = text.encode()
    try:
        file = msgspec.json.decode(data, type=_File, strict=False)
        drawing = Drawing(file.title or "", [str(file.start_room)] if file.start_room else [])
        for line, element in _located(file.elements, data):
            try:
                _add(line, _plain(msgspec.json.decode(element, type=dict[str, Any])), drawing, draft)
            except msgspec.DecodeError as error:
                draft.error(
                    line, _("This element is not as Trizbort.io writes one: {error}.", error=error), _(_SAVE_AGAIN)
                )
            draft.check_count(len(drawing.boxes))
    except msgspec.ValidationError as error:
        cause = _("The file is JSON, but not a Trizbort.io map: {error}.", error=error)
        raise Unreadable(1, cause, _("Save the map from Trizbort.io, or write it in another format.")) from None
    except msgspec.DecodeError as error:
        offset = re.search(r"byte (\d+)", str(error))
        line = data.count(b"\n", 0, int(offset[1]) if offset else len(data.rstrip())) + 1
        raise Unreadable(
            line,
            _("The JSON is damaged: {error}.", error=str(error).removeprefix("JSON is malformed: ")),
            _(_SAVE_AGAIN),
        ) from None
    except RecursionError:
        raise Unreadable(1, _("The JSON is nested too deeply."), _(_SAVE_AGAIN)) from None
    return drawing


def _located(elements: list[Raw], data: bytes) -> Iterator[tuple[int, Raw]]:
    line, counted_to, position = 1, 0, max(0, data.find(b'"elements"'))
    for element in elements:
        start = max(position, data.find(bytes(element), position))
        line += data.count(b"\n", counted_to, start)
        counted_to, position = start, start + len(element)
        yield line, element


def _plain(fields: dict[str, Any]) -> dict[str, Any]:
    """Return the fields without nulls, and without the underscore that some versions put before each key."""
    return {key.removeprefix("_"): value for key, value in fields.items() if value is not None}


def _add(line: int, fields: dict[str, Any], drawing: Drawing, draft: Draft) -> None:
    kind = str(fields.get("type", "")).strip().casefold()
    if kind == "room":
        room = msgspec.convert(fields, _RoomElement, strict=False)
        objects = [msgspec.convert(_plain(thing), _Object).name for thing in room.objects]
        drawing.boxes.append(Box(line, str(room.id), room.name, room.description, room.subtitle, room.dark, objects))
    elif kind == "connector":
        way = msgspec.convert(fields, _ConnectorElement, strict=False)
        start = _end(way.dock_start, way.start_dir, way.start_type, way.start_label)
        end = _end(way.dock_end, way.end_dir, way.end_type, way.end_label)
        drawing.connectors.append(Connector(line, start, end, way.one_way))
    elif kind not in ("note", "block"):
        cause = _("An element has the type “{kind}”, which Trizbort.io does not have.", kind=shortened(kind))
        draft.error(line, cause, _("Make it a Room, a Connector, a Note or a Block."))


def _end(dock: int, port: int, kind: int, label: str) -> End:
    named_port = PORTS[port] if 0 <= port < len(PORTS) else str(port)
    return End(str(dock) if dock > 0 else None, named_port, _END_TYPES.get(kind, label))
