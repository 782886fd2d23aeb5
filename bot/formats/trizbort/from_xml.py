"""Reads the `.trizbort` files of the desktop Trizbort. It uses expat, which knows each element's line."""

import re
from xml.parsers import expat

from bot.engine import N_, _, shortened
from bot.formats.draft import Draft
from bot.formats.errors import Unreadable
from bot.formats.lines import whole_number
from bot.formats.trizbort.drawing import Box, Connector, Drawing, End

_DEEPEST = 20
_OBJECT_BREAK = re.compile(r"(?<!\\)\||\n")
_OBJECT_TAG = re.compile(r"\[[^\[\]]{0,20}\]")
_SAVE_AGAIN = N_("Mend it here, or save the map from Trizbort again.")

Attributes = dict[str, str]


def parse(text: str, draft: Draft) -> Drawing:
    markup = text.lstrip()  # XML allows nothing before its declaration, but editors leave blank lines there
    lines_before = text.count("\n", 0, len(text) - len(markup))
    reader = _Reader(lines_before, draft)
    try:
        reader.parser.Parse(markup, True)
    except expat.ExpatError as error:
        cause = _("The XML is damaged: {error}.", error=expat.ErrorString(error.code))
        raise Unreadable(error.lineno + lines_before, cause, _(_SAVE_AGAIN)) from None
    return reader.drawing


class _Reader:
    """Reads each element by its whole path, since `<settings>` has `room` and `line` elements too."""

    def __init__(self, lines_before: int, draft: Draft) -> None:
        self.lines_before, self.draft = lines_before, draft
        self.drawing = Drawing()
        self.paths = [""]  # of the open elements
        self.text: list[str] = []
        self.connector: tuple[int, Attributes] = (0, {})
        self.vertices: list[tuple[int, str | None, str]] = []  # its index, room and port
        self.parser = expat.ParserCreate()
        self.parser.StartDoctypeDeclHandler = self._doctype
        self.parser.StartElementHandler = self._open
        self.parser.EndElementHandler = self._close
        self.parser.CharacterDataHandler = self.text.append

    @property
    def line(self) -> int:
        return self.parser.CurrentLineNumber + self.lines_before

    def _doctype(self, root: str, system_id: str | None, public_id: str | None, has_declarations: int) -> None:
        """Refuse a DOCTYPE that declares entities or names other files, so that nothing can expand."""
        self._check_root(root)
        if has_declarations or system_id:
            raise Unreadable(
                self.line, _("The XML declares entities or a DTD, which are not allowed."), _("Remove its DOCTYPE.")
            )

    def _check_root(self, root: str) -> None:
        if root != "trizbort":
            what = _("XML that starts with <{root}>", root=shortened(root))
            raise Unreadable(
                self.line, _("The file is {what}, not a Trizbort map.", what=what), _("Use the .trizbort file itself.")
            )

    def _open(self, name: str, attributes: Attributes) -> None:
        path = f"{self.paths[-1]}/{name}"
        self.paths.append(path)
        self.text.clear()
        if path in ("/trizbort/map/line/dock", "/trizbort/map/line/point"):
            room = attributes.get("id", "").strip() if name == "dock" else None
            self.vertices.append((whole_number(attributes.get("index", "")) or 0, room, attributes.get("port", "")))
        elif path == "/trizbort/map/line":
            self.connector, self.vertices = (self.line, attributes), []
        elif path == "/trizbort/map/room":
            self._add_box(attributes)
        elif len(self.paths) == 2:
            self._check_root(name)
        elif len(self.paths) > _DEEPEST or len(path) > 1_000:
            raise Unreadable(self.line, _("The XML is nested too deeply."), _(_SAVE_AGAIN))

    def _close(self, name: str) -> None:
        path = self.paths.pop()
        if path == "/trizbort/map/line" and self.vertices:
            self._add_connector()
        elif path == "/trizbort/map/room/objects":
            entries = _OBJECT_BREAK.split("".join(self.text))
            self.drawing.boxes[-1].objects = [_OBJECT_TAG.sub("", entry).replace("\\|", "|") for entry in entries]
        elif path == "/trizbort/info/title":
            self.drawing.title = "".join(self.text)

    def _add_box(self, room: Attributes) -> None:
        id = room.get("id", "").strip()
        if not id:
            self.draft.error(self.line, _("A room has no id."), _("Give it a number that nothing else in the map has."))
        name, description, subtitle = room.get("name", ""), room.get("description", ""), room.get("subtitle", "")
        self.drawing.boxes.append(Box(self.line, id, name, description, subtitle, _says(room, "isDark", "yes")))
        self.draft.check_count(len(self.drawing.boxes))
        if _says(room, "isStartRoom", "yes"):
            self.drawing.starts.append(id)

    def _add_connector(self) -> None:
        line, attributes = self.connector
        first, *others = sorted(self.vertices, key=lambda vertex: vertex[0])
        start = End(*first[1:], attributes.get("startText", ""))
        end = End(*others[-1][1:], attributes.get("endText", "")) if others else End(None)
        self.drawing.connectors.append(Connector(line, start, end, _says(attributes, "flow", "oneway")))


def _says(attributes: Attributes, key: str, value: str) -> bool:
    return key in attributes and attributes[key].strip().casefold() == value
