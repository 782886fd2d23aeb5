"""`lamplighter solve` and `lamplighter new quest`."""

import argparse
import sys
from pathlib import Path

from bot.cli import Failure
from bot.cli.map_files import open_map
from bot.engine.text import counted, printable
from bot.engine.world import World
from bot.formats import Options
from bot.games.quest.file.reader import starter
from bot.games.quest.solver.proof import Unsolved, walkthrough
from bot.games.quest.solver.solve import has_dice, typed
from bot.host.bundled import BUNDLED, bundled_world


def solve(args: argparse.Namespace) -> int:
    """Only commands go to standard output, so that it can be piped to `lamplighter play quest`."""
    world = _find_world(str(args.quest))
    if world.quest is None:
        raise Failure(f"{args.quest}: This map has no quest. Start one with: lamplighter new quest --from {args.quest}")
    solved = walkthrough(world)
    if isinstance(solved, Unsolved):
        raise Failure(f"{args.quest}:{solved.problem.line or 1}: {solved.problem.advice}")
    _write("".join(f"{printable(typed(command))}\n" for command in solved.commands))
    if has_dice(world.quest):
        seeds, games = solved.trial.winning_seeds, counted(solved.trial.games, "game")
        luck = "It wins on any dice." if solved.sure else f"It needs luck: it won {len(seeds)} of {games}."
        print(f"Checked with --seed {seeds[0]}\n{luck}", file=sys.stderr)
    return 0


def new(args: argparse.Namespace) -> int:
    text = starter(_find_world(str(args.source)) if args.source else None)
    if args.file is None:
        _write(text)
        return 0
    try:
        with args.file.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise Failure(f"{args.file} already exists, and was left as it is. Choose another name.") from None
    except OSError as error:
        raise Failure(f"{args.file} cannot be written: {error.strerror}. Choose another place for it.") from None
    print(printable(f"Wrote {args.file}. Play it with: lamplighter play quest --map {args.file}"), file=sys.stderr)
    return 0


def _find_world(name_or_file: str) -> World:
    if name_or_file.casefold() in BUNDLED:
        return bundled_world(name_or_file.casefold())
    world, _ = open_map(Path(name_or_file), Options())
    return world


def _write(text: str) -> None:
    """In UTF-8 whatever the terminal's encoding, since the output is meant for a file or a pipe."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
