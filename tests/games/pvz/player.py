"""A game played by typed lines, as a player would."""

from msgspec.structs import replace

from bot.engine import Action, Dice, Setup


class Player:
    def __init__(self, game, world, role="Peashooter", seed=0):
        self.game, self.world = game, world
        self._take(game.start(world, Setup(Dice(str(seed)), role)))

    def _take(self, step):
        self.state, self.events = step.state, list(step.events)
        return self

    def type(self, line):
        return self._take(self.game.play(self.world, self.state, Action.parse(line)))

    def rig(self, **fields):
        self.state = replace(self.state, **fields)
        return self

    def rig_plant(self, **fields):
        return self.rig(plant=replace(self.state.plant, **fields))

    @property
    def scene(self):
        return self.game.scene(self.world, self.state, "Fern")

    @property
    def card(self):
        return {field.name: field.value for field in self.scene.fields}

    @property
    def stats(self):
        return {field.name: field.value for field in self.game.stats(self.world, self.state)}

    @property
    def enabled(self):
        return [button.label for row in self.scene.rows for button in row if button.enabled]

    @property
    def told(self):
        return " ".join(self.game.narrate(self.world, self.events, "Fern"))

    @property
    def ending(self):
        return self.game.ending(self.world, self.state)
