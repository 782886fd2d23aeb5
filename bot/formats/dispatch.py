"""One file's way through the readers."""

from msgspec.structs import replace

from bot.engine.problem import Problem
from bot.engine.text import listed, shortened
from bot.formats.adjacency import read_adjacency
from bot.formats.caves import read_caves
from bot.formats.decoding import decode
from bot.formats.draft import Draft
from bot.formats.grid import read_grid
from bot.formats.reading import FORMATS, UNKNOWN, Options, Reading, Unreadable
from bot.formats.recognition import Guess, recognise
from bot.formats.rooms import read_rooms
from bot.formats.trizbort import read_trizbort

_READERS = {  # and what each format calls a room
    "rooms": (read_rooms, "room"),
    "caves": (read_caves, "cave"),
    "grid": (read_grid, "area"),
    "adjacency": (read_adjacency, "cave"),
    "trizbort": (read_trizbort, "room"),
}


def read(data: bytes, filename: str, options: Options) -> Reading:
    if options.format not in (None, *FORMATS):
        cause = f"There is no format called “{shortened(str(options.format))}”."
        return Reading(UNKNOWN, errors=(Problem(0, cause, f"Choose {listed(FORMATS, 'or')}."),))
    try:
        text = decode(data)
    except Unreadable as unreadable:
        return Reading(UNKNOWN, errors=(unreadable.problem,))
    guess = Guess(options.format) if options.format else recognise(text, filename)
    reading = _read_as(guess.format, text, options)
    if reading.world is None and _is_doubtful(guess, reading) and _read_as("grid", text, options).world:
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


def _read_as(format: str, text: str, options: Options) -> Reading:
    if format == "quest":
        from bot.games.quest.file.reader import read_quest

        return read_quest(text)
    reader, noun = _READERS[format]
    draft = Draft(format, noun)
    try:
        reader(text, options, draft)
        return draft.finish()
    except Unreadable as unreadable:
        return draft.failed(unreadable.problem)
