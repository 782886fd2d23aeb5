"""What a player asks for, whether by slash command, button or typed line."""

from msgspec import Struct

from bot.engine.direction import Direction

MAX_LINE = 200
TYPED = ">"  # the verb of a line that goes to a `literal` game as it was typed


class Action(Struct, frozen=True):
    """A verb and its words, which each game interprets."""

    verb: str
    words: str = ""

    def __str__(self) -> str:
        return f"{self.verb} {self.words}" if self.words else self.verb

    @property
    def is_menu(self) -> bool:
        """A dotted verb, such as `saves.page`, belongs to the host's menus and to no one game."""
        return "." in self.verb

    def spelled_out(self) -> "Action":
        """In lower case, and with `n` as `north`."""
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
    """Something that cannot be done. The message tells the player what can, and nothing has changed."""
