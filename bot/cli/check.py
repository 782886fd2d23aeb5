"""Defines `lamplighter check`, which reads a file as `/loadmap` would and says what is wrong with it."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from bot.cli.common import PATH, located, read_limited, read_options
from bot.content.catalog import Catalog
from bot.engine import Chart, Content, Credits, Problem, ReadOptions, World, printable
from bot.features.library.check import Report, check_file, summary_lines
from bot.formats.errors import UNKNOWN
from bot.games.registry import installed_games
from bot.ops.config import export_picture_font
from bot.pictures import draw


@click.command()
@click.argument("file", type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print the map as it was read.")
@read_options
@click.option("--picture", type=PATH, metavar="OUT.png", help="Draw the whole map.")
def check(file: Path, as_json: bool, picture: Path | None, **options: Any) -> int:
    """Read a map, a quest or a story as /loadmap would."""
    export_picture_font()
    report = _report(file, ReadOptions(**options))
    for problem in report.errors:
        _complain(file, problem)
    for problem in report.warnings:
        _complain(file, problem, "warning: ")
    if as_json:
        print(json.dumps(_as_json(report), indent=2))  # in ASCII, so that no map's text can control a terminal
    else:
        print(printable("\n".join(summary_lines(report))))
    if picture and report.content and not _save_picture(report.content, picture, file):
        return 1
    return 0 if report.playable else 1


def _report(path: Path, options: ReadOptions) -> Report:
    catalog = Catalog(installed_games())
    try:
        data = read_limited(path, catalog)
    except FileNotFoundError:
        problem = Problem(0, "There is no such file.", "Check its name and folder.")
    except OSError as error:
        cause = "This is a folder, not a file." if path.is_dir() else f"The file cannot be read: {error.strerror}."
        problem = Problem(0, cause, "Name a map file that you can open.")
    else:
        return check_file(catalog, data, path.name, options)
    return Report(UNKNOWN, errors=(problem,))


def _as_json(report: Report) -> dict[str, object]:
    world = report.content if isinstance(report.content, World) else None
    rooms = world.rooms if world else ()
    grid = world.grid if world else None
    credits = report.content.credits() if report.content else Credits()
    return {
        "format": report.format,
        "playable": report.playable,
        "title": credits.title,
        "author": credits.author,
        "start": rooms[world.start].id if world else None,
        "grid": {"width": grid.width, "height": grid.height, "wraps": grid.wraps} if grid else None,
        "rooms": [
            {
                "id": room.id,
                "name": room.name,
                "text": room.text,
                "exits": {direction.value: rooms[target].id for direction, target in room.exits.items()},
            }
            for room in rooms
        ],
        "errors": [str(problem) for problem in report.errors],
        "warnings": [str(problem) for problem in report.warnings],
        "notes": report.notes,
        "suits": report.suits,
        "unsuited": report.unsuited,
    }


def _save_picture(world: Content, path: Path, source: Path) -> bool:
    if not isinstance(world, World):
        _complain(source, Problem(0, "This file has no map to draw.", "Leave out --picture."))
        return False
    try:
        if path.exists() and path.samefile(source):
            _complain(path, Problem(0, "The picture would overwrite the map.", "Give it another name."))
            return False
        path.write_bytes(draw(Chart(world=world, here=world.start, whole=True), poster=True))
    except OSError as error:
        _complain(path, Problem(0, f"The picture cannot be saved: {error.strerror}.", "Choose another place for it."))
        return False
    return True


def _complain(path: Path, problem: Problem, kind: str = "") -> None:
    print(printable(located(path, problem, kind)), file=sys.stderr)
