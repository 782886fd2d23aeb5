"""Feed the map readers damaged files: each must give a sound map or a clear refusal, and quickly.

python -m benchmarks.fuzz [--seconds 150] [--seed 2]
"""

import argparse
import random
import time
from collections import Counter

from tests.support.fuzz import SEEDS, fault, mutant


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=150, help="of CPU")
    parser.add_argument("--seed", type=int, default=2)
    args = parser.parse_args()
    chance = random.Random(args.seed)
    faults: Counter[str] = Counter()
    tried = 0
    while time.process_time() < args.seconds:
        for name, text in SEEDS.items():
            data, options = mutant(text, chance)
            tried += 1
            if found := fault(data, options):
                if not faults[found]:
                    print(f"{name}: {found}\n  {options}\n  {data[:2000]!r}", flush=True)
                faults[found] += 1
    print(f"{tried:,} files, {faults.total():,} faults")
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
