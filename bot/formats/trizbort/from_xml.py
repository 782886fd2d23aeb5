"""The `.trizbort` files of the desktop Trizbort."""

import re
from xml.sax import ContentHandler, SAXParseException
from xml.sax.xmlreader import AttributesImpl, Locator

from defusedxml import DefusedXmlException
from defusedxml.expatreader import DefusedExpatParser

from bot.engine.text import shortened
from bot.formats.draft import Draft
from bot.formats.lines import whole_number
from bot.formats.reading import Unreadable
from bot.formats.trizbort.drawing import Box, Connector, Drawing, End

_DEEPEST = 50
_OBJECT_BREAK = re.compile(r"(?<!\\)\||\n")
_OBJECT_TAG = re.compile(r"\[[^\[\]]{0,20}\]")
_TITLE, _ROOM, _LINE = ["info", "title"], ["map", "room"], ["map", "line"]


def parse(text: str, draft: Draft) -> Drawing:
    markup = text.lstrip()  # XML allows nothing before its declaration, but editors leave blank lines there
    parser = DefusedExpatParser()
    handler = _Handler(parser, text.count("\n", 0, len(text) - len(markup)), draft)
    parser.setContentHandler(handler)
    try:
        parser.feed(markup)
        parser.close()
    except SAXParseException as error:
        line = (error.getLineNumber() or 1) + handler.lines_before
        cause = f"The XML is damaged: {error.getMessage()}."
        raise Unreadable(line, cause, "Mend it here, or save the map from Trizbort again.") from None
    except DefusedXmlException:
        cause = "The XML declares entities or refers to other files, which is not allowed."
        raise Unreadable(handler.line, cause, "Remove its DOCTYPE.") from None
    return handler.drawing


class _Handler(ContentHandler):
    """Goes by each element's whole path, since `<settings>` has `room` and `line` elements too."""

    def __init__(self, locator: Locator, lines_before: int, draft: Draft) -> None:
        super().__init__()
        self.locator, self.lines_before, self.draft = locator, lines_before, draft
        self.drawing = Drawing()
        self.path: list[str] = []
        self.text: list[str] = []
        self.connector: tuple[int, dict[str, str]] = (0, {})
        self.vertices: list[dict[str, str]] = []

    @property
    def line(self) -> int:
        return (self.locator.getLineNumber() or 1) + self.lines_before

    def startElement(self, name: str, attrs: AttributesImpl) -> None:  # noqa: N802
        self.path.append(name.casefold())
        self.text.clear()
        if self.path[0] != "trizbort":
            what = "a web page" if self.path[0] == "html" else f"XML that starts with <{shortened(name)}>"
            raise Unreadable(self.line, f"The file is {what}, not a Trizbort map.", "Use the .trizbort file itself.")
        if len(self.path) > _DEEPEST:
            raise Unreadable(self.line, "The XML is nested too deeply.", "Save the map from Trizbort again.")
        attributes = {key.casefold(): value for key, value in attrs.items()}
        if self.path[1:] == _ROOM:
            self._add_box(attributes)
        elif self.path[1:] == _LINE:
            self.connector, self.vertices = (self.line, attributes), []
        elif self.path[1:-1] == _LINE and self.path[-1] in ("dock", "point"):
            self.vertices.append(attributes | {"kind": self.path[-1]})

    def characters(self, content: str) -> None:
        self.text.append(content)

    def endElement(self, name: str) -> None:  # noqa: N802
        if self.path[1:] == _TITLE:
            self.drawing.title = "".join(self.text)
        elif self.path[1:] == [*_ROOM, "objects"]:
            entries = _OBJECT_BREAK.split("".join(self.text))
            self.drawing.boxes[-1].objects = [_OBJECT_TAG.sub("", entry).replace("\\|", "|") for entry in entries]
        elif self.path[1:] == _LINE and self.vertices:
            self._add_connector()
        self.path.pop()

    def _add_box(self, room: dict[str, str]) -> None:
        id = room.get("id", "").strip()
        if not id:
            self.draft.error(self.line, "A room has no id.", "Give it a number that nothing else in the map has.")
        name, description, subtitle = (room.get(key, "") for key in ("name", "description", "subtitle"))
        self.drawing.boxes.append(Box(self.line, id, name, description, subtitle, _is_yes(room.get("isdark", ""))))
        self.draft.check_count(len(self.drawing.boxes))
        if _is_yes(room.get("isstartroom", "")):
            self.drawing.starts.append(id)

    def _add_connector(self) -> None:
        line, attributes = self.connector
        ordered = sorted(self.vertices, key=lambda vertex: whole_number(vertex.get("index", "")) or 0)
        start = _end(ordered[0], attributes.get("starttext", ""))
        end = _end(ordered[-1], attributes.get("endtext", "")) if len(ordered) > 1 else End(None)
        self.drawing.connectors.append(Connector(line, start, end, attributes.get("flow", "").casefold() == "oneway"))


def _end(vertex: dict[str, str], label: str) -> End:
    return End(vertex.get("id", "").strip(), vertex.get("port", ""), label) if vertex["kind"] == "dock" else End(None)


def _is_yes(value: str) -> bool:
    return value.strip().casefold() in ("yes", "true")
