"""Defines what goes into a turn and what comes out of it, whatever the machine."""

from enum import IntFlag, StrEnum, auto
from functools import cache

from msgspec import Struct

from bot.interpreters.wasm.subset import Fault

MAX_INSTRUCTIONS = 400_000_000
MAX_MEMORY = 64 << 20
MAX_OUTPUT = 250_000  # characters
MAX_SNAPSHOT = 1 << 20
REQUEST_COST = 2000  # in instructions: about what it costs to leave a core and come back
WIDTH, HEIGHT = 80, 40  # of the screen that a story is told it has

NOT_WANTED = "it was not waiting for input of that kind"


class OutOfFuel(Fault):
    """Signals that a story ran for too long without asking for input."""


class TooMuchText(Fault):
    """Signals that a story printed more in one turn than `MAX_OUTPUT`."""


class Style(IntFlag):
    PLAIN = 0
    BOLD = 1
    ITALIC = 2
    FIXED = 4


class Wants(StrEnum):
    LINE = auto()
    KEY = auto()
    CHOICE = auto()
    EVENT = auto()  # only a link or the timer
    NOTHING = auto()  # the story has ended


class WordKind(IntFlag):
    """Says what a story's dictionary knows of a word. A word that it lacks has no flag."""

    KNOWN = 1
    VERB = 2
    NOUN = 4
    ADJECTIVE = 8
    PREPOSITION = 16

    @classmethod
    @cache  # every word of every turn is looked up, and combining flags is slow
    def of(cls, flags: int) -> "WordKind":
        """Return the kind for the first byte of an entry's data. Inform and Infocom agree on these bits."""
        kinds = {0x40: cls.VERB, 0x80: cls.NOUN, 0x20: cls.ADJECTIVE, 0x08: cls.PREPOSITION}
        is_inform_verb = flags & 0x31 == 1  # Infocom uses this bit only beside others
        return cls(cls.KNOWN + sum(kind for bit, kind in kinds.items() if flags & bit)) | cls.VERB * is_inform_verb


class Trial(Struct, frozen=True):
    """Marks a turn that is played only to be thrown away. It gets little fuel, and other dice unless `reseed` is 0."""

    fuel: int
    reseed: int = 0


class Line(Struct, frozen=True):
    text: str


class Key(Struct, frozen=True):
    name: str  # one character, or one of return, escape, up, down, left, right and delete


class Choice(Struct, frozen=True):
    index: int


class Link(Struct, frozen=True):
    value: int


class Tick(Struct, frozen=True):
    """Stands for the story's timer running out."""


Input = Line | Key | Choice | Link | Tick


class Output(Struct, kw_only=True):
    spans: list[tuple[int, str]] = []  # each a `Style` and its text
    panel: list[str] = []  # the rows of the status line, or of a menu in its place
    selected: list[tuple[int, int]] = []  # the row and column at which each highlighted part of the panel starts
    cursor: tuple[int, int] | None = None  # the row and column at which the panel would show the next key
    moved: tuple[int, int] | None = None  # the objects of the rooms that the player left and entered, if it can be told
    cost: int = 0  # in instructions
    wants: Wants = Wants.NOTHING
    choices: list[str] = []
    links: dict[int, str] = {}
    has_timer: bool = False
    ran_out: bool = False  # an Ink story stopped where its author wrote no end
    outcome: tuple[str, str] | None = None  # an Ink tag such as `WIN: Free at last`, as its two parts
    pictures: list[int] = []
    snapshot: bytes = b""
    length: int = 0

    def write(self, text: str, style: int = Style.PLAIN) -> None:
        self.length += len(text)
        if self.length > MAX_OUTPUT:
            raise TooMuchText
        if self.spans and self.spans[-1][0] == style:
            self.spans[-1] = style, self.spans[-1][1] + text
        elif text:
            self.spans.append((style, text))

    def write_box(self, rows: list[str]) -> None:
        """Add rows that a story showed for a moment over its text, as it does a quotation."""
        if box := "\n".join(rows).strip("\n"):
            self.write("\n")
            self.write(box, Style.FIXED)
            self.write("\n\n")

    @property
    def text(self) -> str:
        return "".join(text for _style, text in self.spans)


class Grid(Struct):
    """Holds a window of fixed characters, with a cursor."""

    rows: list[str] = []
    x: int = 0
    y: int = 0
    highlighted: dict[int, int] = {}  # by row, the column at which highlighted text starts

    def write(self, text: str, is_highlighted: bool = False) -> None:
        for number, line in enumerate(text.split("\n")):
            if number:
                self.x, self.y = 0, self.y + 1
            if line and self.y < len(self.rows) and self.x < WIDTH:
                row = self.rows[self.y].ljust(self.x)
                self.rows[self.y] = (row[: self.x] + line + row[self.x + len(line) :])[:WIDTH].rstrip()
                self._note_highlight(line, is_highlighted)
            self.x += len(line)

    def _note_highlight(self, written: str, is_highlighted: bool) -> None:
        start = self.highlighted.get(self.y)
        if is_highlighted and written.strip():
            column = self.x + len(written) - len(written.lstrip())
            self.highlighted[self.y] = column if start is None else min(start, column)
        elif start is not None and self.x <= start < self.x + len(written):
            del self.highlighted[self.y]

    def selected(self, first_row: int = 0) -> list[tuple[int, int]]:
        """Return where each highlighted part starts, with the rows numbered from `first_row`."""
        return [(first_row + row, column) for row, column in self.highlighted.items() if row < len(self.rows)]

    def resize(self, height: int) -> list[str]:
        """Change the number of rows, and return those that were cut off."""
        rows = self.rows + [""] * min(height, HEIGHT * 2)
        height = min(height, HEIGHT * 2)
        self.rows, cut = rows[:height], self.rows[height:]
        return cut

    def clear(self) -> None:
        self.rows, self.x, self.y, self.highlighted = [""] * len(self.rows), 0, 0, {}
