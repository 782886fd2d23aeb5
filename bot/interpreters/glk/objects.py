"""Defines all that Glk keeps from turn to turn: windows, streams and file references, each known by a number."""

from enum import IntEnum
from typing import TypeVar

from msgspec import Struct, field

from bot.interpreters.turns import Grid, Style
from bot.interpreters.wasm.subset import Fault

T = TypeVar("T")

MAX_WINDOWS, MAX_OBJECTS = 100, 1000  # the second is of each other kind

# Window types.
PAIR, BLANK, BUFFER, GRID, GRAPHICS = range(1, 6)
# File modes.
WRITE, READ, APPEND = 1, 2, 5  # 3 is both of the first two

# Normal, emphasized, preformatted, header, subheader, alert, note, block quote, input, and the story's own two.
DEFAULT_STYLES: tuple[int, ...] = (
    Style.PLAIN, Style.ITALIC, Style.FIXED, Style.BOLD, Style.BOLD, Style.BOLD, Style.ITALIC, Style.PLAIN, Style.BOLD,
    Style.PLAIN, Style.PLAIN,
)  # fmt: skip
BLOCK_QUOTE = 7


class Split(Struct, array_like=True):
    """Says how a pair window shares its space (Glk §3.2). `method` gives the side of `sized` and the unit of `size`."""

    sized: int
    other: int
    method: int
    size: int
    key: int  # the window in whose units a fixed size is


class Request(Struct, frozen=True, array_like=True):
    """Describes a window's request for a line or a key."""

    is_line: bool
    width: int  # bytes to a character
    buffer: int = 0
    capacity: int = 0
    prefilled: int = 0
    echoes: bool = True


class Window(Struct, array_like=True):
    id: int
    rock: int
    kind: int
    styles: list[int] = []  # the `Style` of each of Glk's, as hinted when it was opened
    stream: int = 0
    echo: int = 0
    parent: int = 0
    split: Split | None = None
    grid: Grid | None = None
    top: int = 0
    width: int = 0
    height: int = 0
    style: int = 0
    link: int = 0  # that text is now written with
    links: dict[int, str] = {}  # that are on show
    request: Request | None = None
    wants_link: bool = False
    echoes_lines: bool = True
    shown: int = 0  # a checksum of the text that it last showed


class Place(IntEnum):
    """Says where a stream's characters are."""

    WINDOW = 0
    MEMORY = 1
    RESOURCE = 2
    FILE = 3
    TEMPORARY = 4
    NOWHERE = 5


class FileRef(Struct, frozen=True, array_like=True):
    rock: int
    place: Place
    name: str
    is_text: bool


class Stream(Struct, array_like=True):
    rock: int
    place: Place
    mode: int
    at: int = 0  # the window, the address or the resource
    name: str = ""  # of the file
    width: int = 1  # bytes to a character, unless it is UTF-8
    is_utf8: bool = False
    position: int = 0  # in bytes, like the next two
    capacity: int = 0  # in memory
    end: int = 0  # of what is in memory
    read_count: int = 0
    write_count: int = 0


class GlkState(Struct):
    windows: dict[int, Window] = {}
    streams: dict[int, Stream] = {}
    filerefs: dict[int, FileRef] = {}
    temporary_files: dict[str, bytes] = {}
    last_id: int = 0
    root: int = 0
    current: int = 0  # stream
    styles: list[int] = field(default_factory=lambda: [int(style) for style in DEFAULT_STYLES])
    has_timer: bool = False
    awaited_event: int | None = None  # where `glk_select` is to put it
    has_ended: bool = False

    @property
    def is_running(self) -> bool:
        return self.awaited_event is None and not self.has_ended

    def new_id(self) -> int:
        self.last_id += 1
        return self.last_id

    def add(self, objects: dict[int, T], new: T) -> int:
        if len(objects) >= MAX_OBJECTS:
            raise Fault("it kept too many streams or files open")
        objects[self.new_id()] = new
        return self.last_id
