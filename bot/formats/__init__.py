"""Bytes to a checked World: decode, recognise the format, read it into a draft, link and lint."""

from bot.formats.reading import FORMATS, Options, Reading

__all__ = ["FORMATS", "Options", "Reading", "read_map"]


def read_map(data: bytes, filename: str, options: Options = Options()) -> Reading:  # noqa: B008 (it is frozen)
    """Read any file. What is wrong with it is in the answer, and is never raised."""
    from bot.formats.dispatch import read  # a bot that is only starting has no use for the readers

    return read(data, filename, options)
