"""Reads the grid format: one area a line, row by row, as `description` or `Name :: description`."""

from collections.abc import Sequence
from itertools import islice
from math import isqrt

from bot.engine import CARDINALS, Direction, Grid, ReadOptions, _, listed, ngettext, number, shortened
from bot.formats.draft import Draft, DraftRoom
from bot.formats.errors import Unreadable
from bot.formats.limits import MAX_ROOMS
from bot.formats.lines import Line, content_lines, one_line, reflow

SMALLEST_SIDE = 3
_STEPS = dict(zip(CARDINALS, ((0, -1), (1, 0), (0, 1), (-1, 0)), strict=True))


def read_grid(text: str, options: ReadOptions, draft: Draft) -> None:
    areas = list(islice(content_lines(text), MAX_ROOMS + 1))
    draft.check_count(len(areas))
    if not areas:
        return
    width = _width(areas, options.width)
    grid = draft.grid = Grid(width, len(areas) // width, options.wrap)
    draft.start = str(grid.height // 2 * width + width // 2)
    for index, area in enumerate(areas):
        name, named, description = area.text.partition("::")
        if not named or not (name[-1:].isspace() or description[:1].isspace()):  # `std::string` names nothing
            name, description = "", area.text
        name = one_line(name) or "Area " + grid.location(index)
        draft.add(DraftRoom(area.number, str(index), name, reflow(description), _exits(grid, index)))


def _exits(grid: Grid, index: int) -> dict[Direction, str]:
    exits = {}
    for direction, (across, down) in _STEPS.items():
        x, y = index % grid.width + across, index // grid.width + down
        if grid.wraps or (0 <= x < grid.width and 0 <= y < grid.height):
            exits[direction] = str(y % grid.height * grid.width + x % grid.width)
    return exits


def _width(areas: Sequence[Line], chosen: int | None) -> int:
    """Return the width that makes the areas a rectangle, or raise `Unreadable` with the ways to get one."""
    count, last = len(areas), areas[-1].number
    has = _("The grid has {areas}", areas=ngettext("{count} area", "{count} areas", count))
    if count < SMALLEST_SIDE**2:
        fix = _("Write at least 9 areas, one a line. If the file is in another format, name it with the format option.")
        raise Unreadable(last, _("{has}, and the smallest grid is 3×3.", has=has), fix)
    width = isqrt(count) if chosen is None else chosen
    if not SMALLEST_SIDE <= width <= count // SMALLEST_SIDE:
        cause = _("{has}, so a width of {width} would leave it smaller than 3×3.", has=has, width=width)
        raise Unreadable(
            last, cause, _other_widths(count) or _("Choose a width from 3 to {count}.", count=count // SMALLEST_SIDE)
        )
    spare = count - width * width if chosen is None else count % width
    if not spare:
        return width
    if chosen is None:
        cause = _("{has}, which is not a square, and no width was given to make it a rectangle.", has=has)
        fix = _("A square needs {fewer} or {more}.", fewer=number(width**2), more=number((width + 1) ** 2))
    else:
        cause = _(
            "{has}, which is not a rectangle {width} wide: the last row has only {spare}.",
            has=has,
            width=width,
            spare=spare,
        )
        fix = _("Add {missing} or remove {spare}.", missing=width - spare, spare=spare)
    title = _("If “{text}” is a title, start its line with #.", text=shortened(areas[0].text)) if spare == 1 else ""
    raise Unreadable(areas[-spare].number, cause, " ".join(filter(None, (fix, _other_widths(count), title))))


def _other_widths(count: int) -> str:
    widths = [width for width in range(SMALLEST_SIDE, count // SMALLEST_SIDE + 1) if count % width == 0]
    return _("These areas fit with the width option set to {items}.", items=listed(widths, "or")) if widths else ""
