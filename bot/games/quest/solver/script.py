"""Turns a plan into commands, simulated by the real rules on the worst dice, with stops for oil and healing.

A script that survives the worst dice survives any: `fight` runs to the finish however long that takes, and a supply
that turns out not to be needed is simply kept.
"""

from collections.abc import Sequence
from copy import copy

from msgspec.structs import replace

from bot.engine import Action, Dice, Direction
from bot.games.mechanics.oil import FULL_LAMP
from bot.games.quest.definition import FUELLED, Effect, Verb
from bot.games.quest.play.intents import commands_for
from bot.games.quest.play.paths import Paths, directions_to, paths_from
from bot.games.quest.play.rules import TurnBuilder, best_attack
from bot.games.quest.play.state import Adventure
from bot.games.quest.play.view import View
from bot.games.quest.solver.model import hardest_blow
from bot.games.quest.solver.search import Search, Transition

_REFILLS: tuple[tuple[str, ...], ...] = ((), ("oil",), ("heals",), ("heals", "oil"))
_MAX_USES = 20


class _HighestRolls(Dice, frozen=True):
    def between(self, low: int, high: int) -> tuple[int, Dice]:
        return high, self


class Script:
    """Collects commands. It is `sure` while they work on any dice, and `broken` once they do not work at all."""

    def __init__(self, search: Search, state: Adventure) -> None:
        self.commands: tuple[Action, ...] = ()
        self.state = replace(state, dice=_HighestRolls(""))
        self.sure, self.broken = True, False
        self.first_stop: Transition | None = None
        self._unlocked = ""  # the direction that the last command unlocked
        self._search, self._world, self._quest = search, search.model.world, search.model.quest
        self._supplies = {
            index: effect
            for index, effect in search.model.effects.items()
            if (effect.heals or effect.oil) and index not in search.model.choices
        }

    def follow(self, stops: Sequence[Transition]) -> "Script":
        script = self
        for stop in stops:
            if script.state.ending or script.broken:
                break
            script = script._with(stop)
        return script

    def _with(self, stop: Transition) -> "Script":
        """Go straight there if that is safe, and otherwise stock up first. If nothing is safe, go anyway."""
        for refills in _REFILLS if self._supplies else _REFILLS[:1]:
            trial = copy(self)
            trial.sure = True
            for need in refills:
                trial._fetch(need)
            trial._visit(stop)
            if trial.sure:
                break
        trial.sure &= self.sure
        return trial

    def _visit(self, stop: Transition) -> None:
        self.first_stop = self.first_stop or stop
        if stop.room is not None:
            self._go(stop.room)
        if self.state.ending or self.broken:
            return
        if stop.direction is not None:
            self._walk(stop.direction)
        elif stop.effect is not None and self._quest.effects[stop.effect].mark not in self.state.facts:
            self._do(stop.effect)

    def _paths(self, start: int) -> Paths:
        paths = paths_from(start, lambda room: self._search.ways(room, self.state.facts))
        self._search.budget.spend(2 * len(paths))
        return paths

    def _go(self, room: int) -> None:
        paths = self._paths(self.state.room)
        self.broken |= room not in paths
        for direction in () if self.broken else directions_to(paths, room):
            if not self.state.ending:
                self._walk(direction)

    def _walk(self, direction: Direction) -> None:
        self._search.budget.spend(50)
        if self._unlocked == direction:
            self.commands = self.commands[:-1]  # walking through a door unlocks it anyway
        self._note([Action("move", direction.value)], TurnBuilder(self._world, self.state).walk(direction).state)

    def _do(self, index: int) -> None:
        effect = self._quest.effects[index]
        if FUELLED in effect.when.needs:
            self._light()
        if effect.verb is Verb.FIGHT:
            self._take_worst_damage(effect.subject)
        self.broken |= not effect.when.holds(self.state.facts)
        if not self.broken:
            self._search.budget.spend(100 + 2 * len(self.state.facts))
            commands = commands_for(View(self._world, self.state), index)
            self._note(commands, TurnBuilder(self._world, self.state).do(index).state)
            self._unlocked = effect.target if effect.verb is Verb.UNLOCK else ""

    def _note(self, commands: list[Action], state: Adventure) -> None:
        self._search.budget.spend(len(self.commands) // 100)
        self.commands, self.state, self._unlocked = (*self.commands, *commands), state, ""

    def _light(self) -> None:
        if not self.state.oil and (flask := self._at_hand("oil")) is not None:
            self._do(flask)
        if not self.state.oil:
            self.sure, self.state = False, replace(self.state, oil=1, facts=self.state.facts | {FUELLED})

    def _take_worst_damage(self, monster: str) -> None:
        """Take the most harm that the fight could do, after whatever healing that calls for."""
        left = self._quest.things[monster].hp - self.state.wounds
        harm = -(-left // best_attack(self._quest, self.state.facts).low) * hardest_blow(self._quest.things[monster])
        for _ in range(_MAX_USES):
            if self.state.hp > harm or self.state.hp == self._quest.hp or (potion := self._at_hand("heals")) is None:
                break
            self._do(potion)
        self.sure &= self.state.hp > harm
        self.state = replace(self.state, hp=max(1, self.state.hp - harm))

    def _open_supplies(self, need: str) -> dict[int, Effect]:
        self._search.budget.spend(len(self._supplies))
        supplies = self._supplies.items()
        return {
            index: effect for index, effect in supplies if getattr(effect, need) and effect.when.holds(self.state.facts)
        }

    def _at_hand(self, need: str) -> int | None:
        supplies = self._open_supplies(need).items()
        return next((index for index, effect in supplies if effect.room in (None, self.state.room)), None)

    def _is_full(self, need: str) -> bool:
        return self.state.oil == FULL_LAMP if need == "oil" else self.state.hp == self._quest.hp

    def _fetch(self, need: str) -> None:
        """Fill up at the nearest source that there is a way back from."""
        paths = self._paths(self.state.room)
        sources = [
            (effect.room, index) for index, effect in self._open_supplies(need).items() if effect.room is not None
        ]
        for _, room, index in sorted((paths[room][0], room, index) for room, index in sources if room in paths):
            if not self._is_full(need) and self.state.room in self._paths(room):
                self.first_stop = self.first_stop or Transition(room, index)
                self._go(room)
                for _ in range(_MAX_USES):
                    if not self.state.ending and not self._is_full(need) and index in self._open_supplies(need):
                        self._do(index)
                return
