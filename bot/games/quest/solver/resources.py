"""Checks whether health and oil can last, by trying every order of play by the real rules on the best dice.

More health or oil never hurts, so a quest that these dice cannot win is one that no dice can.
"""

from collections import Counter, defaultdict

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import Action, Dice
from bot.games.quest.conditions import Facts
from bot.games.quest.definition import Effect, QuestWorld, Verb
from bot.games.quest.play.rules import QuestStep, TurnBuilder, entity, is_wasted, outcome_at
from bot.games.quest.play.state import Adventure, LampDied
from bot.games.quest.solver.exhaustive import (
    MoveChain,
    chain_to_list,
    commands_in,
    effects_that_matter,
    equipment,
    open_moves,
    walk_or_do,
)
from bot.games.quest.solver.model import Model, standing_conditions
from bot.games.quest.solver.search import Budget, Transition


class LuckyWin(Struct, frozen=True):
    commands: tuple[Action, ...]
    wasteful: bool  # it uses up a supply that a real game would keep for later, so it may not be a win


class Shortfall(Struct):
    """Says that no dice can win, and where the search last saw health and oil run out."""

    monster: str | None = None
    dark_room: int | None = None


class _LowestRolls(Dice, frozen=True):
    def between(self, low: int, high: int) -> tuple[int, Dice]:
        return low, self


class _BestRound(Dice, frozen=True):
    """Rolls the player's hardest blow, and then the weakest of the monster's attacks at its weakest."""

    special: bool = False

    def between(self, low: int, high: int) -> tuple[int, Dice]:
        return high, self

    def below(self, sides: int) -> tuple[int, Dice]:
        return 0 if self.special else 1, _LowestRolls("")


def on_the_best_dice(world: QuestWorld, first: Adventure, budget: Budget) -> LuckyWin | Shortfall:
    quest, shortfall = world.quest, Shortfall()
    model, effects = effects_that_matter(world, first, set())
    free = _free_effects(model, effects) if outcome_at(quest, first.room, first.facts) is None else set()
    supplies: dict[tuple[int, Facts, int], list[tuple[int, int]]] = defaultdict(list)
    frontier: list[tuple[Adventure, MoveChain]] = [(replace(first, dice=_LowestRolls("")), None)]
    for state, trail in frontier:
        moves = open_moves(world, state, effects, budget)
        for move in [move for move in moves if move.effect in free][:1] or moves:
            step = _play(world, state, move)
            after = step.state
            if after.ending and after.ending.won:
                return _win(world, chain_to_list((trail, state, move)))
            if after.hp == 0 and move.effect is not None:
                shortfall.monster = quest.effects[move.effect].subject
            if LampDied() in step.events:
                shortfall.dark_room = after.room
            rivals = supplies[after.room, model.key(after.facts), after.wounds]
            budget.spend(len(rivals) // 4)
            if not after.ending and not any(hp >= after.hp and oil >= after.oil for hp, oil in rivals):
                budget.spend(40 + 4 * len(after.facts))
                rivals.append((after.hp, after.oil))
                frontier.append((after, (trail, state, move)))
    return shortfall


def _free_effects(model: Model, effects: dict[int, Effect]) -> set[int]:
    """Return the effects that cost nothing and shut off only themselves. Nobody gains by putting one off."""
    conditions = [*standing_conditions(model.quest), *(effect.when for effect in effects.values())]
    blocking = Counter(fact for when in conditions for fact in when.hurt_by)
    blocking.update([*equipment(model.quest), *(fact for effect in effects.values() for fact in effect.removes)])
    return {
        index
        for index, effect in effects.items()
        if effect.mark
        and effect.verb is not Verb.FIGHT
        and model.counters.only_gains(effect)
        and not (effect.removes or effect.heals or effect.oil or effect.goes is not None or effect.ends is not None)
        and all(blocking[fact] == (fact == effect.mark) for fact in effect.adds)
    }


def _play(world: QuestWorld, state: Adventure, move: Transition) -> QuestStep:
    """Play one move. A fight goes one round at a time, since the player may heal between two."""
    quest = world.quest
    if move.effect is None or quest.effects[move.effect].verb is not Verb.FIGHT:
        return walk_or_do(world, state, move)
    foe = entity(quest.things[quest.effects[move.effect].subject])
    dice = _BestRound("", special=foe.special is not None and foe.special.low < foe.normal.low)
    return TurnBuilder(world, replace(state, dice=dice)).fight(move.effect, to_the_end=False)


def _win(world: QuestWorld, moves: list[tuple[Adventure, Transition]]) -> LuckyWin:
    quest = world.quest
    wasteful = any(move.effect is not None and is_wasted(quest, state, move.effect) for state, move in moves)
    return LuckyWin(tuple(commands_in(world, moves)), wasteful)
