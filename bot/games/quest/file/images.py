"""Finds the pictures that a quest names, checks them, and makes them small enough to send with a turn."""

import unicodedata
import warnings
from collections.abc import Callable, Mapping
from io import BytesIO

from msgspec.structs import replace
from PIL import Image as Pillow
from PIL import ImageOps

from bot.engine import counted, listed, shortened
from bot.engine.spelling import probably_meant
from bot.games.quest.definition import Image, QuestWorld
from bot.games.quest.file.spec import PictureTable, QuestFile
from bot.games.quest.file.toml_source import KeyPath, TomlSource
from bot.games.quest.file.walk import tables_in

MAX_PIXELS = 25_000_000  # of one picture
MAX_ALL_PIXELS = 400_000_000
MAX_STORED = 10 << 20  # bytes of all pictures, once they are made smaller
MAX_SIDE, MAX_KEPT = 1600, 512 << 10  # pixels and bytes of a picture that is sent as it is

_EXTENSIONS = {"PNG": "png", "JPEG": "jpg", "GIF": "gif", "WEBP": "webp"}

Folder = Mapping[str, Callable[[], bytes]]  # how to read each file, by its path from the quest's own


class BadFile(Exception):
    """Signals that a file cannot be used. Its arguments are a cause and a fix."""


def with_images(source: TomlSource, file: QuestFile, world: QuestWorld, folder: Folder | None) -> QuestWorld:
    named: dict[str, KeyPath] = {}
    for path, table in tables_in(file, ()):
        if isinstance(table, PictureTable):
            named.setdefault(table.file, path)
    if named and folder is None:
        names = listed([*(f"“{shortened(name)}”" for name in list(named)[:5]), *(["others"] if len(named) > 5 else [])])
        missing = f"The picture {names} is" if len(named) == 1 else f"The pictures {names} are"
        fix = "Put the quest and its pictures in one zip file, and load that."
        source.warn(next(iter(named.values())), f"{missing} missing, so players get the “alt” text.", fix)
    return replace(world, quest=replace(world.quest, images=_images(source, named, folder))) if folder else world


def _images(source: TomlSource, named: Mapping[str, KeyPath], folder: Folder) -> dict[str, Image]:
    images, pixels = {}, 0
    for name, path in named.items():
        found = _files_called(name, folder)
        if len(found) != 1:
            source.warn(path, *_not_found(name, found, folder))
            continue
        try:
            images[name], size = _prepared(folder[found[0]]())
        except BadFile as fault:
            source.error(path, f"“{shortened(name)}” {fault.args[0]}", fault.args[1])
            continue
        pixels += size
        if pixels > MAX_ALL_PIXELS or sum(len(image.data) for image in images.values()) > MAX_STORED:
            limits = f"{MAX_ALL_PIXELS // 1_000_000} megapixels or {MAX_STORED >> 20} MiB"
            source.error(path, f"With this one, the pictures come to more than {limits}.", "Use fewer or smaller ones.")
            break
    return images


def _files_called(name: str, folder: Folder) -> list[str]:
    """Return the files that a name could mean: as an author's computer would find it, or else in any folder."""
    wanted = name.replace("\\", "/").removeprefix("./")
    return (
        [path for path in folder if path == wanted]
        or [path for path in folder if _folded(path) == _folded(wanted)]
        or [path for path in folder if _folded(path).rpartition("/")[2] == _folded(wanted).rpartition("/")[2]]
    )


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()


def _not_found(name: str, found: list[str], folder: Folder) -> tuple[str, str]:
    if found:
        cause = f"The zip has {counted(len(found), 'file')} called “{shortened(name)}”, so players get the “alt” text."
        return cause, f"Give its folder too, as in “{shortened(found[0], 80)}”."
    stem = _folded(name).rpartition(".")[0] or _folded(name)
    near = next((path for path in folder if _folded(path).startswith(f"{stem}.") and ".toml" not in path), None)
    near = near or probably_meant(name, folder)
    fix = f"Did you mean “{shortened(near, 80)}”?" if near else "Add it to the zip."
    return f"The picture “{shortened(name)}” is missing from the zip, so players get the “alt” text.", fix


def _prepared(data: bytes) -> tuple[Image, int]:
    """Return a picture ready to send, and how many pixels it had. A camera's notes may give a place, so they go."""
    large = BadFile(f"has more than the limit of {MAX_PIXELS // 1_000_000} megapixels.", "Make it smaller.")
    try:
        with warnings.catch_warnings(action="ignore"), Pillow.open(BytesIO(data), formats=list(_EXTENSIONS)) as opened:
            pixels, is_small = opened.width * opened.height, max(opened.size) <= MAX_SIDE and len(data) <= MAX_KEPT
            if pixels > MAX_PIXELS:
                raise large
            opened.draft("RGB", (MAX_SIDE, MAX_SIDE))
            opened.load()
            if is_small and opened.format in _EXTENSIONS and not opened.getexif() and "xmp" not in opened.info:
                return Image(_EXTENSIONS[opened.format], data), pixels
            picture = ImageOps.exif_transpose(opened).convert("RGBA" if opened.has_transparency_data else "RGB")
    except Pillow.DecompressionBombError:
        raise large from None
    except (OSError, ValueError, SyntaxError):  # the last is Pillow's word for a broken PNG
        raise BadFile(
            "is damaged, or is no PNG, JPEG, GIF or WebP picture.", "Save it again as one of those."
        ) from None
    picture.thumbnail((MAX_SIDE, MAX_SIDE))
    picture.info.clear()
    picture.save(smaller := BytesIO(), "WEBP", quality=85, method=2)
    return Image("webp", smaller.getvalue()), pixels
