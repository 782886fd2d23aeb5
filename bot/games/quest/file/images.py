"""Finds the pictures that a quest names, and adds them to it."""

import unicodedata
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from bot.engine import _, listed, ngettext, shortened
from bot.engine.archive import BadFile
from bot.engine.images import PreparedImage, is_over_limit, limits_in_words, prepare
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
        names = listed(
            [*(f"“{shortened(name)}”" for name in list(named)[:5]), *([_("others")] if len(named) > 5 else [])]
        )
        missing = ngettext(
            "The picture {names} is missing, so players get the “alt” text.",
            "The pictures {names} are missing, so players get the “alt” text.",
            len(named), names=names,
        )  # fmt: skip
        fix = _("Put the quest and its pictures in one zip file, and load that.")
        source.warn(next(iter(named.values())), missing, fix)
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
            limits = limits_in_words()
            source.error(
                path,
                _("With this one, the pictures come to more than {limits}.", limits=limits),
                _("Use fewer or smaller ones."),
            )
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
        cause = _(
            "The zip has {files} called “{name}”, so players get the “alt” text.",
            files=ngettext("{count} file", "{count} files", len(found)),
            name=shortened(name),
        )
        return cause, _("Give its folder too, as in “{found}”.", found=shortened(found[0], 80))
    stem = _folded(name).rpartition(".")[0] or _folded(name)
    near = next((path for path in folder if _folded(path).startswith(f"{stem}.") and ".toml" not in path), None)
    near = near or probably_meant(name, folder)
    fix = _("Did you mean “{near}”?", near=shortened(near, 80)) if near else _("Add it to the zip.")
    return _("The picture “{name}” is missing from the zip, so players get the “alt” text.", name=shortened(name)), fix
