"""Reads a plain adjacency list. A line has a cave's number, perhaps a count, its neighbours, and perhaps a name."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.engine import CARDINALS, N_, Direction, Problem, ReadOptions, _, ngettext, sentences, shortened
from bot.formats import NEIGHBOURS
from bot.formats.draft import Draft, DraftRoom
from bot.formats.limits import MAX_DIGITS
from bot.formats.lines import Line, content_lines, one_line, reflow

_GAP = r"""(?:[\s,;:=|→()\[\]{}">]++|-++(?!\d)){0,9}"""
_NUMBER = rf"-?\d{{1,{MAX_DIGITS}}}+(?:\.0|\.(?=\s))?(?![\w.'’]|-[^>])"
_NUMBERS = re.compile(rf"{_GAP}(?:(?:cave|room)\s*+)?(?=-?\d)(?:{_NUMBER}{_GAP}){{1,20}}", re.IGNORECASE)
_MINUS_SIGNS = str.maketrans("−－", "--")
_INTEGER = re.compile(r"(?<!\.)-?\d+")
_COMMENT = re.compile(r"(?<!\S)#(?!\d).*")
_COLUMN_HEADINGS = re.compile(r"neighbou?r|^sep=|[,;\t]\w|^\W*+$", re.IGNORECASE)
_LEGEND_ENTRY = re.compile(
    r"\W*+\d++(?:\s*+=|\W*+(?:(?:means|is) )?(?:up|down|left|right|north|east|south|west|(?:a )?wall|no \w++)\W*+$)",
    re.IGNORECASE,
)
_MAX_LEGEND = 20  # lines; more text than this suggests another kind of file
_PREFERRED = (*CARDINALS, *(direction for direction in Direction if direction not in CARDINALS))
_MOST_IRREGULAR = 0.5  # of its tunnels, for a reading by place to be believed
_EXAMPLE = N_("Write the cave's number, then its neighbours' numbers, then any name, as in “1 2 5 8 The Well”.")


class _CaveLine(NamedTuple):
    line: int
    cave: int
    numbers: list[int]  # the neighbours, perhaps after a count of them
    name: str
    below: list[Line]  # lines of words that follow it


def read_adjacency(text: str, options: ReadOptions, draft: Draft) -> None:
    lines = list(content_lines(text))
    end = _legend_start(lines)
    rows, has_counts, doubt = _numbered(_rows(lines[:end], draft), options.format)
    _warn_of_reading(doubt, lines[end:], draft)
    for row in rows:
        neighbours = row.numbers[has_counts:]
        if has_counts and not _count_fits(row):
            cause = _(
                "Cave {cave} lists {neighbours}, which is not the count before them.",
                cave=row.cave,
                neighbours=ngettext("{count} neighbour", "{count} neighbours", len(neighbours)),
            )
            draft.error(row.line, cause, _("Correct the count or the list: the other lines give a count first."))
        if len(neighbours) > len(_PREFERRED):
            cause = _(
                "Cave {cave} has more neighbours than the {count} directions.", cave=row.cave, count=len(_PREFERRED)
            )
            draft.error(row.line, cause, _("Remove some of its tunnels."))
        if len(set(neighbours)) < len(neighbours):
            draft.warn(row.line, _("Cave {cave} lists a neighbour twice, and gets one tunnel to it.", cave=row.cave))
    tunnels = {row.cave: list(dict.fromkeys(row.numbers[has_counts:]))[: len(_PREFERRED)] for row in rows}
    exits = _assign_directions(tunnels)
    for row in rows:
        name, _mark, description = row.name.partition(" :: ")
        description = reflow(" ".join((description, *(line.text for line in row.below))))
        draft.add(DraftRoom(row.line, str(row.cave), name, description, exits[row.cave]))


def _legend_start(lines: Sequence[Line]) -> int:
    """Return the index at which a legend or a note follows the last cave, or the number of lines if none does."""
    end = len(lines)
    while end and len(lines) - end <= _MAX_LEGEND and not _may_list_neighbours(lines[end - 1].text):
        end -= 1
    if not end or end == len(lines) or len(lines) - end > _MAX_LEGEND:
        return len(lines)
    starts = [_parse_record(line.text)[0][:1] for line in lines]
    entries = [
        at
        for at in range(end, len(lines))
        if _LEGEND_ENTRY.match(lines[at].text) or (starts[at] and starts[at] in starts[:end])
    ]
    caves = [at for at, start in enumerate(starts) if start and at not in entries]  # some may have no neighbours
    end = max([end, *(at + 1 for at in caves)])
    if len(caves) < 2 or caves[-1] - caves[-2] > 1:  # the cave before has a description, so the last one has too
        return next((at for at in entries if at >= end), len(lines))
    return end


def _may_list_neighbours(text: str) -> bool:
    """Return whether a line starts with two numbers, or has more numbers than words as a mistyped cave does."""
    return len(_parse_record(text)[0]) > 1 or len(_INTEGER.findall(text)) > len(re.findall(r"[^\W\d]+", text))


def _warn_of_reading(doubt: Problem | None, legend: Sequence[Line], draft: Draft) -> None:
    """Give one warning for all that was assumed about the file's layout: how it numbers caves, and where they end."""
    assumed = [doubt] if doubt else []
    if legend:
        cause = _(
            "The text from “{text}” on follows the last cave, and was skipped.", text=shortened(legend[0].text.strip())
        )
        assumed.append(Problem(legend[0].number, cause, _("Start each line of it with # to make it a comment.")))
    if assumed:
        draft.warn(assumed[0].line, sentences(*(it.cause for it in assumed)), sentences(*(it.fix for it in assumed)))


def _numbered(rows: list[_CaveLine], format: str | None) -> tuple[list[_CaveLine], bool, Problem | None]:
    """Return the rows without their walls, whether each starts with a count, and any doubt about this reading.

    A line starts with its cave's number, or else its place in the file is that number. The reading with more two-way
    tunnels is taken.
    """
    by_place = min((_by_place(rows, first) for first in (1, 0)), key=_irregular_share)
    by_label = _without_walls(rows)
    has_counts = _has_counts(by_label)
    uncounted = [row._replace(numbers=row.numbers[has_counts:]) for row in by_label]
    place_faults, label_faults = _irregular_share(by_place), _irregular_share(uncounted)
    if format == NEIGHBOURS:
        return by_place, False, None
    in_order = sum(one.cave == other.cave for one, other in zip(rows, by_place, strict=True)) * 2 > len(rows)
    if in_order or place_faults > _MOST_IRREGULAR or not _is_cavern(by_place) or (format and _is_cavern(uncounted)):
        return by_label, has_counts, None
    if place_faults < label_faults:
        cause = _(
            "Each line was read as neighbours only, and its place as its cave's number, from {cave}.",
            cave=by_place[0].cave,
        )
        other = _("If each line starts with its cave's own number, set the format option to adjacency.")
        return by_place, False, Problem(rows[0].line, cause, other if _is_cavern(uncounted) else "")
    if label_faults * 2 >= place_faults:
        fix = _("If each line lists only neighbours, set the format option to {neighbours}.", neighbours=NEIGHBOURS)
        cause = _("The file has two readings. Each line's first number was taken as its cave's.")
        return by_label, has_counts, Problem(rows[0].line, cause, fix)
    return by_label, has_counts, None


def _by_place(rows: list[_CaveLine], first: int) -> list[_CaveLine]:
    return _without_walls(
        [row._replace(cave=at, numbers=[row.cave, *row.numbers]) for at, row in enumerate(rows, first)]
    )


def _without_walls(rows: list[_CaveLine]) -> list[_CaveLine]:
    """Return the rows without walls. A wall is a negative number, or 0 where there is no cave 0."""
    least = 0 if any(row.cave == 0 for row in rows) else 1
    return [row._replace(numbers=[number for number in row.numbers if number >= least]) for row in rows]


def _is_cavern(rows: list[_CaveLine]) -> bool:
    caves = {row.cave for row in rows}
    return len(caves) == len(rows) > 0 and min(caves) >= 0 and all(caves.issuperset(row.numbers) for row in rows)


def _irregular_share(rows: list[_CaveLine]) -> float:
    """Return the share of all tunnels that are irregular. Those of a cave that is listed twice count too."""
    tunnels = {row.cave: row.numbers for row in rows}
    sound, listed = sum(map(len, tunnels.values())) - _irregular_tunnels(tunnels), sum(len(it.numbers) for it in rows)
    return 1 - sound / listed if listed else 1.0


def _rows(lines: Iterable[Line], draft: Draft) -> list[_CaveLine]:
    rows: list[_CaveLine] = []
    for line in lines:
        numbers, name = _parse_record(line.text)
        if numbers:
            if name and _is_mistyped(name):
                draft.error(
                    line.number, _("“{name}” is neither cave numbers nor a name.", name=shortened(name)), _(_EXAMPLE)
                )
            rows.append(_CaveLine(line.number, numbers[0], numbers[1:], name, []))
            draft.check_count(len(rows) - 1)  # the first may yet be a heading
        elif rows and any(map(str.isalnum, line.text)):
            rows[-1].below.append(line)
        elif not rows and not _COLUMN_HEADINGS.search(line.text):
            draft.skip(Line(line.number, line.text.rstrip(",;\t ")))
    if len(rows) > 1 and _is_heading(rows[0], rows[1:]):
        del rows[0]
    if not all(row.below for row in rows):  # only if every cave has some is such a line a description
        for number, text in (line for row in rows for line in row.below):
            draft.error(number, _("“{text}” does not start with a cave's number.", text=shortened(text)), _(_EXAMPLE))
    return rows


def _parse_record(text: str) -> tuple[list[int], str]:
    found = _NUMBERS.match(text.translate(_MINUS_SIGNS))
    if not found:
        return [], text
    rest = text[found.end() :]
    name = one_line(_COMMENT.sub("", rest) if "#" in rest else rest).rstrip(",; ")
    numbers = [int(number) for number in _INTEGER.findall(found[0])]
    return numbers, name.removesuffix('"') if name.count('"') % 2 else name


def _is_heading(first: _CaveLine, rest: Sequence[_CaveLine]) -> bool:
    """Return whether the first line, such as `20`, `20 3` or `20 caves`, counts the caves and is not one."""
    if first.cave == len(rest) and not first.numbers and len({row.cave for row in rest}) < len(rest):
        return True  # above lines that cannot start with their own numbers
    if first.cave == len(rest) and len(first.numbers) <= 1 and any(row.cave == first.cave for row in rest):
        return True
    return first.cave == len(rest) and not first.numbers and all(first.cave not in row.numbers[1:] for row in rest)


def _is_mistyped(name: str) -> bool:
    """Return whether a name is really more neighbours, mistyped, as `1O 12` is. `B2` and `Level 2` are names."""
    return not re.search(r"[^\W\d]{2}|^[^\W\d]\d*$", name) and bool(re.search(r"\d", name))


def _count_fits(row: _CaveLine) -> bool:
    return row.numbers[:1] == [len(row.numbers) - 1]


def _has_counts(rows: Sequence[_CaveLine]) -> bool:
    """Return whether each list starts with its length. Read as a neighbour, that would be a one-way tunnel."""
    fitting = sum(map(_count_fits, rows))
    if fitting * 2 < len(rows):
        return False
    with_counts = _irregular_tunnels({row.cave: row.numbers[1:] for row in rows})
    if fitting == len(rows) and not with_counts:
        return True
    plain = _irregular_tunnels({row.cave: row.numbers for row in rows})
    return with_counts <= plain if fitting == len(rows) else with_counts + len(rows) - fitting < plain


def _irregular_tunnels(tunnels: dict[int, list[int]]) -> int:
    """Count the tunnels that are one-way, doubled, or lead to their own cave."""
    sound = sum(
        target != cave and cave in tunnels.get(target, ())
        for cave, targets in tunnels.items()
        for target in set(targets)
    )
    return sum(map(len, tunnels.values())) - sound


def _assign_directions(tunnels: dict[int, list[int]]) -> dict[int, dict[Direction, str]]:
    """Give both ends of a tunnel opposite directions where they are free, and keep to the fewest buttons."""
    ways: dict[int, dict[int, Direction]] = {cave: {} for cave in tunnels}
    free = {cave: list(_PREFERRED[: max(len(CARDINALS), len(targets))]) for cave, targets in tunnels.items()}

    def claim(cave: int, target: int, direction: Direction) -> None:
        ways[cave][target] = direction
        free[cave].remove(direction)

    pairs = [(cave, target) for cave in sorted(tunnels) for target in tunnels[cave]]
    for cave, target in pairs:
        if cave < target and cave in tunnels.get(target, ()) and (way := _facing(free[cave], free[target])):
            claim(cave, target, way)
            claim(target, cave, way.opposite)
    for cave, target in pairs:
        if target not in ways[cave]:
            claim(cave, target, free[cave][0])
    return {cave: {ways[cave][target]: str(target) for target in targets} for cave, targets in tunnels.items()}


def _facing(here: Iterable[Direction], there: Sequence[Direction]) -> Direction | None:
    return next((direction for direction in here if direction.opposite in there), None)
