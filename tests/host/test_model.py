"""The host against a plain model, over seeded runs of play, quit, resume, delete, replace a map and restart."""

import random
from dataclasses import dataclass

import pytest

from bot.engine import Action
from tests.support.harness import fields, upload, words

STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}


@dataclass
class Walk:
    """All that a game of explore on a 3×3 grid is."""

    version: int
    x: int = 1
    y: int = 1
    turn: int = 0
    quit: bool = False

    def move(self, direction):
        x, y = self.x + STEPS[direction][0], self.y + STEPS[direction][1]
        if 0 <= x < 3 and 0 <= y < 3 and not self.quit:
            self.x, self.y, self.turn = x, y, self.turn + 1


class Person:
    def __init__(self, player):
        self.player, self.walks, self.current, self.tickets = player, {}, None, []

    def check(self, screen, save):
        walk = self.walks.get(save)
        if walk is None:
            assert screen.turn_ref is None
            return
        assert (screen.turn_ref.save, screen.turn_ref.turn) == (save, walk.turn)
        assert screen.text == f"Version {walk.version} of {walk.x},{walk.y}."
        assert ("Result" in fields(screen)) == walk.quit
        self.tickets.append(screen.turn_ref)

    async def press(self, action, turn_ref=None):
        return await self.player.harness.host.press(self.player.caller, Action.parse(action), turn_ref)

    async def start(self, version):
        screen = await self.player.play("explore", map="plot", new=True)
        assert screen.turn_ref.save not in {ticket.save for ticket in self.tickets}
        self.current = screen.turn_ref.save
        self.walks[self.current] = Walk(version)
        self.check(screen, self.current)

    async def move(self, dice):
        direction = dice.choice(list(STEPS))
        if walk := self.walks.get(self.current):
            walk.move(direction)
        self.check(await self.player.type(direction), self.current)

    async def press_old_card(self, dice):
        turn_ref, direction = dice.choice(self.tickets[-6:]), dice.choice(list(STEPS))
        walk = self.walks.get(turn_ref.save)
        if walk and walk.turn == turn_ref.turn:
            walk.move(direction)
            self.current = turn_ref.save if walk.turn > turn_ref.turn else self.current
        self.check(await self.press(direction, turn_ref), turn_ref.save)

    async def quit(self, dice):
        if walk := self.walks.get(self.current):
            walk.quit = True
        self.check(await self.player.type("quit"), self.current)

    async def resume(self, dice):
        save = dice.choice(self.tickets).save
        if save in self.walks:
            self.current, self.walks[save].quit = save, False
        self.check(await self.press(f"saves.resume {save}"), save)

    async def delete(self, dice):
        save = dice.choice(self.tickets).save
        self.walks.pop(save, None)
        listed = words(await self.press(f"saves.delete {save}"))
        assert listed.count("Explore on plot") == min(len(self.walks), 10)


@pytest.mark.parametrize("seed", range(3))
async def test_the_host_agrees_with_a_plain_model(harness, seed):
    dice, admin, version = random.Random(seed), harness.player(is_admin=True), 0
    people = [Person(harness.player()) for _ in range(3)]
    for step in range(300):
        person, roll = dice.choice(people), dice.random()
        if roll < 0.03 or not step:
            version += 1
            grid = "\n".join(f"Version {version} of {x},{y}." for y in range(3) for x in range(3))
            assert (await upload(admin, "plot.txt", grid)).title == "Loaded plot"
        elif roll < 0.06:
            await harness.restart()
        elif roll < 0.15 or not person.tickets:
            await person.start(version)
        else:
            doings = [person.move] * 4 + [person.press_old_card] * 3 + [person.quit, person.resume, person.delete]
            await dice.choice(doings)(dice)
