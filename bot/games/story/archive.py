"""Reads a story that is in a zip: among readme files, among other stories, or as Inky's export for the web."""

import html
import re
from contextlib import suppress
from posixpath import dirname, relpath

from msgspec.structs import replace

from bot.engine import Problem, _, images, listed, shortened
from bot.engine.archive import Archive, BadFile, open_zip
from bot.interpreters.files import is_story, read_story
from bot.interpreters.other_systems import has_story_extension, why_unplayable
from bot.interpreters.story import Image, StoryFile, Unplayable, image_key, one_line

MAX_STORY = 10 << 20
_HEAD = 4096  # bytes, which are enough to recognise a story
_IMAGE_TAG = re.compile(r'(?:"#","\^|"#":")\s*IMAGE\s*:\s*([^"]+?)\s*"(?:,"/#"|\})')  # in either format of Ink's JSON
_PAGE_TITLE = re.compile(rb"<title>([^<]{1,200})</title>")


class SeveralStories(Exception):
    """Signals that a zip has more than one story, and that none was chosen. Its arguments are their paths."""


def has_story(data: bytes) -> bool:
    """Return whether a zip seems to hold a story. It may still be over a limit."""
    with suppress(BadFile), open_zip(data) as archive:
        if any(map(has_story_extension, archive.files)):
            return True
        archive.require_readable()
        return bool(_stories_in(archive))
    return False


def why_not_playable(data: bytes) -> Unplayable | None:
    """Return the refusal of a zip that holds another system's story or a story's source, if it plainly does."""
    with suppress(BadFile), open_zip(data) as archive:
        archive.require_readable()
        return next(filter(None, (why_unplayable(archive.read(path), path) for path in archive.files)), None)
    return None


def read_zipped_story(data: bytes, chosen: str) -> tuple[StoryFile, list[Problem]]:
    """Return the story in a zip, and any warnings. Where there are several, `chosen` is the path or name of one."""
    with open_zip(data) as archive:
        archive.require_readable()
        path = _choose(_stories_in(archive) or list(filter(has_story_extension, archive.files)), chosen)
        if archive.files[path].file_size > MAX_STORY:
            large = _("“{path}” is larger than the limit of {most} MiB.", path=shortened(path), most=MAX_STORY >> 20)
            raise BadFile(large, _("Look for an edition with fewer pictures or sounds."))
        story = read_story(archive.read(path), path)
        return _with_web_page(story, archive, dirname(path)) if story.kind == "ink" else (story, [])


def missing_pictures(story: StoryFile) -> list[Problem]:
    """Return a warning if an Ink story's IMAGE tags name pictures that it does not have."""
    named = dict.fromkeys(_IMAGE_TAG.findall(story.code.decode())) if story.kind == "ink" else {}
    missing = [f"“{shortened(name)}”" for name in named if image_key(name) not in story.image_numbers]
    if not missing:
        return []
    cause = _("Readers will not see {items}, which its IMAGE tags name.", items=listed(missing[:5]))
    return [
        Problem(0, cause, _("Zip the whole folder that Inky exported for the web, with the pictures, and load that."))
    ]


def _stories_in(archive: Archive) -> list[str]:
    return [path for path in archive.files if is_story(archive.read(path, _HEAD))]


def _choose(paths: list[str], chosen: str) -> str:
    wanted = "/" + chosen.replace("\\", "/").removeprefix("./").casefold()
    exact = [path for path in paths if f"/{path.casefold()}" == wanted]
    found = exact or [path for path in paths if f"/{path.casefold()}".endswith(wanted)] or paths
    if len(found) > 1:
        raise SeveralStories(*found)
    return found[0]


def _with_web_page(story: StoryFile, archive: Archive, folder: str) -> tuple[StoryFile, list[Problem]]:
    """Add to an Ink story the pictures in its zip and, if it has no title, that of its web page.

    A tag can build a picture's name while the story runs, so every picture is kept.
    """
    prepared, warnings = {}, []
    for path in (path for path in archive.files if path.casefold().endswith(images.ENDINGS)):
        try:
            prepared[image_key(relpath(f"/{path}", f"/{folder}"))] = images.prepare(archive.read(path))
        except BadFile as fault:
            warnings.append(Problem(0, f"“{shortened(path)}” {fault.args[0]}", fault.args[1]))
        if images.is_over_limit([*prepared.values()]):
            limits = images.limits_in_words()
            raise BadFile(_("The pictures come to more than {limits}.", limits=limits), _("Use fewer or smaller ones."))
    page = f"{folder}/index.html".removeprefix("/")
    title = _PAGE_TITLE.search(archive.read(page, _HEAD)) if page in archive.files else None
    return replace(
        story,
        title=story.title or (one_line(html.unescape(title[1].decode(errors="replace"))) if title else ""),
        images={number: Image(it.extension, it.data, 0, 0) for number, it in enumerate(prepared.values())},
        image_numbers={key: number for number, key in enumerate(prepared)},
    ), warnings
