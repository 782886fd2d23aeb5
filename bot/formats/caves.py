"""The caves format: `[n] description a b c DIRS`, where the k-th letter leads to the k-th number."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from bot.engine.direction import Direction
from bot.engine.text import counted, listed, shortened
from bot.formats.draft import Draft, Record
from bot.formats.limits import MAX_DIGITS
from bot.formats.lines import Line, reflow, split_lines, whole_number
from bot.formats.reading import Options

MARKER = re.compile(rf"\[\s*+(\d{{1,{MAX_DIGITS}}}+(?:\n\d{{1,4}}+)?)\s*+\]")
TUNNELS = re.compile(r"(?<![\w-])(?:\d{1,9}+[\s,]++){2,12}[NSEWUDnsewud]{1,6}\b")  # how a record ends

_WORD = re.compile(r"-?\d++(?!\w)|\w++|[^\w\s,]")
_LABEL = re.compile(r"(?:\bcave\s++\d++\s*+)?(?:\bvisible\s++)?\bexits?\s*+:", re.IGNORECASE)
_LONGEST_ENDING = 400  # characters of numbers, label and directions
_USUAL_SLOTS = 3
_EXAMPLE = "End each cave with its tunnels and a direction for each, as in “8 2 5 SEW”."


class _Cave(Struct):
    """A record taken apart from its end. The first of `numbers` may yet turn out to end the description."""

    line: int
    id: str
    body: str
    numbers: list[re.Match[str]]
    letters: list[str]


def read_caves(text: str, options: Options, draft: Draft) -> None:
    caves = [_take_apart(*record) for record in _records(split_lines(text), draft)]
    known = {cave.id for cave in caves}
    counts = Counter(len(cave.numbers) for cave in caves)
    slots = max(counts, key=lambda count: (counts[count], count == _USUAL_SLOTS), default=_USUAL_SLOTS)
    for cave in caves:
        record = Record(cave.line, cave.id)
        _fill(record, cave, slots, known, draft)
        draft.add(record)
    draft.start_at_zero()


def _records(lines: Sequence[Line], draft: Draft) -> Iterator[tuple[int, str, str]]:
    """Each cave's line, id and everything after its marker."""
    # A wrapped description may start a line with `#1`, so only `#` before a non-digit is a comment here.
    kept = [line for line in lines if not line.is_comment or line.text.lstrip()[1:2].isdigit()]
    text = "\n".join(line.text for line in kept)
    markers = list(MARKER.finditer(text))
    draft.check_count(len(markers))
    row = position = 0
    for line, part in zip(kept, text[: markers[0].start() if markers else None].split("\n"), strict=False):
        if TUNNELS.search(part):
            draft.error(line.number, "These tunnels belong to no cave.", "Start each cave with its number, as in [0].")
        elif part.strip():
            draft.skip(Line(line.number, part))
    for marker, following in zip(markers, [*markers[1:], None], strict=False):
        row += text.count("\n", position, marker.start())
        position = marker.start()
        body = text[marker.end() : following.start() if following else None]
        yield kept[row].number, str(whole_number(marker[1])), body.rstrip()


def _take_apart(line: int, id: str, body: str) -> _Cave:
    before, hashed, last = body.rpartition("#")
    if hashed and "\n" not in last and TUNNELS.search(before[-_LONGEST_ENDING:]) and not TUNNELS.search(last):
        body = before  # a comment after the directions
    tail = max(0, len(body) - _LONGEST_ENDING)
    labels = list(_LABEL.finditer(body, tail))
    if labels and not any(character.isdigit() for character in body[labels[-1].end() :]):
        letters = _WORD.findall(body, labels[-1].end())
        words = list(_WORD.finditer(body, tail, labels[-1].start()))
    else:
        words, letters = list(_WORD.finditer(body, tail)), []
        while words and words[-1][0].isalpha():
            letters.insert(0, words.pop()[0])
    numbers: list[re.Match[str]] = []
    while words and whole_number(words[-1][0]) is not None:
        numbers.insert(0, words.pop())
    return _Cave(line, id, body, numbers, letters)


def _fill(record: Record, cave: _Cave, slots: int, known: set[str], draft: Draft) -> None:
    called = f"Cave {cave.id}"
    if not cave.numbers:
        draft.error(cave.line, f"{called} ends in “{shortened(cave.body[-30:])}”, not in tunnels.", _EXAMPLE)
        return
    directions = _directions(cave, draft)
    if directions is None:
        return
    numbers = _tunnel_numbers(cave, max(slots, len(directions)), known, draft)
    description = cave.body[: numbers[0].start()]
    if TUNNELS.search(description) and (lost := _lost_marker(description)):
        cause = f"{called} has tunnels, “{lost}”, in the middle of its description."
        draft.error(cave.line, cause, "Start the cave that follows them with its number, as in [7].")
    record.text = reflow(description, console=True)
    targets = [int(number[0]) for number in numbers]
    while len(targets) > len(directions) and targets[-1] <= 0:
        targets.pop()
    real = [target for target in targets if target > 0 or (target == 0 and cave.id != "0")]
    ways = counted(len(directions), "direction")
    if len(directions) > len(real):
        cause = f"{called} has more directions than tunnels: {ways} for {counted(len(real), 'tunnel')}."
        draft.error(cave.line, cause, _EXAMPLE)
    elif len(targets) > len(directions):
        cause = f"{called} has more tunnels than directions: {ways} for {counted(len(targets), 'tunnel')}."
        draft.error(cave.line, cause, _EXAMPLE)
    record.exits = {direction: str(target) for direction, target in zip(directions, real, strict=False)}


def _lost_marker(description: str) -> str:
    """The end of another record inside a description, which means that a marker is missing or mistyped."""
    endings = (found[0] for found in TUNNELS.finditer(description))
    return shortened(next((ending for ending in endings if len(_WORD.findall(ending)) > _USUAL_SLOTS), ""))


def _directions(cave: _Cave, draft: Draft) -> list[Direction] | None:
    """`SEW`, `s e w` or `south east west`. None after an error."""
    apart = len(cave.letters) == len(cave.numbers) > 1  # then `NE` is one direction and not two
    directions: list[Direction] = []
    for word in cave.letters:
        whole = Direction.parse(word) if apart or len(word) > 2 or word.casefold() in ("up", "in") else None
        for direction in [whole] if whole else map(Direction.parse, word):
            if direction is None:
                cause = f"Cave {cave.id} has “{shortened(word)}” among its directions."
                draft.error(cave.line, cause, f"Use the letters {listed('NESWUD')}, one for each tunnel.")
                return None
            if direction in directions:
                cause = f"Cave {cave.id} has two tunnels that lead {direction}."
                draft.error(cave.line, cause, "Give each tunnel a direction of its own.")
                return None
            directions.append(direction)
    return directions


def _tunnel_numbers(cave: _Cave, slots: int, known: set[str], draft: Draft) -> list[re.Match[str]]:
    """Tell the tunnels from a number that ends the description, as in `Room 101 8 2 5 SEW`."""
    prose = cave.body[: cave.numbers[0].start()].rstrip()
    if len(cave.numbers) <= slots or not prose or prose[-1] in '.!?…"”)~':
        return cave.numbers
    if all(int(number[0]) <= 0 for number in cave.numbers[slots:]) and cave.numbers[0][0] in known:
        return cave.numbers
    doubtful = cave.numbers[-slots - 1][0]
    if doubtful in known:
        cause = f"The number {doubtful} was read as the end of cave {cave.id}'s description."
        draft.warn(cave.line, cause, "If it is a tunnel, give it a direction. If not, put a full stop after it.")
    return cave.numbers[-slots:]
