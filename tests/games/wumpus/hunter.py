"""A hunt that remembers its history, as the host does, and caverns of awkward shapes."""

from msgspec.structs import replace

from bot.engine import Action, Dice, Direction, Setup, Turn
from bot.games.wumpus.game import Wumpus
from tests.games.worlds import world_of
from tests.support.catalog import bundled_world

CAVERN = bundled_world("cavern")


class Hunter:
    def __init__(self, seed=0, game=None, world=CAVERN, difficulty=None, **placed):
        self.game, self.world = game or Wumpus(), world
        step = self.game.start(world, Setup(Dice(str(seed)), difficulty=difficulty))
        self.state, self.history = replace(step.state, **placed), [Turn(Action("start"), step.events)]

    def do(self, *lines):
        for line in lines:
            action = Action.parse(str(line))
            step = self.game.play(self.world, self.state, action)
            self.state = step.state
            self.history.append(Turn(action, step.events))
        return self

    def follow_hints(self):
        hints = []
        while not self.ending:
            hints.append(self.hint())
            self.do(hints[-1].action)
        return hints

    def hint(self):
        return self.game.hint(self.world, self.state, self.history, False)

    def review(self):
        return self.game.review(self.world, self.state, self.history)

    def debrief(self):
        return self.game.debrief(self.world, self.state, self.history)

    def chart(self, sight):
        return self.game.chart(self.world, self.state, self.history, sight)

    @property
    def events(self):
        return self.history[-1].events

    @property
    def ending(self):
        return self.game.ending(self.world, self.state)

    @property
    def scene(self):
        return self.game.scene(self.world, self.state, "Ada")

    @property
    def fields(self):
        return {field.name: field.value for field in self.scene.fields}


def staged(seed=0, wumpus=20, pits=(13, 16), bats=(19, 14), **placed):
    """The standard cavern with its hazards put in place, by default as far from the entrance as can be."""
    return Hunter(seed, wumpus=wumpus, pits=pits, bats=bats, **placed)


def cavern_with(*tunnels):
    return world_of(*(dict(zip(Direction, ends, strict=False)) for ends in tunnels))


def ring(size, strides=(1, -1, 2, -2)):
    """An entrance that leads one way into a ring of caves."""
    return cavern_with([1], *([1 + (cave + stride) % size for stride in strides] for cave in range(size)))
