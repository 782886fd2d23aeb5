"""Finds the pictures that a quest names, and adds them to it."""

import unicodedata
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from bot.engine import counted, listed, shortened
from bot.engine.archive import BadFile
from bot.engine.images import MAX_ALL_PIXELS, MAX_STORED, PreparedImage, is_over_limit, prepare
from bot.engine.spelling import probably_meant
from bot.games.quest.definition import Image, QuestWorld
from bot.games.quest.file.spec import PictureTable, QuestFile
from bot.games.quest.file.toml_source import KeyPath, TomlSource
from bot.games.quest.file.walk import tables_in

Folder = Mapping[str, Callable[[], bytes]]  # how to read each file, by its path from the quest's own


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
    images: dict[str, PreparedImage] = {}
    for name, path in named.items():
        found = _files_called(name, folder)
        if len(found) != 1:
            source.warn(path, *_not_found(name, found, folder))
            continue
        try:
            images[name] = prepare(folder[found[0]]())
        except BadFile as fault:
            source.error(path, f"“{shortened(name)}” {fault.args[0]}", fault.args[1])
            continue
        if is_over_limit([*images.values()]):
            limits = f"{MAX_ALL_PIXELS // 1_000_000} megapixels or {MAX_STORED >> 20} MiB"
            source.error(path, f"With this one, the pictures come to more than {limits}.", "Use fewer or smaller ones.")
            break
    return {name: Image(image.extension, image.data) for name, image in images.items()}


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
