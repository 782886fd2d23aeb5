"""Draws the legend under a picture. It explains only the symbols that the picture uses."""

from collections.abc import Collection, Iterator
from enum import Enum

from bot.engine import N_, Direction, Grade, Mark, _
from bot.pictures import symbols
from bot.pictures.canvas import Canvas
from bot.pictures.edges import Stub
from bot.pictures.fonts import width
from bot.pictures.sprites import Page
from bot.pictures.symbols import RoomStyle


class Stroke(Enum):
    ONE_WAY = N_("one way")
    SHOT = N_("a shot")


Symbol = RoomStyle | Mark | Grade | Stroke | Stub | Direction

_AFTER_MARKS: tuple[Symbol, ...] = (*Grade, *Stroke, *Stub, *tuple(Direction)[8:])
_SIZE, _ROW, _ICON, _SPACING, _PADDING = 25, 44, 48, 22, 12


class Legend:
    def __init__(self, used: Collection[Symbol], breadth: float) -> None:
        marks = sorted(
            (symbol for symbol in used if isinstance(symbol, Mark)), key=lambda mark: (mark.order, mark.label)
        )
        self._entries = list(
            _flowed([symbol for symbol in (*RoomStyle, *marks, *_AFTER_MARKS) if symbol in used], breadth)
        )
        self.height = self._entries[-1][1].imag + _ROW / 2 + _PADDING

    def draw(self, page: Page, corner: complex) -> None:
        for symbol, place in self._entries:
            letters = symbols.initials(symbol) if isinstance(symbol, Direction) else ""
            page.stamp(corner + place + _ICON / 2 - 3, symbols.REACH, _icon, symbol, letters, behind=symbols.PANEL)
            write_on_panel(page, corner + place + _ICON, _label(symbol), _SIZE, symbols.PARCHMENT)


def write_on_panel(page: Page, left: complex, text: str, size: float, colour: str) -> None:
    half = width(text, size) / 2
    page.stamp(left + half, complex(half + size, size), Canvas.text, text, size, colour, behind=symbols.PANEL)


def _label(symbol: Symbol) -> str:
    return symbol.label if isinstance(symbol, Grade) else str(symbol) if isinstance(symbol, Mark) else _(symbol.value)


def _flowed(used: list[Symbol], breadth: float) -> Iterator[tuple[Symbol, complex]]:
    x, y = 0.0, _PADDING + _ROW / 2
    for symbol in used:
        length = _ICON + width(_label(symbol), _SIZE)
        if x and x + length > breadth:
            x, y = 0, y + _ROW
        yield symbol, complex(x, y)
        x += length + _SPACING


def _icon(canvas: Canvas, centre: complex, symbol: Symbol, letters: str) -> None:
    match symbol:
        case RoomStyle():
            symbols.room(canvas, centre, 11 + 11j if symbol in (RoomStyle.HERE, RoomStyle.START) else 14 + 14j, symbol)
        case Mark():
            symbols.mark(canvas, centre, symbol)
        case Grade():
            symbols.step(canvas, centre, symbol, "")
        case Direction():
            symbols.bearing(canvas, centre, letters, symbols.TRAIL)
        case Stub():
            shift = {Stub.BEYOND: -12, Stub.WRAPS: -2}.get(symbol, 0)
            symbols.stub(canvas, centre + shift, 1, symbol, "#" if symbol is Stub.NUMBER else "a")
        case Stroke.SHOT:
            symbols.crosshair(canvas, centre, symbols.PARCHMENT)
        case Stroke.ONE_WAY:
            canvas.line((centre - 16, centre + 6), symbols.TRAIL, 4)
            canvas.arrowhead(centre + 17, 1, symbols.TRAIL, 18)
