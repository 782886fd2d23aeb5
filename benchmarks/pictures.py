"""Measures how long a map picture takes: `python -m benchmarks.pictures`.

Times are CPU milliseconds. The first table plays games, and draws every turn from its chart to a PNG with alt text.
`first` is the mean over games on a map that the process has not drawn, and `warm` over as many other games after them.
In the second, `first` includes laying the map out, and `again` is the median of the later pictures.
Exits 1 if the warm pictures of any game take more than the budget.
"""

import sys
import time
from collections.abc import Callable, Iterator
from io import BytesIO
from random import Random
from statistics import fmean, median

from PIL import Image

from bot.engine import (
    CARDINALS,
    Action,
    Chart,
    Dice,
    Direction,
    Grade,
    Leg,
    Mark,
    Room,
    Setup,
    Sight,
    Step,
    Turn,
    World,
)
from bot.games.wumpus.coach import charts
from bot.pictures import draw, render, sprites
from bot.pictures.alt_text import describe
from tests.support.catalog import BUNDLED_WORLDS, CATALOG, bundled_world

BUDGET_MS = 4
GAMES, MAX_TURNS = 10, 60
PLAYED = (
    *(("wumpus", "fair", name) for name in ("cavern", "ribbon", "beads", "net")),
    ("explore", "classic", "moor"),
    ("explore", "classic", "planetoid"),
    ("pvz", "siege", "town"),
    ("quest", "classic", "tutorial"),
    ("quest", "classic", "campaign"),
)
LARGEST = 10_000


def cpu_ms(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return (time.process_time() - started) * 1000


def turns(name: str, mode: str, map_name: str, seed: int) -> Iterator[tuple[float, int]]:
    """Return the time and size of each picture of a game. A hunt follows the hints, and other games walk at random."""
    game, world, chance = CATALOG.find(name, mode), bundled_world(map_name), Random(seed)
    step = game.start(world, Setup(Dice(str(seed)), role=next(iter(game.about.roles), "")))
    history = [Turn(Action("start"), step.events)]
    while len(history) <= MAX_TURNS and not game.ending(world, step.state):
        started = time.process_time()
        drawn = render(game.chart(world, step.state, history, Sight.KNOWN), False, True, b"")
        yield (time.process_time() - started) * 1000, len(drawn.png)
        choices = [button.action for button in game.options(world, step.state)]
        advised = game.hint(world, step.state, history, False).action if name == "wumpus" else None
        action = advised or chance.choice([it for it in choices if it.verb == "move"] * 4 + choices)
        if isinstance(played := game.play(world, step.state, action), Step):
            step = played
            history.append(Turn(action, step.events))


def report_play(name: str, mode: str, map_name: str) -> float:
    first, warm = (
        [turn for seed in range(start, start + GAMES) for turn in turns(name, mode, map_name, seed)]
        for start in (0, GAMES)
    )
    first_ms, warm_ms = (fmean(took for took, _ in each) for each in (first, warm))
    sizes = [size / 1000 for _, size in warm]
    print(f"{f'{name} on {map_name}':<28}{first_ms:>7.1f}{warm_ms:>7.1f}{fmean(sizes):>9.0f}{max(sizes):>9.0f}")
    return warm_ms


def report(label: str, chart: Chart, poster: bool = False, repeats: int = 9) -> None:
    pictures: list[bytes] = []
    first, *later = (cpu_ms(lambda: pictures.append(draw(chart, poster))) for _ in range(1 + repeats))
    width, height = Image.open(BytesIO(pictures[0])).size
    words = cpu_ms(lambda: describe(chart))
    size = f"{width}×{height}"
    print(f"{label:<28}{first:>7.0f}{median(later):>7.0f}{words:>7.1f}{size:>12}{len(pictures[0]) / 1000:>7.0f}")


def explored(world: World) -> Chart:
    return Chart(world=world, here=world.start, visited=frozenset(range(len(world.rooms))))


def reviewed(world: World) -> Chart:
    """Return the chart of a busy hunt, with a mark in every cave and a route of twelve steps."""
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
    print(f"{'':<28}{'first':>7}{'warm':>7}{'mean kB':>9}{'most kB':>9}")
    times = [report_play(*played) for played in PLAYED]
    print(f"The sprite cache holds {sprites.CACHE.currsize / 2**20:.1f} MiB.\n")
    print(f"{'':<28}{'first':>7}{'again':>7}{'words':>7}{'pixels':>12}{'kB':>7}")
    report("cavern, a review", reviewed(bundled_world("cavern")))
    for name in BUNDLED_WORLDS:
        report(f"{name}, explored", explored(bundled_world(name)))
        report(f"{name}, poster", explored(bundled_world(name)), poster=True)
    for name, world in largest_worlds():
        report(f"{LARGEST:,}-room {name}", explored(world), repeats=3)
        report(f"{LARGEST:,}-room {name}, poster", explored(world), poster=True, repeats=1)
    print(f"The slowest game took {max(times):.1f} ms for a warm picture, of {BUDGET_MS} allowed.")
    sys.exit(max(times) > BUDGET_MS)


if __name__ == "__main__":
    main()
