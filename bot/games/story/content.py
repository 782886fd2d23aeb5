"""Defines a story as the library holds it, and its file format."""

from bot.engine import BinaryFormat, Content, Credits, Picture, Problem, Reading, _, listed, shortened
from bot.engine.archive import BadFile, is_zip
from bot.games.story import archive
from bot.interpreters.files import FORMATS, is_story, read_story
from bot.interpreters.other_systems import why_unplayable
from bot.interpreters.story import StoryFile, Unplayable


class Story(Content, frozen=True):
    file: StoryFile

    @property
    def has_parser(self) -> bool:
        return FORMATS[self.format].has_parser

    def summary(self) -> list[str]:
        named = {_("Title"): self.file.title, _("Author"): self.file.author}
        return [
            _("Read as a story in {label}.", label=FORMATS[self.format].label),
            *(f"{key}: {it}" for key, it in named.items() if it),
        ]

    def credits(self) -> Credits:
        file = self.file
        return Credits(file.title, file.author, None if file.cover is None else self.picture(file.cover), file.blurb)

    def picture(self, number: int) -> Picture | None:
        image, title = self.file.images.get(number), self.file.title
        if image is None:
            return None
        stock = _("A picture in the story.")
        if number == self.file.cover:
            stock = _("The cover of {title}.", title=title) if title else _("The story’s cover.")
        return Picture(image.extension, image.data, image.description or stock)


def _read(data: bytes, filename: str) -> Reading:
    try:
        file, warnings = archive.read_zipped_story(data, filename) if is_zip(data) else (read_story(data, filename), [])
    except (Unplayable, BadFile) as refusal:
        return Reading("unknown", errors=(Problem(0, *refusal.args),))
    except archive.SeveralStories as several:
        cause = _(
            "The zip has several stories: {items}.", items=listed(f"“{shortened(it, 80)}”" for it in several.args[:25])
        )
        return Reading("unknown", errors=(Problem(0, cause, _("Choose one with --inside.")),), choices=several.args)
    return Reading(file.kind, Story(file.kind, file), warnings=(*warnings, *archive.missing_pictures(file)))


def _explain(data: bytes, filename: str) -> Problem | None:
    refusal = archive.why_not_playable(data) if is_zip(data) else why_unplayable(data, filename)
    return Problem(0, refusal.cause, refusal.fix) if refusal else None


FORMAT = BinaryFormat(
    names=tuple(FORMATS),
    content_type=Story,
    recognises=lambda data, filename: archive.has_story(data) if is_zip(data) else is_story(data),
    read=_read,
    max_bytes=archive.MAX_STORY,
    explain=_explain,
)
