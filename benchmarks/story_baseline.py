"""Measures CPU a story's turn beside `frotz_bot`: `python -m benchmarks.story_baseline FOLDER`.

Each bot runs as a process against the loopback Discord, in alternate rounds, and 30 players each type 20 lines.
It needs dfrotz, which plays only Z-code. So beside a Glulx story it plays advent.z5.
"""

import argparse
import asyncio
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks import frotz_bot
from benchmarks.stories import LINES, TIMED, find
from tests.support.loopback import Loopback, usage

ADMIN, PLAYERS, GUILD = 1, range(2, 32), 1 << 40


async def measure(story: Path, frotz: str | None) -> float:
    """Return the milliseconds of CPU a turn. With no `frotz`, they are the real bot's."""
    with tempfile.TemporaryDirectory() as folder:
        async with Loopback(Path(folder)) as discord:

            async def ask(player: int, command: str, **options: object) -> str:
                card = await discord.ask(discord.command(player, command, GUILD, **options))
                return str(card["embeds"][0]["description"])

            async def read(player: int) -> None:
                answers = {await ask(player, "do", text=line) for line in LINES * 2}
                assert len(answers) >= len(LINES) // 2, f"the story was not played: {answers}"

            if frotz:
                bot = await discord.serve(frotz_bot.__file__, frotz, str(story), program=sys.executable)
            else:
                bot = await discord.serve()
                file = story.name, story.read_bytes()
                await discord.ask(discord.command(ADMIN, "loadmap", GUILD, file=file, name="tale"))
            await asyncio.gather(*(ask(player, "play", game="story", map="tale") for player in PLAYERS))
            before = usage(bot).cpu_seconds
            await asyncio.gather(*map(read, PLAYERS))
            return (usage(bot).cpu_seconds - before) * 1000 / (len(PLAYERS) * len(LINES) * 2)


async def compare(story: Path, beside: Path, frotz: str, rounds: int) -> None:
    runs = [(await measure(story, None), await measure(beside, frotz)) for _ in range(rounds)]
    ours, theirs = map(statistics.median, zip(*runs, strict=True))
    print(f"{story.name:32}{ours:10.2f}{theirs:10.2f}{ours / theirs:8.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=lambda name: Path(name).resolve())
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    frotz = shutil.which("dfrotz", path=f"{os.environ['PATH']}:/usr/games")
    advent = find(args.folder, "advent.z5")
    if not (frotz and advent):
        parser.error("install dfrotz, which is in Debian's frotz, and put advent.z5 in the folder")
    print(f"{'CPU a turn, ms':32}{'ours':>10}{'dfrotz':>10}{'ratio':>8}")
    for story in (story for pattern in TIMED for story in find(args.folder, pattern)):
        asyncio.run(compare(story, advent[0] if story.suffix == ".ulx" else story, frotz, args.rounds))


if __name__ == "__main__":
    main()
