"""All that `/loadmap` and `lamplighter check` say of a file: how it reads, and which games can play it."""

import asyncio
import gc
import logging
import pickle
import sys
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from bot.engine import AnyGame, Content, Problem, ReadOptions, counted, listed
from bot.formats.errors import UNKNOWN
from bot.games.registry import installed_games
from bot.host.catalog import Catalog, why_unsuited

log = logging.getLogger(__name__)

# `-I` keeps the working folder off the child's path, which then becomes the one that it is given.
_CHILD = "import sys; sys.path[:] = sys.argv[1:]; from bot.features.library.check import run_child; run_child()"


class Report(Struct, frozen=True):
    """A file that reads but fails its proof has both `content` and `errors`."""

    format: str
    content: Content | None = None
    errors: tuple[Problem, ...] = ()
    warnings: tuple[Problem, ...] = ()
    notes: tuple[str, ...] = ()
    suits: tuple[str, ...] = ()  # the names of the games that can play it
    unsuited: dict[str, str] = {}  # why not, by a label such as `wumpus` or `pvz (siege)`

    @property
    def playable(self) -> bool:
        return self.content is not None and not self.errors and bool(self.suits)


def check_file(catalog: Catalog, data: bytes, filename: str, options: ReadOptions) -> Report:
    """Read a file and try it against every game. A large one takes a while: the bot uses `check_in_process`."""
    reading = catalog.read(data, filename, options)
    content = reading.content
    if content is None:
        return Report(reading.format, None, reading.errors, reading.warnings)
    reasons = {game: why_unsuited(game, content) for game in catalog.games if _is_related(game, content)}
    suited = [game for game, reason in reasons.items() if reason is None]
    proofs = [] if reading.errors else [game.prove(content) for game in suited]
    unsuited = {}
    for game, reason in reasons.items():
        usual = catalog.find(game.about.name)
        if reason and (game is usual or reason != reasons.get(usual)):
            unsuited[game.about.name if game is usual else f"{game.about.name} ({game.about.mode})"] = reason
    return Report(
        reading.format,
        content,
        errors=reading.errors + tuple(dict.fromkeys(error for proof in proofs for error in proof.errors)),
        warnings=reading.warnings + tuple(dict.fromkeys(warning for proof in proofs for warning in proof.warnings)),
        notes=tuple(dict.fromkeys(note for proof in proofs for note in proof.notes)),
        suits=tuple(dict.fromkeys(game.about.name for game in suited)),
        unsuited=unsuited,
    )


def _is_related(game: AnyGame, content: Content) -> bool:
    """Whether anyone might expect the game to play this kind of content."""
    related = isinstance(content, game.content_type) or issubclass(game.content_type, type(content))
    return related and bool(game.about.default_map)


async def check_in_process(data: bytes, filename: str, options: ReadOptions, timeout: float) -> Report:
    """`check_file` in a child process, which blocks no player and is killed after `timeout` seconds."""
    pipe = asyncio.subprocess.PIPE
    command = (sys.executable, "-I", "-c", _CHILD, *_import_path())
    child = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, stderr=pipe)
    try:
        async with asyncio.timeout(timeout):
            answer, complaints = await child.communicate(pickle.dumps((data, filename, options)))
    except TimeoutError:
        slow = Problem(0, f"Checking the file took more than {timeout:g} seconds.", "Try again, or make it smaller.")
        return Report(UNKNOWN, errors=(slow,))
    finally:
        if child.returncode is None:
            with suppress(ProcessLookupError):
                child.kill()
            await child.communicate()  # `wait` would hang on a pipe that is still full
    if child.returncode:
        log.error("Checking %r ended with %s: %s", filename, child.returncode, complaints.decode(errors="replace"))
        return Report(UNKNOWN, errors=(Problem(0, "The check of the file broke off.", "Try again in a moment."),))
    report: Report = pickle.loads(answer)
    return report


def run_child() -> None:
    gc.disable()  # the process is about to end, so collecting would only cost time
    pickle.dump(check_file(Catalog(installed_games()), *pickle.load(sys.stdin.buffer)), sys.stdout.buffer)


def _import_path() -> list[str]:
    """This process's own path, less the working folder unless that is where this very code lives."""
    home, here = Path(__file__).resolve().parents[3], Path.cwd()
    folders = [Path(entry).resolve() for entry in sys.path]
    return [str(folder) for folder in (*folders, home) if folder != here or folder == home]


def summary_lines(report: Report) -> list[str]:
    """What was read and what it suits, as plain text. It quotes the map, so a front end must escape it."""
    if report.content is None:
        opening = "Not read as any format" if report.format == UNKNOWN else f"Read as the {report.format} format"
        return [f"{opening}: {counted(len(report.errors), 'error')}."]
    suits = [] if report.errors else [f"Suits {listed(report.suits) or 'no game'}."]
    unsuited = [f"Not for {label}: {reason}" for label, reason in report.unsuited.items()]
    return [*report.content.summary(), *suits, *unsuited, *report.notes]


def report_lines(report: Report) -> list[str]:
    """The whole report: the summary, then every error and warning."""
    lines = summary_lines(report)
    for noun, problems in (("error", report.errors), ("warning", report.warnings)):
        if problems:
            lines += ["", f"{counted(len(problems), noun)}:", *map(str, problems)]
    return lines
