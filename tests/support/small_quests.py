"""Writes small quests from a seed, and checks the proof of each against a brute force over the real rules."""

import json
import re
from collections.abc import Hashable, Iterator
from contextlib import suppress
from itertools import pairwise, product
from random import Random
from typing import Any

from msgspec.structs import replace

from bot.engine import Action, Dice, Findings, Refused, Setup, Step
from bot.games.quest.definition import QuestWorld, Verb
from bot.games.quest.file.reader import read_quest
from bot.games.quest.game import QuestGame
from bot.games.quest.play.intents import command_for
from bot.games.quest.play.state import Adventure
from bot.games.quest.play.view import View
from bot.games.quest.solver.proof import Walkthrough, walkthrough

GAME = QuestGame()
ITEMS, FLAGS, COUNTERS = ["awl", "bell", "cup"], ["f", "g"], ["coins", "marks"]
MAX_STATES = 4000

Table = dict[str, Any]


def toml(value: object, top: bool = True) -> str:
    if isinstance(value, dict):
        pairs = [f"{json.dumps(key)} = {toml(each, False)}" for key, each in value.items()]
        return "\n".join(pairs) if top else f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(toml(each, False) for each in value)}]"
    return json.dumps(value, ensure_ascii=False)


class _Author(Random):
    """Each quest has its own mix of counters, questions and fights."""

    def quest(self) -> Table:
        self.rooms = [f"r{number}" for number in range(self.randint(2, 5))]
        self.counters = COUNTERS[: self.choice((0, 1, 1, 2))]
        self.signs = self.choice(([">="], [">=", ">=", "<", "<=", "==", "!=", ">"]))
        self.riddles = [f"q{number}" for number in range(self.choice((0, 0, 1, 2)))]
        self.fights = self.random() < 0.5
        items = {item: self._item() for item in ITEMS}
        hazard = {"in": self.choice(self.rooms[1:]), "warning": "Hm.", "text": "Oh.", "unless": self._test()}
        use = {"item": self.choice(ITEMS), "text": "So."} | self._effects() | self._maybe(0.1, ends="goal")
        goal = {"reach": self.rooms[-1]} | self._maybe(0.4, holding=self.choice(ITEMS)) | self._condition()
        return (
            {
                "title": "Small",
                "start": self.rooms[0],
                "counters": {key: {"start": self.randint(0, 2), "most": self.randint(2, 9)} for key in self.counters},
                "rooms": self._rooms(),
                "items": items,
                "characters": {f"p{n}": {"in": self._room(), "topics": [self._topic(n)]} for n in range(3)},
                "riddles": {name: self._riddle() for name in self.riddles},
                "goal": goal,
            }
            | (self._fights(items) if self.fights else {})
            | self._maybe(0.2, hazards={"h": hazard | self._maybe(0.5, to=self.rooms[0])})
            | self._maybe(0.3, uses=[use])
            | self._maybe(
                0.2, endings={"woe": {"won": False, "reach": self.choice(self.rooms[1:]), "needs": self._test()}}
            )
        )

    def _maybe(self, odds: float, **keys: object) -> Table:
        return keys if self.random() < odds else {}

    def _room(self) -> str:
        return self.choice(self.rooms[:-1] if self.random() < 0.9 else self.rooms)

    def _test(self) -> str:
        if self.counters and self.random() < 0.5:
            return f"{self.choice(self.counters)} {self.choice(self.signs)} {self.randint(1, 4)}"
        return self.choice(ITEMS + FLAGS + self.riddles)

    def _condition(self) -> Table:
        some = self._maybe(0.25, needs=self._test()) | self._maybe(0.15, any=[self._test(), self._test()])
        return some | self._maybe(0.1, unless=self._test())

    def _adds(self, odds: float, amounts: tuple[int, ...] = (-2, -1, 1, 1, 2, 3)) -> Table:
        return {"adds": {key: self.choice(amounts) for key in self.counters if self.random() < odds}}

    def _effects(self) -> Table:
        effects = self._maybe(0.25, spends=self.choice(ITEMS)) | self._maybe(0.35, gives=self.choice(ITEMS))
        return effects | self._adds(0.5) | self._condition() | self._maybe(0.08, goes=self.choice(self.rooms))

    def _rooms(self) -> Table:
        def way(target: str) -> Table:
            if self.random() < 0.1:
                return {"to": target, "needs": self.choice(ITEMS), "spends": True}
            return {"to": target} | (self._condition() if self.random() < 0.6 else {})

        exits: dict[str, Table] = {room: {} for room in self.rooms}
        for west, east in pairwise(self.rooms):
            exits[west]["east"] = way(east)
            exits[east] |= self._maybe(0.8, west=way(west)) | self._maybe(0.2, up=way(self.choice(self.rooms)))
        return {room: {"exits": exits[room]} for room in self.rooms}

    def _item(self) -> Table:
        return self._maybe(0.85, **{"in": self._room()}) | self._adds(0.4) | self._maybe(0.1, once=False)

    def _topic(self, number: int) -> Table:
        flag = {"sets": FLAGS[number]} if number < len(FLAGS) else self._maybe(0.3, clears=self.choice(FLAGS))
        return {"say": f"line {number}", "reply": "Well."} | flag | self._effects() | self._maybe(0.3, once=False)

    def _riddle(self) -> Table:
        failed = self._adds(0.4, (1,)) | self._maybe(0.4, sets=self.choice(FLAGS)) | self._maybe(0.2, goes=self._room())
        tries = self._maybe(0.8, tries=self.randint(1, 2), **self._maybe(0.4, failed=failed))
        return {"in": self._room(), "question": "?", "answer": "yes"} | self._adds(0.7, (1, 1, 2, -1)) | tries

    def _roll(self, most: int) -> list[int]:
        low = self.randint(1, most)
        return [low, low + (self.random() < 0.3)]

    def _fights(self, items: dict[str, Table]) -> Table:
        items[ITEMS[0]] |= self._maybe(0.6, damage=self._roll(3))
        items[ITEMS[1]] |= self._maybe(0.4, heals=self.randint(1, 3))
        items |= self._maybe(0.3, well={"in": self._room(), "fixed": True, "heals": 9})
        monsters = {
            f"rat{number}": {"in": self.choice(self.rooms[:-1]), "hp": self.randint(1, 4), "damage": self._roll(2)}
            | self._maybe(0.6, guards="east")
            | self._maybe(0.3, gives=self.choice(ITEMS))
            | self._maybe(0.1, special={"name": "a bite", "damage": self.randint(1, 3)})
            | self._adds(0.3, (1, 2))
            for number in range(self.randint(1, 3))
        }
        return {"monsters": monsters, "player": {"hp": self.randint(4, 10), "damage": self._roll(2)}}


def small_quest(seed: int) -> str:
    return toml(_Author(seed).quest())


class _LoadedDice(Dice, frozen=True):
    """The seed spells out each roll. The generated ranges have at most two values."""

    def below(self, sides: int) -> tuple[int, Dice]:
        return min(sides - 1, int(self.seed[self.draws])), _LoadedDice(self.seed, self.draws + 1)


def _key(state: Adventure) -> Hashable:
    return state.room, state.facts, state.hp, state.wounds, tuple(sorted(state.tried.items())), state.ending


def _after(world: QuestWorld, state: Adventure, action: Action) -> Iterator[Adventure]:
    """On each roll of the dice."""
    foe = View(world, state).foe if action.verb == "attack" else None
    for rolls in product("01", "01" if foe.special else "1", "01") if foe else [()]:
        step = None
        with suppress(Refused):
            step = GAME.play(world, replace(state, dice=_LoadedDice("".join(rolls))), action)
        yield step.state if isinstance(step, Step) else state


def _actions(view: View) -> list[Action]:
    actions = [] if view.state.wounds else [Action("move", way.value) for way in view.exits]
    for index, effect in view.nearby_effects.items():
        if effect.when.holds(view.state.facts):
            actions.append(Action("attack") if effect.verb is Verb.FIGHT else command_for(view, index))
    return actions


class BruteForce:
    def __init__(self, world: QuestWorld) -> None:
        self.world, self.first = world, GAME.start(world, Setup(Dice("1"))).state
        self.states, frontier = {_key(self.first): self.first}, [self.first]
        origins: dict[Hashable, set[Hashable]] = {_key(self.first): set()}
        for state in (state for state in frontier if not state.ending and len(frontier) <= MAX_STATES):
            for action in _actions(View(world, state)):
                for after in _after(world, state, action):
                    if (key := _key(after)) not in self.states:
                        self.states[key], origins[key] = after, set()
                        frontier.append(after)
                    origins[key].add(_key(state))
        wins = [key for key, state in self.states.items() if state.ending and state.ending.won]
        self.winnable = set(wins)
        for key in wins:
            wins += origins[key] - self.winnable
            self.winnable |= origins[key]
        self.playing = [key for key, state in self.states.items() if not state.ending and not state.wounds]
        self.stuck = set(self.playing) - self.winnable

    def ends_of(self, commands: list[str]) -> list[Adventure]:
        """Where the commands can lead, on any dice."""
        states = [self.first]
        for command in commands:
            action = Action("attack") if command == "fight" else Action.parse(command)
            going, states = [it for it in states if not it.ending], [it for it in states if it.ending]
            while going:
                after = {_key(it): it for state in going for it in _after(self.world, state, action)}.values()
                going = [it for it in after if command == "fight" and it.wounds and not it.ending]
                states += [it for it in after if it not in going]
        return states


def check(seed: int) -> str:
    """The verdict that the two agree on. It fails where the proof or a hint says anything that is not so."""
    world = read_quest(small_quest(seed)).content
    if not isinstance(world, QuestWorld):
        return "refused by the reader"
    truth = BruteForce(world)
    if len(truth.states) > MAX_STATES:
        return "too large for the brute force"
    findings = GAME.prove(world)
    said = " ".join(problem.advice for problem in findings.warnings)
    assert not any(f"reach the room “r{state.room}”" in said for state in truth.states.values())
    assert not any(
        f"get the item “{it}”" in said and it in state.facts for it in ITEMS for state in truth.states.values()
    )
    if findings.errors:
        assert not truth.winnable
        return "cannot be won"
    if not isinstance(solved := walkthrough(world), Walkthrough):
        assert truth.winnable or "Not proven" in said
        return "no walkthrough"
    wins = [bool(it.ending and it.ending.won) for it in truth.ends_of([str(it) for it in solved.commands])]
    assert all(wins) if solved.sure else any(wins)
    for key in Random(seed).sample(truth.playing, min(3, len(truth.playing))):
        assert key in truth.stuck or "can no longer be won" not in GAME.hint(world, truth.states[key], (), True).reason
    return _check_dead_ends(truth, findings)


def _check_dead_ends(truth: BruteForce, findings: Findings) -> str:
    ways = [found[1] for problem in findings.warnings if (found := re.search(r"lead there: (.*)\.$", problem.advice))]
    for commands in ways:
        assert any(_key(state) in truth.stuck for state in truth.ends_of(commands.split(", ")))
    if "Proven: there is no way to get stuck for good." in findings.notes:
        assert not truth.stuck
        return "no way to get stuck"
    assert ways or any(problem.cause.startswith("Not proven") for problem in findings.warnings)
    return "can get stuck" if ways else "dead ends not proven"
