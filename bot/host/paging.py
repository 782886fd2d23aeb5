"""Long lists, a page at a time."""

from msgspec import Struct

from bot.engine.action import Action
from bot.engine.screen import Button


class Page(Struct, frozen=True):
    number: int
    count: int
    size: int

    @classmethod
    def of(cls, items: int, size: int, wanted: int) -> "Page":
        """The page wanted, or the nearest that there is."""
        count = max(1, -(-items // size))
        return cls(min(max(wanted, 1), count), count, size)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    def __str__(self) -> str:
        return f"page {self.number} of {self.count}"

    def buttons(self, verb: str, before: str = "") -> tuple[Button, ...]:
        """Each button's words are `before`, and then a page number."""
        targets = {"First": 1, "Previous": self.number - 1, "Next": self.number + 1, "Last": self.count}
        return tuple(
            Button(
                label, Action(verb, f"{before} {target}".strip()), 1 <= target <= self.count and target != self.number
            )
            for label, target in targets.items()
        )


def number_in(words: str, default: int) -> int:
    return int(words) if words.isdecimal() else default
