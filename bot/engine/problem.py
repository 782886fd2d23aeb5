"""Defines what file readers and games can report about a map file."""

from msgspec import Struct

from bot.engine.i18n import _, labelled, sentences


class Problem(Struct, frozen=True):
    """Describes one fault in a file.

    `cause` and `fix` are whole sentences. `line` counts from 1, and is 0 for the file as a whole.
    """

    line: int
    cause: str
    fix: str = ""
    is_row: bool = False  # `line` is a row of a spreadsheet

    @property
    def advice(self) -> str:
        return sentences(self.cause, self.fix)

    def __str__(self) -> str:
        where = _("Row {row}", row=self.line) if self.is_row else _("Line {line}", line=self.line)
        return labelled(where, self.advice) if self.line else self.advice


class Findings(Struct, frozen=True):
    """Holds the result of checking a map.

    Errors block it, warnings do not, and notes say what was shown to be right.
    """

    errors: tuple[Problem, ...] = ()
    warnings: tuple[Problem, ...] = ()
    notes: tuple[str, ...] = ()
