"""Holds what several commands share: failing, and opening or downloading what is named on the command line."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from bot.content.catalog import Catalog
from bot.engine import Content, Problem, ReadOptions, bar, sentences
from bot.features.stories.sites import Sites
from bot.ops.config import load_settings, origin_of

F = TypeVar("F", bound=Callable[..., object])

PATH = click.Path(readable=False, path_type=Path)  # each command says in its own words what is wrong with one


class Failure(Exception):
    """Signals that a command has failed. Its message says what to do, and is printed with no traceback."""


def read_options(command: F) -> F:
    """Add an option to a command for each field of `ReadOptions`."""
    width = click.option("--width", type=int, help="Of a grid that is not square.")
    wrap = click.option("--wrap", is_flag=True, help="Join a grid's edges.")
    format = click.option("--format", help="Read it as this format, where it could be more than one.")
    inside = click.option("--inside", metavar="NAME", help="Which story, in a zip that has several.")
    return width(wrap(format(inside(command))))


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


def sites_with_progress() -> Sites:
    """Return the catalogue's sites as the settings have them. A download draws a progress bar on standard error."""
    settings = load_settings()
    return Sites(settings.ifdb_url, settings.if_archive_url, _show_progress)


def _show_progress(done: int, total: int) -> None:
    is_done = done == total
    if sys.stderr.isatty() or is_done:
        gauge = f"{bar(done, total, cells=20)} " if done <= total else ""
        print(f"\rDownloading {gauge}{done >> 10:,} KiB", end="\n" if is_done else "", file=sys.stderr, flush=True)
