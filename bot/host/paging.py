"""Shows long lists a page at a time."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec import Struct

from bot.engine import Action, Button, Row, _, pgettext

T = TypeVar("T")


class Page(Struct, frozen=True):
    number: int
    count: int
    size: int

    @classmethod
    def of(cls, items: int, size: int, wanted: int) -> "Page":
        """Return the page that is wanted of a list of so many items, or the nearest page that there is."""
        count = max(1, -(-items // size))
        return cls(min(max(wanted, 1), count), count, size)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    def __str__(self) -> str:
        return _("Page {page} of {pages}", page=self.number, pages=self.count)

    def cut(self, items: Sequence[T]) -> Sequence[T]:
        return items[self.offset : self.offset + self.size]

    def buttons(self, verb: str, before: str = "") -> tuple[Button, ...]:
        """Return the buttons that turn the page. The words of each are `before`, and then a page number."""
        labels = (
            pgettext("page", "First"),
            pgettext("page", "Previous"),
            pgettext("page", "Next"),
            pgettext("page", "Last"),
        )
        return tuple(
            Button(label, Action(verb, f"{before} {page}".strip()), 1 <= page <= self.count and page != self.number)
            for label, page in zip(labels, (1, self.number - 1, self.number + 1, self.count), strict=True)
        )

    def rows(self, verb: str, before: str = "") -> tuple[Row, ...]:
        """Return the row of buttons that turn the page, or no row if there is only one page."""
        return (self.buttons(verb, before),) if self.count > 1 else ()


def number_in(words: str, default: int) -> int:
    return int(words) if words.isdecimal() else default
