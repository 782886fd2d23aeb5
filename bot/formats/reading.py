"""What goes into reading a map file, and what comes out."""

from msgspec import Struct

from bot.engine.problem import Problem
from bot.engine.world import World

FORMATS = ("rooms", "caves", "grid", "adjacency", "trizbort", "quest")
UNKNOWN = "unknown"  # the format of a file that is no map at all


class Options(Struct, frozen=True):
    width: int | None = None  # of a grid, which is otherwise square
    wrap: bool = False  # whether a grid's edges lead to the other side
    format: str | None = None  # one of `FORMATS`, where the content does not settle it


class Reading(Struct, frozen=True):
    """There is a `world` unless errors kept the file from being read."""

    format: str
    world: World | None = None
    errors: tuple[Problem, ...] = ()
    warnings: tuple[Problem, ...] = ()


class Unreadable(Exception):
    """A fault past which there is no point in reading on."""

    def __init__(self, line: int, cause: str, fix: str) -> None:
        super().__init__(cause)
        self.problem = Problem(line, cause, fix)
