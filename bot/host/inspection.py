"""All that `/loadmap` and `lamplighter check` say of a file: how it reads, and which games can play it."""

import gc
import logging
import sys
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from bot.engine.game import CLASSIC
from bot.engine.problem import Problem
from bot.engine.text import counted, listed, shortened
from bot.engine.world import World
from bot.formats import Options, read_map
from bot.formats.decoding import refusal
from bot.formats.reading import UNKNOWN
from bot.games import all_games

log = logging.getLogger(__name__)

# `-I` keeps the working folder off the child's path, which then becomes the one that it is given.
_CHILD = "import sys; sys.path[:] = sys.argv[1:]; from bot.host.inspection import answer_parent; answer_parent()"


class Report(Struct, frozen=True):
    """A quest that reads but cannot be won has both a `world` and `errors`."""

    format: str
    world: World | None = None
    errors: tuple[Problem, ...] = ()
    warnings: tuple[Problem, ...] = ()
    notes: tuple[str, ...] = ()
    suits: tuple[str, ...] = ()  # the names of the games that can play it
    unsuited: dict[str, str] = {}  # why not, by a label such as `wumpus` or `pvz (siege)`

    @property
    def playable(self) -> bool:
        return self.world is not None and not self.errors and bool(self.suits)


def inspect_map(data: bytes, filename: str, options: Options) -> Report:
    """Read a file and try it against every game. A large one takes a while: the bot uses `inspect_apart`."""
    reading = read_map(data, filename, options)
    world = reading.world
    if world is None:
        return Report(reading.format, None, reading.errors, reading.warnings)
    reasons = {(game.about.name, game.about.mode): game.unsuited(world) for game in all_games()}
    suited = [game for game in all_games() if reasons[game.about.name, game.about.mode] is None]
    proofs = [] if reading.errors else [game.prove(world) for game in suited]
    return Report(
        reading.format,
        world,
        errors=reading.errors + tuple(dict.fromkeys(error for proof in proofs for error in proof.errors)),
        warnings=reading.warnings + tuple(dict.fromkeys(warning for proof in proofs for warning in proof.warnings)),
        notes=tuple(dict.fromkeys(note for proof in proofs for note in proof.notes)),
        suits=tuple(dict.fromkeys(game.about.name for game in suited)),
        unsuited={
            name if mode == CLASSIC else f"{name} ({mode})": reason
            for (name, mode), reason in reasons.items()
            if reason and (mode == CLASSIC or reason != reasons.get((name, CLASSIC)))
        },
    )


async def inspect_apart(data: bytes, filename: str, options: Options, patience: float) -> Report:
    """`inspect_map` in a child process, which holds up no player and is killed after `patience` seconds."""
    import asyncio  # the child imports this module too, and starts sooner without it

    if problem := refusal(data):
        return Report(UNKNOWN, errors=(problem,))
    pipe = asyncio.subprocess.PIPE
    command = (sys.executable, "-I", "-c", _CHILD, *_import_path())
    child = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, stderr=pipe)
    try:
        async with asyncio.timeout(patience):
            answer, complaints = await child.communicate(msgspec.msgpack.encode((data, filename, options)))
    except TimeoutError:
        slow = Problem(0, f"Checking the file took more than {patience:g} seconds.", "Try again, or make it smaller.")
        return Report(UNKNOWN, errors=(slow,))
    finally:
        if child.returncode is None:
            with suppress(ProcessLookupError):
                child.kill()
            await child.communicate()  # `wait` would hang on a pipe that is still full
    if complaints or child.returncode:
        log.error("Checking %r ended with %s: %s", filename, child.returncode, complaints.decode(errors="replace"))
    if child.returncode:
        return Report(UNKNOWN, errors=(Problem(0, "The check of the file broke off.", "Try again in a moment."),))
    return msgspec.json.decode(answer, type=Report)


def answer_parent() -> None:
    """The child's side of `inspect_apart`."""
    gc.disable()  # the process is about to end, so collecting would only cost time
    question = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=tuple[bytes, str, Options])
    sys.stdout.buffer.write(msgspec.json.encode(inspect_map(*question)))


def _import_path() -> list[str]:
    """This process's own path, less the working folder unless that is where this very code lives."""
    home, here = Path(__file__).resolve().parents[2], Path.cwd()
    folders = [Path(entry).resolve() for entry in sys.path]
    return [str(folder) for folder in (*folders, home) if folder != here or folder == home]


def summary_lines(report: Report) -> list[str]:
    """What was read and what it suits, as plain text. It quotes the map, so a front end must escape it."""
    world = report.world
    read_as = f"Read as the {report.format} format"
    if world is None:
        opening = "Not read as any format" if report.format == UNKNOWN else read_as
        return [f"{opening}: {counted(len(report.errors), 'error')}."]
    exits = sum(len(room.exits) for room in world.rooms)
    lines = [f"{read_as}: {counted(len(world.rooms), 'room')} and {counted(exits, 'exit')}."]
    if world.title:
        lines.append(f"Title: {shortened(world.title, 100)}")
    if grid := world.grid:
        edges = "wraps around" if grid.wraps else "stops at the edge"
        lines.append(f"The grid is {grid.width} wide and {grid.height} high, and {edges}.")
    lines.append(f"Start: {shortened(world.rooms[world.start].name, 100)}")
    if not report.errors:
        lines.append(f"Suits {listed(report.suits) or 'no game'}.")
    lines += [f"Not for {label}: {reason}" for label, reason in report.unsuited.items()]
    return [*lines, *report.notes]


def report_lines(report: Report) -> list[str]:
    """The whole report: the summary, then every error and warning."""
    lines = summary_lines(report)
    for noun, problems in (("error", report.errors), ("warning", report.warnings)):
        if problems:
            lines += ["", f"{counted(len(problems), noun)}:", *map(str, problems)]
    return lines
