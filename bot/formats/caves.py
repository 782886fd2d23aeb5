"""Reads the caves format: `[n] description a b c DIRS`, where the k-th letter leads to the k-th number."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct

from bot.engine import N_, Direction, ReadOptions, _, listed, ngettext, shortened
from bot.formats.draft import Draft, DraftRoom
from bot.formats.limits import MAX_DIGITS, MAX_ROOMS, MAX_TEXT
from bot.formats.lines import Line, reflow, split_lines, whole_number

MARKER = re.compile(rf"\[\s*+(\d{{1,{MAX_DIGITS}}}+(?:\n\d{{1,4}}+)?)\s*+\]")
TUNNELS = re.compile(r"\d(?<![\w-]\d)\d{0,8}+[\s,]++(?:\d{1,9}+[\s,]++){1,11}[NSEWUDnsewud]{1,6}\b")  # ends a record

# A description may hold anything, so a record is read from its end. These three match reversed text.
_LETTERS = re.compile(r"(?:[\s,]*+[^\W\d_]++\b){0,12}")
_LABEL = re.compile(r"\s*+:\s*+s?tixe\b(?:\s++elbisiv\b)?(?:\s++\d++\s++evac\b)?", re.I)  # `Cave 7 Visible exits:`
_NUMBERS = re.compile(rf"(?:[\s,]*+\d{{1,{MAX_DIGITS}}}+(?:-(?!\w))?(?![\w-]|\.\d)){{0,20}}")

_MAX_ENDING = 1_000  # characters of numbers, label and directions
_USUAL_SLOTS = 3
_EXAMPLE = N_("End each cave with its tunnels and a direction for each, as in “8 2 5 SEW”.")


class _Cave(Struct):
    """Holds a record in parts. The first of `numbers` may yet turn out to end the description."""

    line: int
    id: str
    prose: str
    written: str  # the numbers, with what is between them
    numbers: list[str]
    letters: list[str]


def read_caves(text: str, options: ReadOptions, draft: Draft) -> None:
    caves = [_parse_record(*record) for record in _records(split_lines(text), draft)]
    known = {cave.id for cave in caves}
    counts = Counter(len(cave.numbers) for cave in caves)
    slots = max(counts, key=lambda count: (counts[count], count == _USUAL_SLOTS), default=_USUAL_SLOTS)
    for cave in caves:
        record = DraftRoom(cave.line, cave.id)
        if (directions := _directions(cave, draft)) is not None:
            prose, numbers = _divide(cave, max(slots, len(directions)), known, draft)
            record.text = _description(cave, prose, draft)
            record.exits = _exits(cave, directions, numbers, draft)
        draft.add(record)
    draft.start_at_zero()


def _records(lines: Iterable[Line], draft: Draft) -> Iterator[tuple[int, str, str]]:
    """Yield each cave's line, its id, and everything after its marker."""
    # A wrapped description may start a line with `#1`, so only `#` before a non-digit is a comment here.
    kept = [line for line in lines if not line.is_comment or line.text.lstrip()[1:2].isdigit()]
    text = "\n".join(line.text for line in kept)
    markers = list(islice(MARKER.finditer(text), MAX_ROOMS + 1))
    draft.check_count(len(markers))
    row = position = 0
    for line, part in zip(kept, text[: markers[0].start() if markers else None].split("\n"), strict=False):
        if TUNNELS.search(part):
            draft.error(
                line.number, _("These tunnels belong to no cave."), _("Start each cave with its number, as in [0].")
            )
        elif part.strip():
            draft.skip(Line(line.number, part))
    for marker, following in zip(markers, [*markers[1:], None], strict=False):
        row += text.count("\n", position, marker.start())
        position = marker.start()
        body = text[marker.end() : following.start() if following else None]
        yield kept[row].number, str(whole_number(marker[1])), body.rstrip()


def _parse_record(line: int, id: str, body: str) -> _Cave:
    before, hashed, last = body.rpartition("#")
    if hashed and "\n" not in last and TUNNELS.search(before[-_MAX_ENDING:]) and not TUNNELS.search(last):
        body = before  # a comment after the directions
    backwards = body[-_MAX_ENDING:][::-1]
    letters = _past(_LETTERS, backwards, 0)
    label = _past(_LABEL, backwards, letters)
    numbers = _past(_NUMBERS, backwards, label)
    prose = body[: len(body) - numbers] if numbers > label else body
    written = backwards[label:numbers][::-1]
    return _Cave(line, id, prose, written, _words(written), _words(backwards[:letters][::-1]))


def _past(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _directions(cave: _Cave, draft: Draft) -> list[Direction] | None:
    """Return the directions in `SEW`, `s e w` or `south east west`, or report an error and return None."""
    called = _("Cave {id}", id=cave.id)
    if not cave.numbers:
        draft.error(
            cave.line,
            _("{called} ends in “{prose}”, not in tunnels.", called=called, prose=shortened(cave.prose[-30:])),
            _(_EXAMPLE),
        )
        return None
    apart = len(cave.letters) == len(cave.numbers) > 1  # then `NE` is one direction and not two
    directions: list[Direction] = []
    for word in cave.letters:
        spelled = _spelled(word, apart)
        if not spelled:
            cause = _("{called} has “{word}” among its directions.", called=called, word=shortened(word))
            draft.error(cave.line, cause, _("Use the letters {items}, one for each tunnel.", items=listed("NESWUD")))
            return None
        directions += spelled
    if len(set(directions)) < len(directions):
        cause = _(
            "{called} has two tunnels that lead {directions}.",
            called=called,
            directions=max(directions, key=directions.count),
        )
        draft.error(cave.line, cause, _("Give each tunnel a direction of its own."))
        return None
    return directions


def _spelled(word: str, apart: bool) -> tuple[Direction, ...]:
    whole = Direction.parse(word)
    if whole and (apart or word.casefold() == whole or len(word) > 2):
        return (whole,)
    directions = tuple(filter(None, map(Direction.parse, word)))
    return directions if len(directions) == len(word) else ()


def _divide(cave: _Cave, slots: int, known: set[str], draft: Draft) -> tuple[str, list[int]]:
    """Return the description and the tunnels, even if the first ends in a number, as in `Room 101 8 2 5 SEW`."""
    numbers = [int(number) for number in cave.numbers]
    if len(numbers) <= slots:
        return cave.prose, numbers
    is_finished = cave.prose.rstrip()[-1:] in '.!?…"”)~'
    if (mended := _rejoined(cave, slots, known)) and (is_finished or mended[0] == cave.numbers[0]):
        cause = _(
            "A line break falls among cave {id}'s tunnels, which were read as {items}.",
            id=cave.id,
            items=listed(mended),
        )
        draft.warn(cave.line, cause, _("Check them, and keep each number on one line."))
        return cave.prose, [int(number) for number in mended]
    if is_finished or (cave.numbers[0] in known and all(number <= 0 for number in numbers[slots:])):
        return cave.prose, numbers
    doubtful = cave.numbers[-slots - 1]
    if doubtful in known:
        cause = _(
            "The number {doubtful} was read as the end of cave {id}'s description.", doubtful=doubtful, id=cave.id
        )
        draft.warn(cave.line, cause, _("If it is a tunnel, give it a direction. If not, put a full stop after it."))
    return " ".join((cave.prose, *cave.numbers[:-slots])), numbers[-slots:]


def _rejoined(cave: _Cave, slots: int, known: set[str]) -> list[str]:
    """Return the mended numbers, if there is one too many only because a line break fell inside one."""
    text, breaks = re.subn(r"(?<=\d)\n(?=\d)", "", cave.written)
    numbers = _words(text)
    return numbers if breaks == 1 and len(numbers) == slots and known.issuperset(numbers) else []


def _description(cave: _Cave, prose: str, draft: Draft) -> str:
    """Return a cave's description. Report one that holds another record's end, since a marker is then missing."""
    endings = (found[0] for found in TUNNELS.finditer(prose, 0, MAX_TEXT))
    if lost := next((ending for ending in endings if len(_words(ending)) > _USUAL_SLOTS or ending.isupper()), ""):
        cause = _(
            "Cave {id} has tunnels, “{lost}”, in the middle of its description.", id=cave.id, lost=shortened(lost)
        )
        draft.error(cave.line, cause, _("Start the cave that follows them with its number, as in [7]."))
    return reflow(prose, console=True)


def _exits(cave: _Cave, directions: list[Direction], numbers: list[int], draft: Draft) -> dict[Direction, str]:
    """Pair directions with tunnels. A zero with a letter leads to cave 0, but in cave 0 itself it is padding."""
    while len(numbers) > len(directions) and numbers[-1] <= 0:
        numbers.pop()
    tunnels = [number for number in numbers if number > 0 or (number == 0 and cave.id != "0")]
    if len(directions) > len(tunnels):
        fault, count = _("more directions than tunnels"), len(tunnels)
    elif len(numbers) > len(directions):
        fault, count = _("more tunnels than directions"), len(numbers)
    else:
        if tunnels.count(0) > 1:
            cause = _("Cave {id} has {tunnels} tunnels to cave 0.", id=cave.id, tunnels=tunnels.count(0))
            draft.warn(cave.line, cause, _("If those zeros are padding, remove their direction letters."))
        return dict(zip(directions, map(str, tunnels), strict=True))
    cause = _(
        "Cave {id} has {fault}: {directions} for {tunnels}.",
        id=cave.id,
        fault=fault,
        directions=ngettext("{count} direction", "{count} directions", len(directions)),
        tunnels=ngettext("{count} tunnel", "{count} tunnels", count),
    )
    draft.error(cave.line, cause, _(_EXAMPLE))
    return {}
