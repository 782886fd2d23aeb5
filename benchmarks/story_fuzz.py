"""Damage stories and play them: each must be refused, stop with a `Fault` or play on, and in good time.

python -m benchmarks.story_fuzz FILE_OR_FOLDER... [--seconds 150] [--seed 1] [--kind ink] [--case 17]

Cases run in a child process. bink may abort it or loop for ever, as it may a worker, so for Ink those two are counted
and are not failures. `--case` runs one case again in this process.
"""

import argparse
import multiprocessing
import random
import re
import resource
import sys
import time
import traceback
from collections import Counter
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path

from bot.interpreters import player
from bot.interpreters.files import is_story, read_story
from bot.interpreters.storage import Files
from bot.interpreters.story import Unplayable
from bot.interpreters.turns import Choice, Input, Key, Line, Link, Output, Tick, Wants
from bot.interpreters.wasm.subset import Fault

TURNS = 8
DEADLINES = {"zcode": 20, "glulx": 20, "ink": 1}  # seconds for all the turns of a case
CHILD_MEMORY = 1 << 30
LINES = ("look", "n", "take all", "i", "save", "restore", "undo", "restart", "yes", "help", "", "é€ " * 99, "a.b,c")
KEYS = (" ", "return", "q", "n", "down", "escape", "€")
INK_TOKEN = re.compile(rb'"(?:[^"\\]|\\.)*"|-?\d+|null|true|false')
INK_VALUES = (b"null", b"-1", b"0", b"2147483647", b"1e99", b"[]", b"{}", b'""', b'"\\u0000"', b'"done"', b'"/"')
HUNG, DIED = "passed the deadline", "ended the process"


def mutate_binary(data: bytes, chance: random.Random) -> bytes:
    """Damage a file, mostly near its start, where its tables are, or its end, where a Blorb's metadata may be."""
    mutant = bytearray(data)
    start, end = chance.choice([(0, 64), (0, 400), (0, 20_000), (-3000, None), (0, None), (0, None)])
    places = range(len(data))[start:end]
    for _ in range(chance.choice((1, 2, 5, 20, 200)) if len(places) > 400 else chance.randint(1, 3)):
        at = chance.choice(places)
        piece = chance.choice((b"\0", b"\xff", b"\xff" * 4, chance.randbytes(1), chance.randbytes(2)))
        mutant[at : at + len(piece)] = piece
    return bytes(mutant)


def mutate_ink(data: bytes, chance: random.Random) -> bytes:
    """Replace whole values, so that most mutants are still JSON and reach the runtime."""
    tokens = list(INK_TOKEN.finditer(data))
    chosen = chance.sample(tokens, min(len(tokens), chance.choice((1, 1, 2, 5))))
    for token in sorted(chosen, key=re.Match.start, reverse=True):
        value = chance.choice(INK_VALUES) if chance.random() < 0.3 else chance.choice(tokens)[0]
        data = data[: token.start()] + value + data[token.end() :]
    return data


def any_input(output: Output, chance: random.Random) -> Input:
    match output.wants:
        case Wants.LINE:
            return Line(chance.choice(LINES))
        case Wants.KEY:
            return Key(chance.choice(KEYS))
        case Wants.CHOICE:
            return Choice(chance.randrange(len(output.choices)))
    return Link(chance.choice(list(output.links))) if output.links else Tick()


def run_case(path: Path, kind: str, seed: str) -> str:
    """Play one damaged story, and return how it ended. Whatever this raises is a bug."""
    chance = random.Random(seed)
    data = (mutate_ink if kind == "ink" and chance.random() < 0.9 else mutate_binary)(path.read_bytes(), chance)
    if chance.random() < 0.05:
        data = data[: chance.choice((chance.randrange(100), chance.randrange(len(data))))]
    is_story(data)
    try:
        story, files = read_story(data, path.name), Files({})
        output = player.start(story, chance.getrandbits(63), files)
        player.kinds_of(story, ["lamp", "é"])
        for _ in range(TURNS):
            if output.wants is not Wants.NOTHING:
                output = player.resume(story, output.snapshot, any_input(output, chance), files)
                "".join([output.text, *output.panel, *output.choices]).encode()  # it can be sent
    except Unplayable:
        return "refused"
    except Fault as fault:
        if fault.__cause__:  # such as a snapshot that the machine wrote and cannot read
            raise
        return f"fault: {str(fault).partition(' (')[0]}"
    return "played"


def serve(connection: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (CHILD_MEMORY, CHILD_MEMORY))
    while True:
        case = connection.recv()
        try:
            connection.send(run_case(*case))
        except Exception:
            connection.send(traceback.format_exc())


class Child:
    def __init__(self) -> None:
        self._connection, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.Process(target=serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()

    def run(self, path: Path, kind: str, seed: str) -> str:
        self._connection.send((path, kind, seed))
        try:
            return str(self._connection.recv()) if self._connection.poll(DEADLINES[kind]) else HUNG
        except EOFError:
            return DIED

    def stop(self) -> None:
        self._process.kill()
        self._process.join()


def playable_files(paths: list[Path]) -> dict[str, list[Path]]:
    by_kind: dict[str, list[Path]] = {}
    for path in sorted(file for given in paths for file in (given, *given.rglob("*")) if file.is_file()):
        try:
            kind = read_story(path.read_bytes(), path.name).kind
        except Unplayable:
            continue
        by_kind.setdefault(kind, []).append(path)
    return by_kind


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--seconds", type=float, default=150)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kind", choices=("zcode", "glulx", "ink"))
    parser.add_argument("--case", type=int)
    options = parser.parse_args()
    files = playable_files(options.paths)
    kinds = [kind for kind in sorted(files) if options.kind in (None, kind)]
    if not kinds:
        parser.error("found no story to damage")

    def case(number: int) -> tuple[Path, str, str]:
        kind, seed = kinds[number % len(kinds)], f"{options.seed} {number}"
        return random.Random(f"file {seed}").choice(files[kind]), kind, seed

    if options.case is not None:
        print(run_case(*case(options.case)))
        return 0
    outcomes: Counter[tuple[str, str]] = Counter()
    child, end, failures = Child(), time.monotonic() + options.seconds, 0
    for number in count():
        if time.monotonic() > end:
            break
        path, kind, seed = case(number)
        outcome = child.run(path, kind, seed)
        if lost := outcome in (HUNG, DIED):
            child.stop()
            child = Child()
        if outcome.startswith("Traceback") or (lost and kind != "ink"):
            failures += 1
            print(f"Case {number}, from {path.name}: {outcome}", flush=True)
        outcomes[kind, outcome.splitlines()[-1]] += 1
    child.stop()
    for (kind, outcome), times in sorted(outcomes.items()):
        print(f"{kind:6}{times:7}  {outcome}")
    print(f"{outcomes.total()} cases, {failures} failures")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
