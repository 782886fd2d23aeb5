"""Turns bytes into checked content: it decodes them, recognises the format, and reads it."""

import logging
import re
from collections.abc import Mapping, Sequence
from itertools import groupby, islice

from msgspec.structs import replace

from bot.engine import N_, Problem, Reading, ReadOptions, TextFormat, _, listed, shortened
from bot.formats import MAP_FORMATS, NEIGHBOURS
from bot.formats.adjacency import read_adjacency
from bot.formats.caves import read_caves
from bot.formats.decoding import read_text
from bot.formats.draft import Draft
from bot.formats.errors import UNKNOWN, MissingRoom, Unreadable
from bot.formats.grid import read_grid
from bot.formats.lines import split_lines
from bot.formats.other_kinds import kind_of, refusal, unlike_places
from bot.formats.recognition import Guess, recognise
from bot.formats.rooms import explain_layout, read_rooms
from bot.formats.trizbort import read_trizbort

log = logging.getLogger(__name__)

MANY_ERRORS = 10
_FEWEST_PLACES, _SAMPLE = 4, 400  # lines
# What even a badly broken file of the format has.
_FIRST_MARKS = {
    "rooms": re.compile(
        r'^[|,;\t "]*+\d++[ "]*+[|,;\t/]|-1 -?\d|[|,;\t](?:-1|\d++)[|,;\t](?:-?\d*+[|,;\t])', re.MULTILINE
    ),
    "trizbort": re.compile(r'<(?:trizbort|room)\b|"elements"|"_?type"\s*+:\s*+"Room"'),
}
_ANYTHING = re.compile("")
_READERS = {  # and what each format calls a room
    "rooms": (read_rooms, N_("room")),
    "caves": (read_caves, N_("cave")),
    "grid": (read_grid, N_("area")),
    "adjacency": (read_adjacency, N_("cave")),
    "trizbort": (read_trizbort, N_("room")),
}


def read_file(data: bytes, filename: str, options: ReadOptions, formats: Sequence[TextFormat] = ()) -> Reading:
    """Read a map, or a file in one of the games' own `formats`. What is wrong is in the result, and never raised."""
    try:
        return _read(data, filename, options, {each.name: each for each in formats})
    except Unreadable as unreadable:
        return Reading(UNKNOWN, errors=(unreadable.problem,))
    except Exception:
        log.exception("A reader failed on %r", filename)
        fault = Problem(
            0, _("A fault in Lamplighter kept the file from being read."), _("Please report it, with the file.")
        )
        return Reading(UNKNOWN, errors=(fault,))


def _read(data: bytes, filename: str, options: ReadOptions, formats: Mapping[str, TextFormat]) -> Reading:
    if options.format not in (None, *MAP_FORMATS, *formats):
        cause = _("There is no format called “{format}”.", format=shortened(str(options.format)))
        raise Unreadable(0, cause, _("Choose {items}.", items=listed([*MAP_FORMATS, *formats], "or")))
    text, names = read_text(data), [*_READERS, *formats]
    guess = Guess(options.format) if options.format else recognise(text, filename, formats.values())
    if guess.format == "grid" and not options.format and (doubt := _why_no_grid(text, filename)):
        return Reading(UNKNOWN, errors=(refusal(kind_of(text, filename), names, doubt),))
    reading = formats[guess.format].read(text) if guess.format in formats else _read_as(guess.format, text, options)
    if reading.content is None and ((guess.format != "grid" and not options.format) or not reading.errors):
        reading = _with_true_cause(reading, guess, text, filename, names)
    if reading.format not in ("grid", UNKNOWN) and (options.wrap or options.width is not None):
        unused = Problem(
            0,
            _("The width and wrap options are for grids, and do nothing in the {format} format.", format=guess.format),
        )
        reading = replace(reading, warnings=(unused, *reading.warnings))
    return reading


def _why_no_grid(text: str, filename: str) -> str | None:
    sample = [line for line in islice(split_lines(text), _SAMPLE) if not line.is_comment]
    blocks = [
        [it.text.strip()[:500] for it in group] for filled, group in groupby(sample, lambda it: it.is_content) if filled
    ]
    lines = [line for block in blocks for line in block]
    if kind := kind_of(text, filename):
        return _("It looks like {kind}.", kind=kind)
    if sign := unlike_places(lines, blocks):
        return _("It has {sign}, so it is no list of places.", sign=sign)
    return _("It has too few lines for a grid.") if len(lines) < _FEWEST_PLACES else None


def _with_true_cause(reading: Reading, guess: Guess, text: str, filename: str, names: Sequence[str]) -> Reading:
    """Return better errors for a file that failed in the guessed format, and may be in another or in none."""
    # Any table of numbers is a well-formed adjacency list, so there a missing cave counts against the format too.
    telling = [it for it in reading.errors if guess.format == "adjacency" or not isinstance(it, MissingRoom)]
    signs, faulty = len(guess.signs), len({error.line for error in telling})
    mostly_wrong = faulty * 2 > signs or not signs
    if not reading.errors or (kind_of(text, filename) and not _is_nearly_right(guess, faulty)):
        return Reading(UNKNOWN, errors=(refusal(kind_of(text, filename), names),))
    if guess.format == "rooms" and faulty * 2 >= signs and (layout := explain_layout(text)):
        return Reading("rooms", errors=(layout,))
    if not _FIRST_MARKS.get(guess.format, _ANYTHING).search(text, 0, 100_000):
        return Reading(UNKNOWN, errors=(refusal(kind_of(text, filename), names),))
    if not (signs and mostly_wrong) or guess.format not in _READERS or guess.format == "trizbort":
        return reading
    few_signs, first = signs * 3 <= guess.lines, reading.errors[0]
    if few_signs and not _why_no_grid(text, filename) and guess.lines >= 9:
        cause = _(
            "“{text}” was taken as a sign of the {format} format.",
            text=shortened(guess.signs[0].text),
            format=guess.format,
        )
        doubt = Problem(guess.signs[0].number, cause, _("If every line is an area, set the format option to grid."))
        return replace(reading, errors=(*reading.errors[: MANY_ERRORS - 1], doubt))
    if faulty >= MANY_ERRORS or (few_signs and (faulty > signs or guess.format == "adjacency")):
        nearest = _(
            "If it is meant to be {format}, set the format option to that, to see what is wrong with it.",
            format=guess.format,
        )
        if not few_signs:
            nearest = _(
                "{nearest} The first fault is on line {line}: {advice}",
                nearest=nearest,
                line=first.line or 1,
                advice=first.advice,
            )
        return Reading(UNKNOWN, errors=(refusal(None, names, nearest),))
    return reading


def _is_nearly_right(guess: Guess, faulty: int) -> bool:
    return len(guess.signs) * 2 > guess.lines and faulty < MANY_ERRORS


def _read_as(format: str, text: str, options: ReadOptions) -> Reading:
    format = "adjacency" if format == NEIGHBOURS else format
    reader, noun = _READERS[format]
    draft = Draft(format, noun)
    try:
        reader(text, options, draft)
        return draft.finish()
    except Unreadable as unreadable:
        return draft.failed(unreadable.problem)
