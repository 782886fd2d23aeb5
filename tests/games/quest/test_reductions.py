"""The proof takes short cuts. On small random quests, it must agree with a search that takes none."""

import re
from itertools import pairwise, product
from random import Random

import pytest
from msgspec.structs import replace

from bot.engine import Action, Dice, Refused, Step
from bot.games.quest.file.reader import read_quest
from bot.games.quest.play.controls import command_for
from bot.games.quest.play.view import View
from bot.games.quest.solver.proof import walkthrough
from tests.games.quest.quest_helpers import GAME, Player, quest, toml

ITEMS, FLAGS = ["awl", "bell", "cup", "drum"], ["f", "g"]


def random_quest(seed):
    chance = Random(seed)
    rooms = [f"r{number}" for number in range(chance.randint(3, 6))]

    def maybe(odds, **keys):
        return keys if chance.random() < odds else {}

    def condition():
        facts = ITEMS + FLAGS
        return maybe(0.3, needs=chance.choice(facts)) | maybe(0.15, unless=chance.choice(facts))

    def way(target):
        if chance.random() < 0.15:
            return {"to": target, "needs": chance.choice(ITEMS), "spends": True}
        return {"to": target} | (condition() if chance.random() < 0.6 else {})

    def topic(number):
        effects = maybe(0.3, spends=chance.choice(ITEMS)) | maybe(0.4, gives=chance.choice(ITEMS))
        effects |= {"sets": FLAGS[number]} if number < 2 else maybe(0.4, clears=chance.choice(FLAGS))
        return (
            {"say": f"line {number}", "reply": "Well."} | condition() | effects | maybe(0.1, goes=chance.choice(rooms))
        )

    exits = {room: {} for room in rooms}
    for west, east in pairwise(rooms):
        exits[west]["east"] = way(east)
        exits[east] |= maybe(0.8, west=way(west)) | maybe(0.3, up=way(chance.choice(rooms)))
    hazard = {"in": chance.choice(rooms[1:]), "warning": "Hm.", "text": "Oh.", "unless": chance.choice(ITEMS)}
    use = {"item": chance.choice(ITEMS), "text": "So.", "sets": chance.choice(FLAGS)} | maybe(0.5, spends=ITEMS[0])
    monster = {"in": chance.choice(rooms[:-1]), "hp": 1, "guards": "east"} | maybe(0.5, gives=chance.choice(ITEMS))
    defeat = {"won": False, "reach": chance.choice(rooms), "needs": chance.choice(ITEMS + FLAGS)}
    return read_quest(
        toml(
            {
                "title": "Random",
                "start": rooms[0],
                "rooms": {room: {"exits": exits[room]} for room in rooms},
                "items": {item: maybe(0.85, **{"in": chance.choice(rooms)}) for item in ITEMS},
                "characters": {f"p{n}": {"in": chance.choice(rooms), "topics": [topic(n)]} for n in range(3)},
                "goal": {"reach": chance.choice(rooms[1:]), "holding": chance.sample(ITEMS, chance.randint(0, 2))},
            }
            | maybe(0.3, hazards={"h": hazard | maybe(0.5, to=rooms[0])})
            | maybe(0.3, monsters={"rat": monster})
            | maybe(0.3, uses=[use | maybe(0.2, ends="goal")])
            | maybe(0.2, endings={"woe": defeat})
        )
    ).content


def key(state):
    return state.room, state.facts


def every_state(world):
    """Each state by plain breadth-first play, and those from which a win can be reached."""
    first = Player(world).state
    states, origins, frontier = {key(first): first}, {key(first): []}, [first]
    for state in (state for state in frontier if not state.ending):
        view = View(world, state)
        actions = [button.action for button in GAME.options(world, state) if button.action.verb == "move"]
        actions += [
            command_for(view, index) for index, deed in view.nearby_deeds.items() if deed.when.holds(state.facts)
        ]
        for action in actions:
            try:
                step = GAME.play(world, state, action)
            except Refused:
                pytest.fail(f"{action} was on offer, and refused")
            assert isinstance(step, Step)
            after = (*key(step.state), step.state.ending) if step.state.ending else key(step.state)
            if after not in states:
                states[after], origins[after] = step.state, []
                frontier.append(step.state)
            origins[after].append(key(state))
    winnable = [name for name, state in states.items() if state.ending and state.ending.won]
    known = set(winnable)
    for name in winnable:
        winnable += set(origins[name]) - known
        known.update(origins[name])
    return states, known


def check_against_plain_search(seed):
    world = random_quest(seed)
    states, winnable = every_state(world)
    findings = GAME.prove(world)
    assert bool(findings.errors) == (not winnable)
    warnings = [problem.advice for problem in findings.warnings]
    for room in {state.room for state in states.values()}:
        assert not any(f"reach the room “r{room}”" in warning for warning in warnings)
    for item in {fact for state in states.values() for fact in state.facts}:
        assert not any(f"get the item “{item}”" in warning for warning in warnings)
    if not winnable:
        return "unwinnable"
    player = Player(world)
    player.type(*walkthrough(world).commands)
    assert player.won
    playing = [name for name, state in states.items() if not state.ending]
    for name in Random(seed).sample(playing, min(4, len(playing))):
        assert (GAME.hint(world, states[name], (), True).action is not None) == (name in winnable)
    dead_ends = [found[1] for warning in warnings if (found := re.search(r"lead there: (.*)\.$", warning))]
    for commands in dead_ends:
        player = Player(world)
        player.type(*commands.split(", "))
        assert key(player.state) in playing
        assert key(player.state) not in winnable
    assert not any(warning.startswith("Not proven") for warning in warnings)
    assert bool(dead_ends) == (not winnable.issuperset(playing))
    return "traps" if dead_ends else "sound"


def test_a_door_that_locks_behind_a_player_without_its_key_is_a_dead_end():
    rooms = {"hall": {"east": "yard", "north": "end"}, "yard": {"west": {"to": "hall", "needs": "key"}}, "end": {}}
    (warning,) = GAME.prove(quest(rooms, items={"key": {"in": "hall"}})).warnings
    assert "after “east” in “hall”, without the key" in warning.cause


def test_the_proof_agrees_with_a_plain_search():
    verdicts = [check_against_plain_search(seed) for seed in range(100)]
    assert all(verdicts.count(verdict) >= 10 for verdict in ("unwinnable", "traps", "sound"))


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
        lines = [str(command_for(view, at)) for at, deed in view.nearby_deeds.items() if deed.when.holds(state.facts)]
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


def test_a_quest_is_refused_just_when_no_dice_let_health_and_oil_last():
    worlds = [harsh_quest(seed) for seed in range(30)]
    winnable = [some_dice_win(world) for world in worlds]
    assert [not getattr(walkthrough(world), "impossible", False) for world in worlds] == winnable
    assert 5 <= sum(winnable) <= 25
