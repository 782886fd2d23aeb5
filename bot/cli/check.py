"""`lamplighter check`: read a map or a quest as `/loadmap` would, and say what is wrong with it."""

import argparse
import json
import sys
from pathlib import Path

from bot.engine.chart import Chart
from bot.engine.problem import Problem
from bot.engine.text import printable
from bot.engine.world import World
from bot.formats import Options
from bot.formats.limits import MAX_BYTES
from bot.formats.reading import UNKNOWN
from bot.host.inspection import Report, inspect_map, summary_lines


def run(args: argparse.Namespace) -> int:
    """Problems go to standard error and the rest to standard output. Returns 0 if the map is playable."""
    report = inspect_file(args.file, Options(args.width, args.wrap, args.format))
    for problem in report.errors:
        _complain(args.file, problem)
    for problem in report.warnings:
        _complain(args.file, problem, "warning: ")
    if args.json:
        print(json.dumps(_as_json(report), indent=2))  # in ASCII, so that no map's text can steer a terminal
    else:
        _say("\n".join(summary_lines(report)))
    if args.picture and report.world and not _save_picture(report.world, args.picture, args.file):
        return 1
    return 0 if report.playable else 1


def inspect_file(path: Path, options: Options) -> Report:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)  # enough to tell that it is too large, even if it never ends
    except FileNotFoundError:
        problem = Problem(0, "There is no such file.", "Check its name and folder.")
    except OSError as error:
        cause = "This is a folder, not a file." if path.is_dir() else f"The file cannot be read: {error.strerror}."
        problem = Problem(0, cause, "Name a map file that you can open.")
    else:
        return inspect_map(data, path.name, options)
    return Report(UNKNOWN, errors=(problem,))


def _as_json(report: Report) -> dict[str, object]:
    world = report.world
    rooms = world.rooms if world else ()
    grid = world.grid if world else None
    return {
        "format": report.format,
        "playable": report.playable,
        "title": world.title if world else "",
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


def _save_picture(world: World, path: Path, source: Path) -> bool:
    from bot.pictures import draw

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
    # Editors and scripts expect a line, so a problem with the whole file is put on the first.
    print(printable(f"{path}:{problem.line or 1}: {kind}{problem.advice}"), file=sys.stderr)


def _say(text: str) -> None:
    """Print on any terminal, even one whose encoding lacks some of the map's letters."""
    encoding = sys.stdout.encoding or "utf-8"
    print(printable(text).encode(encoding, "backslashreplace").decode(encoding))
