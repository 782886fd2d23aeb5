"""Defines a story as the library holds it, and its file format."""

from bot.engine import BinaryFormat, Content, Credits, Picture, Problem, Reading, _
from bot.interpreters.story import StoryFile, Unplayable

MAX_BYTES = 10 << 20
_FORMATS = {"zcode": "Z-code", "glulx": "Glulx", "ink": "Ink"}


class Story(Content, frozen=True):
    file: StoryFile

    def summary(self) -> list[str]:
        named = {"Title": self.file.title, "Author": self.file.author}
        return [f"Read as a story in {_FORMATS[self.format]}.", *(f"{key}: {it}" for key, it in named.items() if it)]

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


def _recognises(data: bytes, filename: str) -> bool:
    from bot.interpreters.files import is_story

    return is_story(data, filename)


def _read(data: bytes, filename: str) -> Reading:
    from bot.interpreters.files import read_story

    try:
        file = read_story(data, filename)
    except Unplayable as refusal:
        return Reading("unknown", errors=(Problem(0, refusal.cause, refusal.fix),))
    return Reading(file.kind, Story(file.kind, file))


FORMAT = BinaryFormat(
    names=tuple(_FORMATS), content_type=Story, recognises=_recognises, read=_read, max_bytes=MAX_BYTES
)
