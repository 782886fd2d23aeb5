"""A quest played as a player would, and small quests written in a line or two."""

from bot.engine import Aside, Dice, Menu, Refused, Setup
from bot.games.quest.file.reader import read_quest
from bot.games.quest.game import QuestGame
from tests.support.small_quests import toml

GAME = QuestGame()


def load(text):
    reading = read_quest(text)
    assert reading.content, [str(error) for error in reading.errors]
    return reading.content


def quest(rooms=None, **tables):
    """`rooms` gives each room's exits. The first room is the start."""
    rooms = rooms or {"hall": {"east": "end"}, "end": {}}
    dark = tables.pop("dark", ())
    rooms = {name: {"text": f"The {name}.", "exits": exits, "dark": name in dark} for name, exits in rooms.items()}
    return load(toml({"title": "Test", "start": next(iter(rooms)), "rooms": rooms, "goal": {"reach": "end"}} | tables))


def controls(rows):
    return [button for row in rows for button in (row.options if isinstance(row, Menu) else row)]


class Player:
    def __init__(self, world, seed=1):
        self.world = world
        self.state = GAME.start(world, Setup(Dice(str(seed)))).state
        self.offered, self.earlier = [], []

    def type(self, *lines):
        """What the last line was answered with."""
        for line in lines:
            try:
                action, _rest = GAME.read_line(self.world, self.state, str(line), self.earlier)
                reply = GAME.play(self.world, self.state, action)
            except Refused as refusal:
                said = f"Refused: {refusal}"
                continue
            self.earlier.append(action)
            if isinstance(reply, Aside):
                said, self.offered = " ".join(reply.lines), controls(reply.rows)
            else:
                said, self.state = " ".join(GAME.narrate(self.world, reply.events, "Ada")), reply.state
        return said

    @property
    def scene(self):
        return GAME.scene(self.world, self.state, "Ada")

    @property
    def fields(self):
        return {field.name: field.value for field in self.scene.fields}

    @property
    def ending(self):
        return GAME.ending(self.world, self.state)

    @property
    def won(self):
        return self.state.ending is not None and self.state.ending.won

    def hint(self, again=True):
        return GAME.hint(self.world, self.state, (), again)
