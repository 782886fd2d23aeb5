"""Bytes to a checked World: decode, recognise the format, read it into a draft, link and lint."""

import logging

from bot.engine.problem import Problem
from bot.formats.reading import FORMATS, UNKNOWN, Options, Reading

__all__ = ["FORMATS", "Options", "Reading", "read_map"]

log = logging.getLogger(__name__)


def read_map(data: bytes, filename: str, options: Options = Options()) -> Reading:  # noqa: B008 (it is frozen)
    """Read any file. What is wrong with it is in the answer, and is never raised."""
    from bot.formats.dispatch import read  # a bot that is only starting has no use for the readers

    try:
        return read(data, filename, options)
    except Exception:
        log.exception("A reader failed on %r", filename)
        fault = Problem(0, "A fault in Lamplighter kept the file from being read.", "Please report it, with the file.")
        return Reading(UNKNOWN, errors=(fault,))
