"""How long a map picture takes: python -m benchmarks.pictures

Times are CPU milliseconds. `first` includes laying the map out, which is then cached; `again` is the median of the
later pictures. Exits 1 if a bundled map's picture takes more than the budget.
"""

import sys
import time
from collections.abc import Callable, Iterator
from io import BytesIO
from random import Random
from statistics import median

from PIL import Image

from benchmarks.catalog import CATALOG, bundled_world
from bot.engine import CARDINALS, Chart, Direction, Grade, Leg, Mark, Room, World
from bot.games.wumpus.coach import charts
from bot.pictures import draw
from bot.pictures.alt_text import describe

BUDGET_MS = 50
LARGEST = 10_000


def cpu_ms(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return (time.process_time() - started) * 1000


def report(label: str, chart: Chart, poster: bool = False, repeats: int = 9) -> float:
    pictures: list[bytes] = []
    first, *later = (cpu_ms(lambda: pictures.append(draw(chart, poster))) for _ in range(1 + repeats))
    width, height = Image.open(BytesIO(pictures[0])).size
    words = cpu_ms(lambda: describe(chart))
    size = f"{width}×{height}"
    print(f"{label:<28}{first:>7.0f}{median(later):>7.0f}{words:>7.1f}{size:>12}{len(pictures[0]) / 1000:>7.0f}")
    return median(later)


def explored(world: World) -> Chart:
    return Chart(world=world, here=world.start, visited=frozenset(range(len(world.rooms))))


def reviewed(world: World) -> Chart:
    """A busy hunt: a mark in every cave, and a route of twelve steps."""
    walk = [world.start]
    for number in range(12):
        choices = world.neighbours[walk[-1]]
        walk.append(choices[number % len(choices)])
    route = tuple(Leg(n + 1, walk[n], walk[n + 1], tuple(Grade)[n % len(Grade)]) for n in range(12))
    every = [mark for mark in vars(charts).values() if isinstance(mark, Mark)]
    marks: dict[int, tuple[Mark, ...]] = {cave: (every[cave % len(every)],) for cave in range(len(world.rooms))}
    return Chart(
        world=world, here=walk[-1], visited=frozenset(walk), whole=True, numbered=True, marks=marks, route=route
    )


def largest_worlds() -> Iterator[tuple[str, World]]:
    def world(format: str, exits: Callable[[int], dict[Direction, int]]) -> World:
        ways = ({way: to for way, to in exits(n).items() if 0 <= to < LARGEST} for n in range(LARGEST))
        return World(format, tuple(Room(str(n), f"Room {n}", "", way) for n, way in enumerate(ways)), LARGEST // 2 + 50)

    def block(n: int) -> dict[Direction, int]:
        return dict(
            zip(CARDINALS, (n - 100, n + 1 if n % 100 < 99 else -1, n + 100, n - 1 if n % 100 else -1), strict=True)
        )

    chance = Random(1)
    yield "block", world("rooms", block)
    yield "corridor", world("rooms", lambda n: {Direction.EAST: n + 1, Direction.WEST: n - 1})
    yield "tangle", world("rooms", lambda _: {way: chance.randrange(LARGEST) for way in CARDINALS})
    yield "cavern", world("caves", lambda _: {way: chance.randrange(LARGEST) for way in CARDINALS[:3]})


def main() -> None:
    print(f"{'':<28}{'first':>7}{'again':>7}{'words':>7}{'pixels':>12}{'kB':>7}")
    times = [report("cavern, a review", reviewed(bundled_world("cavern")))]
    times += (report(f"{name}, explored", explored(bundled_world(name))) for name in CATALOG.bundled)
    for name in CATALOG.bundled:
        report(f"{name}, poster", explored(bundled_world(name)), poster=True)
    for name, world in largest_worlds():
        report(f"{LARGEST:,}-room {name}", explored(world), repeats=3)
        report(f"{LARGEST:,}-room {name}, poster", explored(world), poster=True, repeats=1)
    print(f"The slowest card of a bundled map took {max(times):.0f} ms, of {BUDGET_MS} allowed.")
    sys.exit(max(times) > BUDGET_MS)


if __name__ == "__main__":
    main()
