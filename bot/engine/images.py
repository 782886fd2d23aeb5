"""Checks an author's picture, and makes it small enough to send with a turn."""

import warnings
from io import BytesIO

from msgspec import Struct
from PIL import Image, ImageOps

from bot.engine.archive import BadFile
from bot.engine.i18n import _

MAX_PIXELS = 25_000_000  # of one picture
MAX_ALL_PIXELS = 400_000_000
MAX_STORED = 10 << 20  # bytes of all of a work's pictures, once they are made smaller
MAX_SIDE, MAX_KEPT = 1600, 512 << 10  # pixels and bytes of a picture that is sent as it is
ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".webp")

_EXTENSIONS = {"PNG": "png", "JPEG": "jpg", "GIF": "gif", "WEBP": "webp"}


class PreparedImage(Struct, frozen=True):
    extension: str
    data: bytes
    pixels: int  # before it was made smaller


def is_over_limit(images: list[PreparedImage]) -> bool:
    """Return whether these pictures are together more than one work may have."""
    return sum(it.pixels for it in images) > MAX_ALL_PIXELS or sum(len(it.data) for it in images) > MAX_STORED


def limits_in_words() -> str:
    """Return the limits that `is_over_limit` applies, for a message."""
    return _("{pixels} megapixels or {size} MiB", pixels=MAX_ALL_PIXELS // 1000000, size=MAX_STORED >> 20)


def prepare(data: bytes) -> PreparedImage:
    """Return a picture ready to send, or raise `BadFile`. A camera's notes may give a place, so they are removed."""
    large = BadFile(
        _("has more than the limit of {most} megapixels.", most=MAX_PIXELS // 1000000), _("Make it smaller.")
    )
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(BytesIO(data), formats=list(_EXTENSIONS)) as opened:
            pixels, is_small = opened.width * opened.height, max(opened.size) <= MAX_SIDE and len(data) <= MAX_KEPT
            if pixels > MAX_PIXELS:
                raise large
            opened.draft("RGB", (MAX_SIDE, MAX_SIDE))
            opened.load()
            if is_small and opened.format in _EXTENSIONS and not opened.getexif() and "xmp" not in opened.info:
                return PreparedImage(_EXTENSIONS[opened.format], data, pixels)
            picture = ImageOps.exif_transpose(opened).convert("RGBA" if opened.has_transparency_data else "RGB")
    except Image.DecompressionBombError:
        raise large from None
    except (OSError, ValueError, SyntaxError):  # the last is Pillow's word for a broken PNG
        damaged = BadFile(
            _("is damaged, or is no PNG, JPEG, GIF or WebP picture."), _("Save it again as one of those.")
        )
        raise damaged from None
    picture.thumbnail((MAX_SIDE, MAX_SIDE))
    picture.info.clear()
    picture.save(smaller := BytesIO(), "WEBP", quality=85, method=2)
    return PreparedImage("webp", smaller.getvalue(), pixels)
