"""Playing every move from every state by the real rules. It takes no short cut, so it suits only a small quest."""

from collections import defaultdict
from collections.abc import Mapping

from msgspec.structs import replace

from bot.engine import Action, Dice
from bot.games.mechanics.oil import FULL_LAMP
from bot.games.quest.definition import Deed, Facts, QuestWorld
from bot.games.quest.play.controls import command_for
from bot.games.quest.play.rules import QuestStep, TurnBuilder, begin
from bot.games.quest.play.state import Adventure
from bot.games.quest.play.view import View, ways_open
from bot.games.quest.solver.model import Model
from bot.games.quest.solver.search import Budget, Transition

MoveChain = tuple["MoveChain", Adventure, Transition] | None  # the moves before, then a state and the move made from it
_RoomAndFacts = tuple[int, Facts]


def open_moves(world: QuestWorld, state: Adventure, deeds: Mapping[int, Deed], budget: Budget) -> list[Transition]:
    """Each of these deeds that can be done, and each open exit. The cost of playing them is charged here."""
    nearby = View(world, state).nearby_deeds
    moves = [Transition(None, index) for index in nearby if index in deeds and deeds[index].when.holds(state.facts)]
    if not state.wounds:
        moves += [Transition(state.room, direction=way) for way in ways_open(world, state.room, state.facts)]
    budget.spend(20 + len(nearby) + len(moves) * (20 + len(state.facts) // 2))
    return moves


def walk_or_do(world: QuestWorld, state: Adventure, move: Transition) -> QuestStep:
    if move.direction is not None:
        return TurnBuilder(world, state).walk(move.direction)
    assert move.deed is not None
    return TurnBuilder(world, state).do(move.deed)


def command_at(world: QuestWorld, state: Adventure, move: Transition) -> Action:
    return Action("move", str(move.direction)) if move.deed is None else command_for(View(world, state), move.deed)


def chain_to_list(trail: MoveChain) -> list[tuple[Adventure, Transition]]:
    moves = []
    while trail:
        trail, state, move = trail
        moves.append((state, move))
    return moves[::-1]


def every_mistake(model: Model, budget: Budget) -> dict[Transition, tuple[Action, ...]]:
    """Each move that can leave no win, with the fewest commands that end in it.

    As in the model, fights that could be won are won, and oil does not run out.
    """
    world = model.world
    deeds = {index: model.deeds[index] for index in (*model.safe_deeds, *model.choices)}
    first = replace(begin(world, Dice("")).state, facts=model.all_facts)
    frontier: list[tuple[Adventure, MoveChain]] = [(first, None)]
    origins: dict[_RoomAndFacts, list[_RoomAndFacts]] = defaultdict(list, {(first.room, first.facts): []})
    steps: list[tuple[_RoomAndFacts, _RoomAndFacts, Transition, MoveChain]] = []
    winnable: list[_RoomAndFacts] = []
    for state, trail in frontier:
        here = state.room, state.facts
        for move in open_moves(world, state, deeds, budget):
            after = walk_or_do(world, replace(state, oil=FULL_LAMP if state.oil else 0), move).state
            if after.ending:
                winnable += [here] if after.ending.won else []
                continue
            if move.deed is not None:  # the model also notes which monsters a weapon could beat
                after = replace(after, facts=after.facts.union(deeds[move.deed].adds))
            there = after.room, after.facts
            if there not in origins:
                budget.spend(40 + 4 * len(after.facts))
                frontier.append((after, (trail, state, move)))
            origins[there].append(here)
            steps.append((here, there, move, (trail, state, move)))
    safe = set(winnable)
    for spot in winnable:
        winnable += set(origins[spot]) - safe
        safe.update(origins[spot])
    mistakes = {move: trail for here, there, move, trail in reversed(steps) if here in safe and there not in safe}
    return {move: tuple(command_at(world, *made) for made in chain_to_list(trail)) for move, trail in mistakes.items()}
