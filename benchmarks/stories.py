"""Runs other people's test suites through the host, and times some stories: `python -m benchmarks.stories FOLDER`.

Every turn is played in a worker, from the save that the turn before committed. Files are found by name, at any depth:

    czech.z3, .z4, .z5 and .z8; praxix.z5; glulxercise.ulx
    *.regtest, each with its story in the same folder or the one above
    ink-proof's cases: a transcript.txt, with bytecode.json or a compiled story.ink.json beside it
    to time: zork1.z3, advent.z5, lostpig.z8, advent.ulx and tiny-house*.ulx
"""

import argparse
import asyncio
import json
import random
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import aclosing
from itertools import count, cycle, islice
from pathlib import Path

from benchmarks.regtest import read_script
from bot.app import App
from bot.content.maps import MapChoice
from bot.engine import TYPED, Action, ReadOptions, unstyled
from bot.features.play import start
from bot.features.play.start import PlayOptions
from bot.host.request import Caller
from bot.host.screen import Screen
from bot.storage.backends.sqlite import FILE_SIZE
from bot.storage.opening import open_database
from bot.storage.tables import worlds
from bot.terminal.display import controls

SELF_CHECKING = {  # the lines to type, and what the story then says if all is well
    "czech.z[3458]": ((), "Failed: 0"),
    "praxix.z5": (("all",), "All tests passed."),
    "glulxercise.ulx": (("all",), "All tests passed."),
}
NEED_GRAPHICS_WINDOWS = ("graphwintest.gblorb",)
LEAST_INK_PROOF = 131
TIMED = ("zork1.z3", "advent.z5", "lostpig.z8", "advent.ulx", "tiny-house*.ulx")
LINES = ("look", "inventory", "north", "take all", "east", "examine me", "south", "drop all", "west", "wait")
TO_THE_CELLAR = ("n", "e", "open window", "w", "w", "take all", "light lamp", "move rug", "open trap door", "d")

_ids = count(1)


class Player:
    """Plays as someone new, with no saved files, and keeps the last card that they saw."""

    def __init__(self, app: App) -> None:
        self._app, self._caller = app, Caller(id=next(_ids), name="Player", guild=1, in_terminal=True)
        self.card = Screen(title="")

    async def start(self, story: Path) -> bool:
        """Start a story, and return False if its file is refused or it cannot begin."""
        data = story.read_bytes()
        if content := self._app.catalog.read(data, story.name, ReadOptions()).content:
            stored = worlds.pack(content, data)
            async with self._app.services.db.transaction() as tx:
                await worlds.put(tx, stored)
            options = PlayOptions(game="story", map=MapChoice(story.name, stored.hash), seed=1)
            self.card = await self._app.host.serve(self._caller, lambda request: start.play(request, options))
        return self.card.turn_ref is not None

    async def type(self, line: str) -> None:
        self.card = await self._app.host.type_line(self._caller, line)

    async def act(self, action: Action) -> None:
        if action.verb == TYPED:
            await self.type(action.words)
        else:
            self.card = await self._app.host.press(self._caller, action, self.card.turn_ref)


def find(folder: Path, pattern: str) -> list[Path]:
    """Return one file of each name."""
    return list({path.name: path for path in sorted(folder.rglob(pattern))}.values())


async def self_checking(app: App, folder: Path) -> bool:
    outcomes = []
    for pattern, (lines, verdict) in SELF_CHECKING.items():
        for story in find(folder, pattern):
            player = Player(app)
            await player.start(story)
            for line in lines:
                await player.type(line)
            outcomes.append(verdict in unstyled(player.card.text))
            print(f"{story.name:32}{'passed' if outcomes[-1] else 'FAILED'}")
    return all(outcomes)


async def regtests(app: App, folder: Path) -> bool:
    """Run the scripts. A check is skipped if it is about graphics, or follows input that a player cannot give."""
    failures = 0
    for script in find(folder, "*.regtest"):
        name, tests = read_script(script)
        story = next((each / name for each in script.parents[:2] if (each / name).is_file()), None)
        if story is None or name in NEED_GRAPHICS_WINDOWS or not await Player(app).start(story):
            print(f"{script.name:32}not run: its story is missing or unsupported")
            continue
        tally = Counter[bool | None]()
        for steps in tests:
            player = Player(app)
            await player.start(story)
            for step in steps:
                if step.action:
                    await player.act(step.action)
                for check in step.checks:
                    outcome = check.passes(player.card) if step.is_supported else None
                    tally[outcome] += 1
                    if outcome is False:
                        print(f"  {script.name}:{check.line_number}: {check.source}")
        print(f"{script.name:32}{tally[True]} checks passed, {tally[False]} failed, {tally[None]} skipped")
        failures += tally[False]
    return not failures


async def ink_proof(app: App, folder: Path) -> bool:
    """Run ink-proof's cases, but for those that it hides itself."""
    cases = sorted(path.parent for path in folder.rglob("transcript.txt") if path.with_name("metadata.json").exists())
    cases = [case for case in cases if not json.loads((case / "metadata.json").read_bytes()).get("hide")]
    failed = [case.name for case in cases if not await ink_case_passes(Player(app), case)]
    if cases:
        print(f"{'ink-proof':32}{len(cases) - len(failed)} of {len(cases)} passed. Failed: {', '.join(failed)}")
    return not cases or len(cases) - len(failed) >= LEAST_INK_PROOF


async def ink_case_passes(player: Player, case: Path) -> bool:
    """Return whether a case's lines of text match. A card has no blank lines at its ends."""
    story = next(filter(Path.exists, (case / "bytecode.json", case / "story.ink.json")), None)
    if story is None or not await player.start(story):
        return False
    shown, answers = [], (case / "input.txt").read_text("utf-8").split()
    while True:
        shown.append(unstyled(player.card.text).removeprefix("The story says nothing."))
        labels = [button.label for button in controls(player.card) if button.action.verb == "choose"]
        shown += [label.replace(".", ":", 1) for label in labels]
        if not labels or not answers:
            break
        await player.type(answers.pop(0))
    expected = re.sub(r"(?m)^\?>", "", (case / "transcript.txt").read_text("utf-8-sig"))
    return _lines("\n".join(shown)) == _lines(expected)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


async def timings(app: App, folder: Path) -> None:
    for story in (story for pattern in TIMED for story in find(folder, pattern)):
        player, times = Player(app), []
        await player.start(story)
        for line in LINES * 20:
            began = time.perf_counter()
            await player.type(line)
            times.append(time.perf_counter() - began)
        print(f"{story.name:32}{statistics.median(times) * 1000:.1f} ms a turn, median, with its commit")


async def storage(app: App, folder: Path) -> None:
    """Measure what a long game stores. The player wanders, and begins again now and then so as not to be stuck."""

    async def size() -> int:
        [(used,)] = await app.services.db.query(FILE_SIZE)
        return int(used)

    for story in find(folder, "zork1.z3"):
        player, chance = Player(app), random.Random(1)
        await player.start(story)
        before = await size()
        for line in islice(cycle([*TO_THE_CELLAR, *chance.choices(LINES, k=88), "restart", "y"]), 1000):
            await player.type(line)
        print(f"{story.name:32}{(await size() - before) / 1024:.0f} KiB stored for 1,000 turns")


async def run(folder: Path) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        async with open_database(f"sqlite:///{scratch}/stories.db") as db, aclosing(App(db, flood_rate=0)) as app:
            outcomes = [await suite(app, folder) for suite in (self_checking, regtests, ink_proof)]
            await timings(app, folder)
            await storage(app, folder)
    return all(outcomes)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if not folder.is_dir():
        parser.error(f"{folder} is not a folder")
    sys.exit(not asyncio.run(run(folder)))
