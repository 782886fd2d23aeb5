"""Bytes to checked content: decode, recognise the format, and read it."""

import logging
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from bot.engine import Problem, Reading, ReadOptions, TextFormat, listed, shortened
from bot.formats import MAP_FORMATS
from bot.formats.adjacency import read_adjacency
from bot.formats.caves import read_caves
from bot.formats.decoding import read_text
from bot.formats.draft import Draft
from bot.formats.errors import UNKNOWN, Unreadable
from bot.formats.grid import read_grid
from bot.formats.recognition import Guess, recognise
from bot.formats.rooms import read_rooms
from bot.formats.trizbort import read_trizbort

log = logging.getLogger(__name__)

_READERS = {  # and what each format calls a room
    "rooms": (read_rooms, "room"),
    "caves": (read_caves, "cave"),
    "grid": (read_grid, "area"),
    "adjacency": (read_adjacency, "cave"),
    "trizbort": (read_trizbort, "room"),
}


def read_file(data: bytes, filename: str, options: ReadOptions, formats: Sequence[TextFormat] = ()) -> Reading:
    """Read a map, or a file in one of the games' own `formats`. What is wrong is in the result, and never raised."""
    try:
        return _read(data, filename, options, {each.name: each for each in formats})
    except Unreadable as unreadable:
        return Reading(UNKNOWN, errors=(unreadable.problem,))
    except Exception:
        log.exception("A reader failed on %r", filename)
        fault = Problem(0, "A fault in Lamplighter kept the file from being read.", "Please report it, with the file.")
        return Reading(UNKNOWN, errors=(fault,))


def _read(data: bytes, filename: str, options: ReadOptions, formats: Mapping[str, TextFormat]) -> Reading:
    if options.format not in (None, *MAP_FORMATS, *formats):
        cause = f"There is no format called “{shortened(str(options.format))}”."
        raise Unreadable(0, cause, f"Choose {listed([*MAP_FORMATS, *formats], 'or')}.")
    text = read_text(data)
    guess = Guess(options.format) if options.format else recognise(text, filename, formats.values())
    reading = formats[guess.format].read(text) if guess.format in formats else _read_as(guess.format, text, options)
    if reading.content is None and _is_doubtful(guess, reading) and _read_as("grid", text, options).content:
        sign = guess.signs[0]
        cause = f"“{shortened(sign.text)}” was taken as a sign of the {guess.format} format."
        doubt = Problem(sign.number, cause, "If every line is an area, set the format option to grid.")
        reading = replace(reading, errors=(*reading.errors, doubt))
    if guess.format != "grid" and (options.wrap or options.width is not None):
        unused = Problem(0, f"The width and wrap options are for grids, and do nothing in the {guess.format} format.")
        reading = replace(reading, warnings=(unused, *reading.warnings))
    return reading


def _is_doubtful(guess: Guess, reading: Reading) -> bool:
    """Whether few lines pointed to the format, or hardly any of them then read as it."""
    signs = len(guess.signs)
    return signs > 0 and guess.format != "grid" and (signs * 4 <= guess.lines or len(reading.errors) >= signs)


def _read_as(format: str, text: str, options: ReadOptions) -> Reading:
    reader, noun = _READERS[format]
    draft = Draft(format, noun)
    try:
        reader(text, options, draft)
        return draft.finish()
    except Unreadable as unreadable:
        return draft.failed(unreadable.problem)
