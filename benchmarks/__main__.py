"""Run every benchmark in turn, or those named: `python -m benchmarks turns coach`."""

import subprocess
import sys

ALL = (
    "baseline",
    "crowds",
    "turns",
    "reading",
    "fuzz",
    "pictures",
    "proof",
    "small_quests",
    "retention",
    "upgrade",
    "coach",
    "coach_odds",
    "siege",
    "taps",
)

for name in sys.argv[1:] or ALL:
    print(f"\n== {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)  # apart, so that no cache is shared
