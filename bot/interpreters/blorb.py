"""Reads Blorb, the archive that holds a story with its pictures, its data and its title.

See these parts of the specification: Overall Structure, the Resource Index Chunk, and Metadata.
"""

import struct
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from bot.interpreters.story import MAX_DESCRIPTION, Image, Resource, StoryFile, damaged, one_line

_MAX_METADATA = 1 << 18  # bytes
_MAX_REPEATED = 1 << 22  # bytes: an index may name one chunk many times
_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}  # the markers of the segments that give a size


class Chunk(NamedTuple):
    kind: bytes
    data: memoryview


class Blorb:
    """Reads one archive, and raises `Unplayable` if it is damaged. Damaged metadata and pictures are only left out."""

    def __init__(self, data: bytes) -> None:
        self._data = memoryview(data)
        self._chunks = dict(self._all_chunks())
        index = self._chunks.get(b"RIdx", b"")
        if len(index) != 4 + 12 * int.from_bytes(index[:4]):
            raise damaged("a Blorb")
        entries = struct.iter_unpack(">4sII", index[4:])
        self._resources = {(usage, number): self._chunk_at(start) for usage, number, start in entries}
        if sum(len(chunk.data) for chunk in self._resources.values()) > len(data) + _MAX_REPEATED:
            raise damaged("a Blorb")
        self.program = self._resources.get((b"Exec", 0))

    def story(self, kind: str, code: bytes) -> StoryFile:
        record = _parse_xml(self._chunks.get(b"IFmd", b""))

        def recorded(path: str) -> str:
            found = record.find(f"story/{path}")
            return "" if found is None else " ".join(found.itertext()).strip()

        descriptions = dict(self._descriptions())
        cover = int.from_bytes(self._chunks[b"Fspc"][:4]) if b"Fspc" in self._chunks else None
        if cover is not None:
            descriptions.setdefault(cover, recorded("cover/description"))
        images = dict(self._images(descriptions))
        return StoryFile(
            kind=kind,
            code=code,
            title=one_line(recorded("bibliographic/title") or self._text(b"SNam", "utf-16-be")),
            author=one_line(recorded("bibliographic/author") or self._text(b"AUTH", "latin-1")),
            blurb=one_line(recorded("bibliographic/description"), MAX_DESCRIPTION),
            cover=cover if cover in images else None,
            images=images,
            resources={
                number: Resource(bytes(chunk.data), is_text=chunk.kind == b"TEXT")
                for number, chunk in self._used_as(b"Data")
            },
        )

    def _all_chunks(self) -> Iterator[Chunk]:
        at, end = 12, 8 + int.from_bytes(self._data[4:8])
        while at + 8 <= end:
            yield self._chunk_at(at)
            length = int.from_bytes(self._data[at + 4 : at + 8])
            at += 8 + length + length % 2

    def _chunk_at(self, at: int) -> Chunk:
        """Return the chunk at an offset. A nested FORM is a file of its own, so it keeps its header."""
        kind, end = bytes(self._data[at : at + 4]), at + 8 + int.from_bytes(self._data[at + 4 : at + 8])
        if end > len(self._data) or not any(kind):
            raise damaged("a Blorb")
        return Chunk(kind, self._data[at if kind == b"FORM" else at + 8 : end])

    def _used_as(self, usage: bytes) -> Iterator[tuple[int, Chunk]]:
        return ((number, chunk) for (its_usage, number), chunk in self._resources.items() if its_usage == usage)

    def _text(self, kind: bytes, encoding: str) -> str:
        return str(self._chunks.get(kind, b""), encoding, "replace")

    def _descriptions(self) -> Iterator[tuple[int, str]]:
        rest = self._chunks.get(b"RDes", b"")[4:]
        while len(rest) >= 12:
            usage, number, length = struct.unpack_from(">4sII", rest)
            if usage == b"Pict":
                yield number, str(rest[12 : 12 + length], "utf-8", "replace")
            rest = rest[12 + length :]

    def _images(self, descriptions: dict[int, str]) -> Iterator[tuple[int, Image]]:
        formats = {b"PNG ": ("png", _png_size), b"JPEG": ("jpg", _jpeg_size)}
        for number, chunk in self._used_as(b"Pict"):
            if chunk.kind in formats:
                (extension, measure), data = formats[chunk.kind], bytes(chunk.data)
                width, height = measure(data)
                description = one_line(descriptions.get(number, ""), MAX_DESCRIPTION)
                if width and height:
                    yield number, Image(extension, data, width, height, description)


def is_blorb(data: bytes) -> bool:
    return data.startswith(b"FORM") and data[8:12] == b"IFRS"


def _parse_xml(data: bytes | memoryview) -> Element:
    """Parse metadata. Return an empty record if it is damaged, or has a document type that could define entities."""

    def refuse(*_: object) -> None:
        raise expat.ExpatError("a document type")

    builder, parser = TreeBuilder(), expat.ParserCreate("utf-8")
    parser.StartDoctypeDeclHandler = refuse
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(bytes(data[:_MAX_METADATA]), True)
    except expat.ExpatError:
        return Element("ifindex")
    return builder.close()


def _png_size(data: bytes) -> tuple[int, int]:
    if not data.startswith(b"\x89PNG\r\n\x1a\n") or data[12:16] != b"IHDR":
        return 0, 0
    return int.from_bytes(data[16:20]), int.from_bytes(data[20:24])


def _jpeg_size(data: bytes) -> tuple[int, int]:
    at = 2
    while data.startswith(b"\xff\xd8") and at + 9 <= len(data) and data[at] == 0xFF:
        marker = data[at + 1]
        if marker in _JPEG_FRAMES:
            return int.from_bytes(data[at + 7 : at + 9]), int.from_bytes(data[at + 5 : at + 7])
        at += 1 if marker == 0xFF else 2 + int.from_bytes(data[at + 2 : at + 4])  # 0xFF may be padding
    return 0, 0
