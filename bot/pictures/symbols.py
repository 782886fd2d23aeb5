"""Draws the small symbols. Each differs from the others in shape or letter, and not in colour alone."""

from cmath import rect
from enum import Enum
from itertools import pairwise
from math import tau

from bot.engine import N_, Direction, Grade, Mark, _
from bot.pictures.canvas import Canvas, blends
from bot.pictures.edges import Stub
from bot.pictures.fonts import clipped, drawable, width
from bot.pictures.geometry import unit

NIGHT, PANEL, SLATE, DUSK, MIST = "#171c2b", "#10141f", "#2a3350", "#63709a", "#9aa7c9"
TRAIL, PARCHMENT, LAMP, INK = "#d6c49c", "#eadfc4", "#ffbe3d", "#1c1710"
RED, BLUE, VIOLET, GREEN, ORANGE = "#ff7d6e", "#6fc7ff", "#d0a2ff", "#6fdc9a", "#ffa04d"
_GLOW = {168: "#1e212c", 132: "#2a292d", 98: "#3b352d", 66: "#54462f"}  # by radius
PALETTE = (
    blends(((NIGHT, colour) for colour in (DUSK, MIST, TRAIL, PARCHMENT, LAMP, RED, BLUE, VIOLET, GREEN, ORANGE)), 5)
    + blends(((INK, PARCHMENT), (INK, LAMP), (SLATE, PARCHMENT), (PANEL, PARCHMENT), (SLATE, MIST)), 5)
    + blends(pairwise((NIGHT, *_GLOW.values(), TRAIL)), 4)
)

REACH = 64 + 32j  # no small symbol goes farther from its centre
GLOW_REACH = max(_GLOW) * (1 + 1j)

GRADE_COLOURS = {Grade.SAFE: GREEN, Grade.GAMBLE: ORANGE, Grade.NEEDLESS: RED}
_MARK_COLOURS = {"red": RED, "blue": BLUE, "violet": VIOLET, "green": GREEN, "orange": ORANGE}


class RoomStyle(Enum):
    HERE = N_("you are here")
    START = N_("start")
    VISITED = N_("visited")
    UNVISITED = N_("not visited")


def glow(canvas: Canvas, centre: complex) -> None:
    for radius, colour in _GLOW.items():
        canvas.disc(centre, radius, colour)


def room(
    canvas: Canvas, centre: complex, half: complex, style: RoomStyle, lines: tuple[str, ...] = (), size: float = 0
) -> None:
    radius = half.real if half.real == half.imag else half.imag / 3

    def layer(grown: float, colour: str) -> None:
        canvas.rounded_box(centre, half + complex(grown, grown), radius + grown, colour)

    if style is RoomStyle.UNVISITED:
        layer(0, MIST)
        layer(-2, SLATE)
    elif style is RoomStyle.VISITED:
        layer(0, PARCHMENT)
    else:
        layer(5, LAMP)
        layer(2, NIGHT)
        layer(-1, LAMP)
    ink = PARCHMENT if style is RoomStyle.UNVISITED else INK
    for row, line in enumerate(lines):
        canvas.text(centre + (row - (len(lines) - 1) / 2) * size * 1.04j, line, size, ink)


def passage(canvas: Canvas, centre: complex, offsets: tuple[complex, ...], colour: str) -> None:
    path = [centre + offset for offset in offsets]
    if len(path) > 2:  # a dark edge, so that a crossing does not look like a junction
        canvas.line(path, NIGHT, 10)
    first, last = path[0] + unit(path[0] - path[1]) * 2, path[-1] + unit(path[-1] - path[-2]) * 2  # under the rooms
    canvas.line([first, *path[1:-1], last], colour, 4)


def mark(canvas: Canvas, centre: complex, noted: Mark) -> None:
    colour = _MARK_COLOURS[noted.colour]
    letter_at, letter_size, ink = centre, 27, INK
    match noted.shape:
        case "disc":
            canvas.disc(centre, 18, NIGHT)
            canvas.disc(centre, 16, colour)
        case "square":
            canvas.rounded_box(centre, 19 + 19j, 6, NIGHT)
            canvas.rounded_box(centre, 17 + 17j, 4, colour)
        case "outline":
            canvas.rounded_box(centre, 20 + 15j, 6, colour)
            canvas.rounded_box(centre, 18 + 13j, 4, NIGHT)
            letter_size, ink = 21, colour
        case "star":
            for size, fill in ((25, NIGHT), (20, colour)):
                canvas.polygon([centre + rect(size / (1 + n % 2), tau * n / 10) * -1j for n in range(10)], fill)
        case "triangle":
            for size, fill in ((25, NIGHT), (21, colour)):
                canvas.polygon([centre + 3j + rect(size, tau * n / 3) * -1j for n in range(3)], fill)
            letter_at, letter_size = centre + 1j, 22
    for stroke in noted.strokes:
        canvas.line([centre + point for point in stroke], ink, noted.stroke_width)
    if noted.letter:
        canvas.text(letter_at, noted.letter, letter_size, ink)


def step(canvas: Canvas, centre: complex, grade: Grade, numbers: str) -> None:
    """Draw a step of a route: round if it was safe, a diamond for a gamble, and square for a needless risk."""
    reach = max(14, width(numbers, 20) / 2 + 4)
    for grown, colour in ((2, NIGHT), (0, GRADE_COLOURS[grade])):
        half = complex(reach + grown, 14 + grown)
        if grade is Grade.GAMBLE:
            shoulder = complex(reach - 14, half.imag + 5)  # a long number stretches the diamond's middle
            corners = (-shoulder.conjugate(), shoulder, half.real + 6)
            canvas.polygon([centre + sign * corner for sign in (1, -1) for corner in corners], colour)
        else:
            canvas.rounded_box(centre, half, half.imag if grade is Grade.SAFE else 0, colour)
    canvas.text(centre, numbers, 20, INK)


def crosshair(canvas: Canvas, centre: complex, colour: str) -> None:
    canvas.disc(centre, 11, colour)
    canvas.disc(centre, 8, NIGHT)
    for arm in (15, 15j):
        canvas.line((centre - arm, centre + arm), colour, 3)


def initials(direction: Direction) -> str:
    # Translators: in pictures, for the eight compass points, and then for up, down, in and out.
    return dict(zip(Direction, _("N NE E SE S SW W NW U D I O").split(), strict=False)).get(direction, "")


def bearing(canvas: Canvas, centre: complex, letters: str, colour: str) -> None:
    """Draw the initials of an exit whose direction cannot be told from its line."""
    _pill(canvas, centre, letters, colour, NIGHT, PARCHMENT)


def stub(canvas: Canvas, centre: complex, heading: complex, why: Stub, tag: str, prefix: str = "") -> None:
    if why is Stub.WRAPS:
        for along in (2, 11):
            tip = centre + heading * along
            canvas.line([tip - heading * (8 + 9j), tip, tip - heading * (8 - 9j)], TRAIL, 3.5)
    elif why is Stub.FAR:
        canvas.disc(centre, 5, MIST)
    elif why is Stub.BEYOND:
        for along in (5, 12, 19):
            canvas.disc(centre + heading * along, 2.4, MIST)
    elif why is Stub.UNEXPLORED:
        _pill(canvas, centre, f"{prefix}?", MIST, SLATE, PARCHMENT)
    elif why is Stub.ARRIVAL:
        _pill(canvas, centre, f"›{tag}", MIST, SLATE, PARCHMENT)
    else:
        text = f"{prefix} {clipped(drawable(tag), 20, 62)}".strip()
        overhang = min(8, max(0, width(text, 20) / 2 - 8))  # a long tag would cover its own room's number
        _pill(canvas, centre + heading.real * overhang, text, MIST, MIST, INK)


def _pill(canvas: Canvas, centre: complex, text: str, edge: str, fill: str, ink: str) -> None:
    half = complex(13 if len(text) < 2 else width(text, 20) / 2 + 5, 13)
    canvas.rounded_box(centre, half, 13, edge)
    canvas.rounded_box(centre, half - (1.5 + 1.5j), 11.5, fill)
    canvas.text(centre, text, 20, ink)
