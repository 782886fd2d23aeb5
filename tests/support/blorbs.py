"""Blorb files, built to order."""

import io
import struct
from collections.abc import Sequence

from PIL import Image


def chunk(kind: bytes, data: bytes) -> bytes:
    return kind + len(data).to_bytes(4) + data + bytes(len(data) % 2)


def blorb(resources: Sequence[tuple[bytes, int, bytes]], *others: bytes) -> bytes:
    """Each resource is its usage, its number and its chunk. `others` are chunks that the index does not list."""
    index, at = len(resources).to_bytes(4), 24 + 12 * len(resources)
    for usage, number, whole in resources:
        index += struct.pack(">4sII", usage, number, at)
        at += len(whole)
    return chunk(b"FORM", b"".join([b"IFRS", chunk(b"RIdx", index), *(whole for _, _, whole in resources), *others]))


def program(code: bytes, kind: bytes = b"ZCOD") -> tuple[bytes, int, bytes]:
    return b"Exec", 0, chunk(kind, code)


def picture(number: int, size: tuple[int, int] = (4, 3), kind: str = "PNG") -> tuple[bytes, int, bytes]:
    file = io.BytesIO()
    Image.new("RGB", size, "orange").save(file, kind)
    return b"Pict", number, chunk(kind.encode().ljust(4), file.getvalue())


def cover(number: int) -> bytes:
    return chunk(b"Fspc", number.to_bytes(4))


def descriptions(by_picture: dict[int, str]) -> bytes:
    entries = (struct.pack(">4sII", b"Pict", at, len(text.encode())) + text.encode() for at, text in by_picture.items())
    return chunk(b"RDes", len(by_picture).to_bytes(4) + b"".join(entries))


def metadata(title: str, author: str = "", cover_description: str = "", prolog: str = "") -> bytes:
    """The arguments are XML."""
    return chunk(
        b"IFmd",
        f"""<?xml version="1.0" encoding="UTF-8"?>{prolog}
        <ifindex version="1.0" xmlns="http://babel.ifarchive.org/protocol/iFiction/"><story>
        <bibliographic><title>{title}</title><author>{author}</author></bibliographic>
        <cover><description>{cover_description}</description></cover>
        </story></ifindex>""".encode(),
    )
