"""Measures the map readers: on maps up to the limit, on awkward files, and through the child process."""

import asyncio
import time
from contextlib import aclosing

from bot.engine import ReadOptions
from bot.features.library.check import check_upload
from bot.formats.limits import MAX_BYTES, MAX_ROOMS
from bot.workers.pool import SHARED, WorkerPool
from tests.support.catalog import CATALOG, read_map
from tests.support.map_files import REPEATS, WRITERS

AWKWARD = (
    ("", "1|a|b|-1|-1|-1|-1|\n"),
    ("", "1|a|b|-1|-1|-1|-1|"),
    ("0|a|", "wrapped text\n"),
    ("0|a|", "wrapped text\\\n"),
    ("0|a|b|-1|-1|-1|-1|\n", "a stray line\n"),
    ("0|a|", "|"),
    ("0|a|", " "),
    ("0|a|", "~"),
    ("0|a|", "a~~ "),
    ("0,a,b,,,,\n", '"'),
    ("0,a,b,,,,\n", '"a'),
    ("0,a,b,,,,\n", ","),
    ("0,a,b,,,,\n", '"",' * 9 + "\n"),
    ("0,a,b,,,,\n1,", "\\"),
    ("", "[1]"),
    ("[0] a", " 1"),
    ("[0] a", "1"),
    ("", "[1] " + "1 " * 150 + "N\n"),
    ("", "[1] " + "a " * 150 + "N\n"),
    ("1 2 3\n", "1 " * 100 + "\n"),
    ("1 2 3\n4", "-"),
    ("1 2 3\n4 ", " "),
    ("<trizbort><map>", "<a/>"),
    ("<trizbort><map>", "<line><point/></line>"),
    ("<trizbort><map><room id='1'><objects>", "["),
    ("<trizbort>", "<a>"),
    ('{"elements":[', "{},"),
    ('{"elements":', "["),
    ("", "an area of moor\n"),
)


def cpu_seconds(data: bytes) -> float:
    def once() -> float:
        began = time.process_time()
        read_map(data, "map")
        return time.process_time() - began

    return min(once() for _ in range(REPEATS))


async def check_in_new_worker(data: bytes) -> None:
    async with aclosing(WorkerPool()) as pool:
        await pool.run(SHARED, check_upload, CATALOG, data, "map", ReadOptions())


def wall_seconds_apart(data: bytes) -> float:
    def once() -> float:
        began = time.perf_counter()
        asyncio.run(check_in_new_worker(data))
        return time.perf_counter() - began

    return min(once() for _ in range(REPEATS))


def main() -> None:
    print(f"{'Best of 3, in ms':18}{'2,500 rooms':>14}{'10,000 rooms':>14}{'whole check':>14}")
    print(f"{'':18}{'CPU':>14}{'CPU':>14}{'wall':>14}")
    for write in WRITERS:
        small, large = write(MAX_ROOMS // 4).encode(), write(MAX_ROOMS).encode()
        reading = read_map(large, "map")
        if reading.content is None:
            raise SystemExit(f"{write.__name__}: {reading.errors[0]}")
        times = cpu_seconds(small), cpu_seconds(large), wall_seconds_apart(large)
        print(f"{write.__name__:18}" + "".join(f"{seconds * 1000:14.0f}" for seconds in times))
    awkward = []
    for opening, piece in AWKWARD:
        data = (opening + piece * ((MAX_BYTES - len(opening)) // len(piece))).encode()
        awkward.append((cpu_seconds(data), opening + piece[:20]))
    print(f"\nThe slowest of {len(AWKWARD)} awkward files of 2 MiB, in ms of CPU")
    for seconds, start in sorted(awkward, reverse=True)[:5]:
        print(f"{seconds * 1000:6.0f}  {start!r}…")


if __name__ == "__main__":
    main()
