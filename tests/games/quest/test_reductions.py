"""The proof takes short cuts. On small random quests, it must agree with a search that takes none."""

from itertools import pairwise, product
from random import Random

import pytest
from msgspec.structs import replace

from bot.engine import Action, Dice, Step
from bot.games.quest.play.intents import command_for
from bot.games.quest.play.view import View
from bot.games.quest.solver.proof import walkthrough
from tests.games.quest.quest_helpers import GAME, Player, quest
from tests.support.small_quests import check


def key(state):
    return state.room, state.facts


def test_a_door_that_locks_behind_a_player_without_its_key_is_a_dead_end():
    rooms = {"hall": {"east": "yard", "north": "end"}, "yard": {"west": {"to": "hall", "needs": "key"}}, "end": {}}
    (warning,) = GAME.prove(quest(rooms, items={"key": {"in": "hall"}})).warnings
    assert "after “east” in “hall”, without the key" in warning.cause


@pytest.mark.slow
def test_the_proof_agrees_with_a_plain_search():
    verdicts = [check(seed) for seed in range(50)]
    assert all(verdicts.count(it) >= 5 for it in ("cannot be won", "can get stuck", "no way to get stuck"))


class Loaded(Dice, frozen=True):
    """Each roll is its least or its most, as the seed spells out."""

    def below(self, sides):
        return (sides - 1) * int(self.seed[self.draws]), Loaded(self.seed, self.draws + 1)


def harsh_quest(seed):
    chance = Random(seed)
    names = ["a", "b", "c", "end"]
    rooms = {name: {} for name in names}
    for west, east in pairwise(names):
        rooms[west]["east"], rooms[east]["west"] = east, west
    items = {"lamp": {}, "gem": {}, "tea": {"heals": 2}, "flask": {"oil": 3}, "axe": {"damage": [1, 3]}}
    bite = {"name": "a bite", "damage": chance.randint(1, 3)}
    monster = {"hp": chance.randint(2, 4), "damage": [2, 3], "special": bite, "guards": "east"}
    return quest(
        rooms,
        dark=chance.sample(names, 2),
        items={name: item | {"in": chance.choice(names[:3])} for name, item in items.items()},
        monsters={f"rat{number}": monster | {"in": chance.choice(names[:3])} for number in range(2)},
        lamp={"item": "lamp", "oil": chance.randint(1, 7)},
        player={"hp": chance.randint(3, 8), "damage": [1, 2]},
        goal={"reach": "end", "holding": "gem"},
    )


def some_dice_win(world):
    first = Player(world).state
    frontier, known = [first], set()
    for state in frontier:
        view = View(world, state)
        lines = [
            str(command_for(view, at)) for at, effect in view.nearby_effects.items() if effect.when.holds(state.facts)
        ]
        for line in (*lines, *(() if state.wounds else view.exits)):
            for rolls in product("01", repeat=3 if line == "fight" else 1):
                loaded = replace(state, dice=Loaded("".join(rolls)))
                step = GAME.play(world, loaded, Action.parse("attack" if line == "fight" else line))
                after = step.state if isinstance(step, Step) else state
                if after.ending and after.ending.won:
                    return True
                if not after.ending and (name := (*key(after), after.hp, after.oil, after.wounds)) not in known:
                    known.add(name)
                    frontier.append(after)
    return False


@pytest.mark.slow
def test_a_quest_is_refused_just_when_no_dice_let_health_and_oil_last():
    worlds = [harsh_quest(seed) for seed in range(30)]
    winnable = [some_dice_win(world) for world in worlds]
    assert [not getattr(walkthrough(world), "impossible", False) for world in worlds] == winnable
    assert 5 <= sum(winnable) <= 25
