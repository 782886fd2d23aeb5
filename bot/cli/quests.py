"""Defines `lamplighter solve` and `lamplighter new`."""

import sys
from pathlib import Path

import click

from bot.cli.common import PATH, Failure, located, open_map
from bot.content.catalog import Catalog
from bot.engine import ReadOptions, World, counted, printable
from bot.games.quest.definition import QuestWorld
from bot.games.quest.file.starter import starter
from bot.games.quest.sheet.starter import as_csv, as_xlsx
from bot.games.quest.solver.proof import Unsolved, walkthrough
from bot.games.quest.solver.solve import has_dice, typed
from bot.games.registry import installed_games


@click.command()
@click.argument("name", metavar="NAME_OR_FILE")
def solve(name: str) -> None:
    """Print a quest's walkthrough, which can be piped to `lamplighter play quest`."""
    world = _find_world(name)
    if not isinstance(world, QuestWorld):
        raise Failure(f"{name}: This map has no quest. Start one with: lamplighter new quest --from {name}")
    solved = walkthrough(world)
    if isinstance(solved, Unsolved):
        raise Failure(located(name, solved.problem))
    _write("".join(f"{printable(typed(command))}\n" for command in solved.commands))
    if has_dice(world.quest):
        seeds, games = solved.trial.winning_seeds, counted(solved.trial.games, "game")
        luck = "It wins on any dice." if solved.sure else f"It needs luck: it won {len(seeds)} of {games}."
        print(f"Checked with --seed {seeds[0]}\n{luck}", file=sys.stderr)


@click.command()
@click.argument("kind", type=click.Choice(["quest", "sheet"]))
@click.argument("file", type=PATH, required=False)
@click.option("--from", "source", metavar="MAP", help="Take the rooms from this map, or turn this sheet into TOML.")
def new(kind: str, file: Path | None, source: str | None) -> None:
    """Write a quest or a sheet of questions to start from, to FILE or to standard output."""
    if kind == "quest":
        data = starter(_find_world(source) if source else None).encode()
    elif source or (file and file.suffix.casefold() not in (".xlsx", ".csv")):
        raise Failure("Give a new sheet only a name that ends in .xlsx or .csv, as in: lamplighter new sheet quiz.xlsx")
    else:
        data = as_xlsx() if file and file.suffix.casefold() == ".xlsx" else as_csv()
    if file is None:
        _write(data.decode())
        return
    try:
        with file.open("xb") as opened:
            opened.write(data)
    except FileExistsError:
        raise Failure(f"{file} already exists, and was left as it is. Choose another name.") from None
    except OSError as error:
        raise Failure(f"{file} cannot be written: {error.strerror}. Choose another place for it.") from None
    print(printable(f"Wrote {file}. Play it with: lamplighter play quest --map {file}"), file=sys.stderr)


def _find_world(name_or_file: str) -> World:
    catalog, name = Catalog(installed_games()), name_or_file.casefold()
    content = (
        catalog.read_bundled(name)
        if name in catalog.bundled
        else open_map(catalog, Path(name_or_file), ReadOptions())[0]
    )
    if not isinstance(content, World):
        raise Failure(f"{name_or_file} has no rooms. Give a map or a quest.")
    return content


def _write(text: str) -> None:
    """Print text in UTF-8 whatever the terminal's encoding, since the output is meant for a file or a pipe."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
