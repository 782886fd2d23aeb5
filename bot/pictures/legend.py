"""The key under a picture. It explains only the signs that the picture uses."""

from collections.abc import Collection, Iterator
from enum import Enum

from bot.engine.chart import Grade, Mark
from bot.engine.direction import Direction
from bot.pictures import symbols
from bot.pictures.canvas import Canvas
from bot.pictures.edges import Stub
from bot.pictures.fonts import width
from bot.pictures.symbols import RoomStyle


class Stroke(Enum):
    ONE_WAY = "one way"
    SHOT = "a shot"


Symbol = RoomStyle | Mark | Grade | Stroke | Stub | Direction

_ORDER: tuple[Symbol, ...] = (*RoomStyle, *Mark, *Grade, *Stroke, *Stub, *tuple(Direction)[8:])
_SIZE, _ROW, _ICON, _SPACING, _PADDING = 25, 44, 48, 22, 12


class Legend:
    def __init__(self, signs: Collection[Symbol], breadth: float) -> None:
        self._entries = list(_flowed([sign for sign in _ORDER if sign in signs], breadth))
        self.height = self._entries[-1][1].imag + _ROW / 2 + _PADDING

    def draw(self, canvas: Canvas, corner: complex) -> None:
        for sign, place in self._entries:
            _icon(canvas, corner + place + _ICON / 2 - 3, sign)
            canvas.text(corner + place + _ICON + width(sign.value, _SIZE) / 2, sign.value, _SIZE, symbols.PARCHMENT)


def _flowed(signs: list[Symbol], breadth: float) -> Iterator[tuple[Symbol, complex]]:
    x, y = 0.0, _PADDING + _ROW / 2
    for sign in signs:
        length = _ICON + width(sign.value, _SIZE)
        if x and x + length > breadth:
            x, y = 0, y + _ROW
        yield sign, complex(x, y)
        x += length + _SPACING


def _icon(canvas: Canvas, centre: complex, sign: Symbol) -> None:
    match sign:
        case RoomStyle():
            symbols.room(canvas, centre, 11 + 11j if sign in (RoomStyle.HERE, RoomStyle.START) else 14 + 14j, sign)
        case Mark():
            symbols.mark(canvas, centre, sign)
        case Grade():
            symbols.step(canvas, centre, sign, "")
        case Direction():
            symbols.bearing(canvas, centre, sign, symbols.TRAIL)
        case Stub():
            shift = {Stub.BEYOND: -12, Stub.WRAPS: -2}.get(sign, 0)
            symbols.stub(canvas, centre + shift, 1, sign, "#" if sign is Stub.NUMBER else "a")
        case Stroke.SHOT:
            symbols.crosshair(canvas, centre, symbols.PARCHMENT)
        case Stroke.ONE_WAY:
            canvas.line((centre - 16, centre + 6), symbols.TRAIL, 4)
            canvas.arrowhead(centre + 17, 1, symbols.TRAIL, 18)
