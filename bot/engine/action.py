"""Defines what a player asks for, whether by slash command, button or typed line."""

from msgspec import Struct

from bot.engine.direction import Direction

MAX_LINE = 200
TYPED = ">"  # the verb of a line that goes to a `literal` game as it was typed


class Action(Struct, frozen=True):
    """Holds a verb and its words, such as `Action("move", "north")`. Each game decides what they mean."""

    verb: str
    words: str = ""

    def __str__(self) -> str:
        return f"{self.verb} {self.words}" if self.words else self.verb

    @property
    def is_menu(self) -> bool:
        """Return whether the verb has a dot, as `saves.page` has. Such a verb belongs to a menu and not to a game."""
        return "." in self.verb

    def spelled_out(self) -> "Action":
        """Return the action with its words in lower case, and with a direction such as `n` written as `north`."""
        return Action(self.verb, str(Direction.parse(self.words) or self.words.casefold()))

    @staticmethod
    def parse(line: str) -> "Action":
        """Read a typed line. A bare direction or number is a move, and `str` of the result reads back the same."""
        line = " ".join(line.strip().removeprefix("/").split())
        if Direction.parse(line) or line.isdecimal():
            return Action("move", line)
        verb, _, words = line.partition(" ")
        verb = "look" if line in ("l", "L") else verb.casefold()
        return Action("move" if verb in ("go", "walk") else verb, words)


class Refused(Exception):
    """Signals that something cannot be done, and that nothing has changed. Its message tells the player what can be."""
