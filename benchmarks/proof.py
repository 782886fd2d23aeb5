"""Measures the CPU time to prove and to hint quests: bundled ones, quizzes, shops, and 100 rooms with 20 keys."""

import resource
import time
from collections.abc import Iterator

from bot.engine import Content, Dice, Setup
from bot.games.quest.definition import QuestWorld
from bot.games.quest.file.reader import read_quest
from bot.games.quest.game import QuestGame
from tests.support.big_quests import SHAPES, big_quest, quiz, shop, tokens
from tests.support.catalog import bundled_world


def _worlds() -> Iterator[tuple[str, Content | None]]:
    yield from ((name, bundled_world(name)) for name in ("tutorial", "campaign"))
    counting = {
        "40 questions in one room": quiz(40, 1),
        "20 questions in 10 open rooms": quiz(20, 10),
        "any 20 of 30 tokens": tokens(20, 30),
        "a shop of 8 wares": shop(8, wages=False),
        "a shop of 6 wares, and wages": shop(6, wages=True),
        "a shop of 16 wares, and wages": shop(16, wages=True),
    }
    yield from ((name, read_quest(text).content) for name, text in counting.items())
    for shape in SHAPES:
        for in_the_open in (False, True):
            for spends in (False, True):
                name = f"{shape}, keys {'in the open' if in_the_open else 'spread out'}{', spent' if spends else ''}"
                yield name, read_quest(big_quest(shape, in_the_open, spends)).content


def main() -> None:
    game = QuestGame()
    print(f"{'Quest':48} {'Proof':>7} {'Hint':>7}  Result")
    for name, world in _worlds():
        assert isinstance(world, QuestWorld)
        began = time.process_time()
        findings = game.prove(world)
        proved = time.process_time()
        game.hint(world, game.start(world, Setup(Dice("1"))).state, (), again=True)
        hinted = time.process_time()
        dead_ends = sum(problem.cause.startswith("A player can get stuck") for problem in findings.warnings)
        partial = any(problem.cause.startswith("Not proven") for problem in findings.warnings)
        verdict = "winnable" if findings.notes else "unwinnable" if findings.errors else "not proven"
        result = f"{verdict}, {dead_ends} dead ends{' and maybe more' if partial else ''}"
        print(f"{name:48} {proved - began:6.2f}s {hinted - proved:6.2f}s  {result}", flush=True)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MiB")


if __name__ == "__main__":
    main()
