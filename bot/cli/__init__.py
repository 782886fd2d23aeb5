"""The `lamplighter` command. Each subcommand is imported only when it runs, so that `serve` starts small."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from bot.engine.text import printable


class Failure(Exception):
    """The message says what went wrong and what to do. It is printed with no traceback."""


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    module, _, function = args.run.partition(":")
    gc.disable()  # importing makes much that lives for good, and no garbage to speak of
    run = getattr(import_module(f"bot.cli.{module}"), function)
    from bot.settings import BadSetting
    from bot.storage.database import CannotOpen

    gc.freeze()
    gc.enable()
    try:
        return int(run(args))
    except (Failure, BadSetting, CannotOpen) as failure:
        print(printable(str(failure)), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        return 141


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lamplighter",
        description="A Discord bot that hosts text adventures.",
        epilog="With no command: serve if there is a token, and otherwise play.",
    )
    parser.set_defaults(run="default:run")
    commands = parser.add_subparsers(metavar="COMMAND")

    def command(name: str, run: str, purpose: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        added.set_defaults(run=run)
        return added

    serve = command("serve", "serve:run", "run the bot")
    serve.add_argument("--shards", type=_numbers, metavar="0,1", help="the shards that this process runs")
    serve.add_argument("--shard-count", type=int, metavar="N", help="how many shards all the processes run")

    play = command("play", "play:run", "play in this terminal")
    play.add_argument("game", nargs="?", metavar="GAME", help="explore, wumpus, pvz or quest; a menu if left out")
    play.add_argument("--map", metavar="NAME_OR_FILE")
    play.add_argument("--name", help="what the game calls you")
    play.add_argument("--class", dest="role", metavar="CLASS", help="your plant, in pvz")
    play.add_argument("--seed", type=int, help="the same seed gives the same game")
    play.add_argument("--mode", help="classic, fair (wumpus) or siege (pvz)")
    play.add_argument("--new", action="store_true", help="start another game, and keep the one that you have")
    play.add_argument("--width", type=int, help="of a grid file that is not square")
    play.add_argument("--wrap", action="store_true", help="join the edges of a grid file")

    check = command("check", "check:run", "read a map or a quest as /loadmap would")
    check.add_argument("file", type=Path, metavar="FILE")
    check.add_argument("--json", action="store_true", help="print the map as it was read")
    check.add_argument("--width", type=int, help="of a grid that is not square")
    check.add_argument("--wrap", action="store_true", help="join a grid's edges")
    check.add_argument("--format", help="read it as this format, where it could be more than one")
    check.add_argument("--picture", type=Path, metavar="OUT.png", help="draw the whole map")

    command("solve", "quests:solve", "print a quest's walkthrough").add_argument("quest", metavar="NAME_OR_FILE")

    new = command("new", "quests:new", "write a quest to start from")
    new.add_argument("kind", choices=["quest"])
    new.add_argument("file", nargs="?", type=Path, metavar="FILE", help="standard output if left out")
    new.add_argument("--from", dest="source", metavar="MAP", help="take the rooms from this map")

    command("setup", "setup:run", "connect the bot to Discord, step by step")
    command("doctor", "doctor:run", "check the installation")
    command("backup", "backups:backup", "copy the database, while people play").add_argument(
        "file", type=Path, metavar="FILE"
    )
    command("restore", "backups:restore", "put a backup in the database's place").add_argument(
        "file", type=Path, metavar="FILE"
    )
    transfer = command("transfer", "transfer:run", "move everything between SQLite and PostgreSQL")
    transfer.add_argument("source", metavar="FROM_URL")
    transfer.add_argument("target", metavar="TO_URL")
    return parser


def _numbers(text: str) -> list[int]:
    try:
        return [int(part) for part in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError("give numbers between commas, such as 0,1") from None
