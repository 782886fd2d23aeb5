"""Checks the proof on small seeded quests: `python -m benchmarks.small_quests [COUNT [FIRST]]`.

The brute force types every command into the real game, on every roll of the dice, and takes no short cut.
"""

import sys
import time
from collections import Counter

from tests.support.small_quests import check


def main(count: int = 5000, first: int = 0) -> None:
    verdicts, began = Counter[str](), time.process_time()
    for seed in range(first, first + count):
        try:
            verdicts[check(seed)] += 1
        except AssertionError:
            verdicts["WRONG"] += 1
            print(f"The proof is wrong about seed {seed}.", flush=True)
    for verdict, times in verdicts.most_common():
        print(f"{times:6,} {verdict}")
    print(f"{verdicts['WRONG']} wrong of {count:,}, in {time.process_time() - began:.0f} s")
    sys.exit(bool(verdicts["WRONG"]))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
