"""Defines the errors that the readers need to tell apart."""

from bot.engine import Problem

UNKNOWN = "unknown"  # the format of a file that is no map at all


class MissingRoom(Problem, frozen=True):
    """Describes an exit to a room that does not exist, in a record that is otherwise well formed."""


class Unreadable(Exception):
    """Signals a fault past which there is no point in reading on."""

    def __init__(self, line: int, cause: str, fix: str) -> None:
        super().__init__(cause)
        self.problem = Problem(line, cause, fix)
