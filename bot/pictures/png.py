"""A palette image as a PNG. Pillow's own writer takes several times as long."""

import struct

from isal import isal_zlib
from PIL import Image

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _INDEXED_COLOUR = 8, 3
_LEVEL = 2  # the next takes ten times as long, to save a hundredth


def encode(image: Image.Image, palette: bytes) -> bytes:
    header = struct.pack(">IIBBBBB", *image.size, _BITS, _INDEXED_COLOUR, 0, 0, 0)
    rows = image.crop((-1, 0, *image.size)).tobytes()  # each starts with a zero, which means that it is not filtered
    chunks = (b"IHDR", header), (b"PLTE", palette), (b"IDAT", isal_zlib.compress(rows, _LEVEL)), (b"IEND", b"")
    return _SIGNATURE + b"".join(_chunk(kind, data) for kind, data in chunks)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", isal_zlib.crc32(kind + data))
