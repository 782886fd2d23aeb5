"""How a reader gives up."""

from bot.engine import Problem

UNKNOWN = "unknown"  # the format of a file that is no map at all


class Unreadable(Exception):
    """A fault past which there is no point in reading on."""

    def __init__(self, line: int, cause: str, fix: str) -> None:
        super().__init__(cause)
        self.problem = Problem(line, cause, fix)
