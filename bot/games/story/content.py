"""Defines a story as the library holds it, and its file format."""

from bot.engine import BinaryFormat, Content, Credits, Picture, Problem, Reading, _
from bot.interpreters.files import FORMATS, is_story, read_story
from bot.interpreters.other_systems import why_unplayable
from bot.interpreters.story import StoryFile, Unplayable

MAX_BYTES = 10 << 20


class Story(Content, frozen=True):
    file: StoryFile

    @property
    def has_parser(self) -> bool:
        return FORMATS[self.format].has_parser

    def summary(self) -> list[str]:
        named = {"Title": self.file.title, "Author": self.file.author}
        return [
            f"Read as a story in {FORMATS[self.format].label}.",
            *(f"{key}: {it}" for key, it in named.items() if it),
        ]

    def credits(self) -> Credits:
        cover = self.file.cover
        return Credits(self.file.title, self.file.author, None if cover is None else self.picture(cover))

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
        file = read_story(data, filename)
    except Unplayable as refusal:
        return Reading("unknown", errors=(Problem(0, refusal.cause, refusal.fix),))
    return Reading(file.kind, Story(file.kind, file))


def _explain(data: bytes, filename: str) -> Problem | None:
    refusal = why_unplayable(data, filename)
    return Problem(0, refusal.cause, refusal.fix) if refusal else None


FORMAT = BinaryFormat(
    names=tuple(FORMATS),
    content_type=Story,
    recognises=lambda data, filename: is_story(data),
    read=_read,
    max_bytes=MAX_BYTES,
    explain=_explain,
)
