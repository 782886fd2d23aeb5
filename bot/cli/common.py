"""Holds what several commands share: failing, and opening a map that is named on the command line."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from bot.content.catalog import Catalog
from bot.engine import Content, Problem, ReadOptions, sentences
from bot.ops.config import origin_of

F = TypeVar("F", bound=Callable[..., object])

PATH = click.Path(readable=False, path_type=Path)  # each command says in its own words what is wrong with one


class Failure(Exception):
    """Signals that a command has failed. Its message says what to do, and is printed with no traceback."""


def read_options(command: F) -> F:
    """Add an option to a command for each field of `ReadOptions`."""
    width = click.option("--width", type=int, help="Of a grid that is not square.")
    wrap = click.option("--wrap", is_flag=True, help="Join a grid's edges.")
    format = click.option("--format", help="Read it as this format, where it could be more than one.")
    return width(wrap(format(command)))


def located(path: Path | str, problem: Problem, kind: str = "") -> str:
    """Return a problem as `file:line: cause`.

    Editors expect a line, so one about the whole file is put on the first.
    """
    return f"{path}:{problem.line or 1}: {kind}{problem.advice}"


def with_origin(error: Exception) -> str:
    """Return an error's message, and where the setting that is at fault came from."""
    setting = getattr(error, "setting", None)
    return sentences(str(error), origin_of(setting) if setting else "")


def read_limited(path: Path, catalog: Catalog) -> bytes:
    with path.open("rb") as file:
        return file.read(catalog.max_bytes + 1)  # enough to tell that it is too large, even if it never ends


def open_map(catalog: Catalog, path: Path, options: ReadOptions) -> tuple[Content, bytes]:
    """Return a file's content and its bytes, or raise a `Failure` that lists what is wrong with it."""
    try:
        original = read_limited(path, catalog)
    except OSError as error:
        raise Failure(f"{path}: {error.strerror}. Give a file, or one of {', '.join(catalog.bundled)}.") from None
    reading = catalog.read(original, path.name, options)
    if reading.content is None:
        raise Failure("\n".join(located(path, problem) for problem in reading.errors))
    return reading.content, original
