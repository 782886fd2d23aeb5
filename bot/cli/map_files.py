"""A map file named on the command line, where a bundled map's name would also do."""

from pathlib import Path

from bot.cli import Failure
from bot.engine.world import World
from bot.formats import Options, read_map
from bot.formats.limits import MAX_BYTES
from bot.host.bundled import BUNDLED


def open_map(path: Path, options: Options) -> tuple[World, bytes]:
    """The world and the file's bytes, or a `Failure` that lists what is wrong."""
    try:
        with path.open("rb") as file:
            original = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Failure(f"{path}: {error.strerror}. Give a file, or one of {', '.join(BUNDLED)}.") from None
    reading = read_map(original, path.name, options)
    if reading.world is None:
        raise Failure("\n".join(f"{path}:{problem.line or 1}: {problem.advice}" for problem in reading.errors))
    return reading.world, original
