"""Draws the steps of a reviewed game as numbered arrows beside the tunnels."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from bot.engine import Grade, Leg
from bot.pictures import symbols
from bot.pictures.canvas import Canvas
from bot.pictures.geometry import curve, unit
from bot.pictures.viewport import Viewport


class Arrow(NamedTuple):
    path: list[complex]
    grade: Grade
    shot: bool
    numbers: str

    @property
    def middle(self) -> complex:
        return self.path[len(self.path) // 2 - 1]


def arrows(route: Iterable[Leg], view: Viewport, stubs: Mapping[tuple[int, int], complex]) -> Iterator[Arrow]:
    """Yield an arrow for each step, bowed to its right so that there and back lie apart. Equal steps share one.

    `stubs` has the heading of each tunnel that is shown by a number. Its arrow is short too, and lies beside it.
    """
    alike: dict[tuple[int, int, Grade, bool], list[int]] = {}
    for leg in route:
        if leg.origin in view.centres and leg.target in view.centres:
            alike.setdefault((leg.origin, leg.target, leg.grade, leg.shot), []).append(leg.number)
    lanes: Counter[tuple[int, int]] = Counter()
    for (origin, target, grade, shot), numbers in alike.items():
        start, end = view.centres[origin], view.centres[target]
        bow = unit(end - start) * 1j * (26 + 40 * lanes[origin, target]) if origin != target else 80j
        if heading := stubs.get((origin, target)):
            start += heading * complex(-10, 38 + 30 * lanes[origin, target])
            end, bow = start + heading * 84, 0
        lanes[origin, target] += 1
        third = (end - start) / 3 or -50
        whole = curve(start, start + third + bow, end - third + bow, end, pieces=40)
        path = [point for point in whole if not {origin, target}.intersection(view.rooms_at(point, 3))]
        label = ",".join(map(str, numbers)) if len(numbers) < 3 else f"{numbers[0]}…{numbers[-1]}"
        yield Arrow(path if len(path) > 3 else whole, grade, shot, label)


def draw_arrow(canvas: Canvas, arrow: Arrow) -> None:
    colour, tip = symbols.GRADE_COLOURS[arrow.grade], arrow.path[-1]
    shaft = [point for point in arrow.path if abs(point - tip) > 9] or arrow.path
    if arrow.shot:
        canvas.dashes(shaft, colour, 4, 6)
        symbols.crosshair(canvas, tip, colour)
    else:
        canvas.line([*shaft[:-1:3], shaft[-1]], colour, 4)
        canvas.arrowhead(tip, tip - shaft[-1], colour, 16)
