"""Plays every move from every state by the real rules, on every roll in a fight. It suits only a small quest."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import Action, Dice
from bot.games.mechanics.oil import FULL_LAMP
from bot.games.quest.conditions import Facts
from bot.games.quest.definition import Effect, Quest, QuestWorld, Verb
from bot.games.quest.play.controls import ATTACK, FIGHT
from bot.games.quest.play.intents import commands_for
from bot.games.quest.play.rules import QuestStep, TurnBuilder, begin, best_attack, is_wasted, outcome_at
from bot.games.quest.play.state import Adventure
from bot.games.quest.play.view import View, ways_open
from bot.games.quest.solver.model import Model
from bot.games.quest.solver.search import Budget, Transition

MoveChain = tuple["MoveChain", Adventure, Transition] | None  # the moves before, then a state and the move made from it
_Key = tuple[int, Facts, int, int]  # the room, the facts that matter, health and wounds


class Mistake(Struct, frozen=True):
    commands: tuple[Action, ...]
    state: Adventure  # just after it


def equipment(quest: Quest) -> set[str]:
    return {quest.lamp, *(weapon.id for weapon in quest.weapons)}


def effects_that_matter(world: QuestWorld, state: Adventure, wanted: set[str]) -> tuple[Model, dict[int, Effect]]:
    """Return the effects that bear on an ending, a weapon, the lamp, a supply or a `wanted` fact."""
    quest = world.quest
    if outcome_at(quest, state.room, state.facts) is not None:  # it starts on an ending, which any effect brings about
        supplies = dict(enumerate(quest.effects))
    else:
        supplies = {index: effect for index, effect in enumerate(quest.effects) if effect.heals or effect.oil}
    tested = {fact for effect in supplies.values() for fact in effect.when.helped_by + effect.when.hurt_by}
    model = Model(world, state.facts, wanted | tested | equipment(quest))
    return model, {index: quest.effects[index] for index in (*model.safe_effects, *model.choices, *supplies)}


def open_moves(world: QuestWorld, state: Adventure, effects: Mapping[int, Effect], budget: Budget) -> list[Transition]:
    """Return each of these effects that can be done, and each open exit. Charge the budget for playing them."""
    nearby = View(world, state).nearby_effects
    moves = [Transition(None, index) for index in nearby if index in effects and effects[index].when.holds(state.facts)]
    if not state.wounds:
        moves += [Transition(state.room, direction=way) for way in ways_open(world, state.room, state.facts)]
    each = 20 + len(state.facts) * (1 + len(world.quest.counters)) // 2
    budget.spend(20 + len(nearby) + len(moves) * each)
    return moves


def walk_or_do(world: QuestWorld, state: Adventure, move: Transition) -> QuestStep:
    if move.direction is not None:
        return TurnBuilder(world, state).walk(move.direction)
    assert move.effect is not None
    return TurnBuilder(world, state).do(move.effect)


def chain_to_list(trail: MoveChain) -> list[tuple[Adventure, Transition]]:
    moves = []
    while trail:
        trail, state, move = trail
        moves.append((state, move))
    return moves[::-1]


def commands_in(world: QuestWorld, moves: list[tuple[Adventure, Transition]]) -> Iterator[Action]:
    """Yield the commands for some moves. A fight's last rounds become one `fight`, which ends it on any dice."""
    rounds = 0
    for (state, move), later in zip(moves, [*(state for state, _ in moves[1:]), None], strict=True):
        walk = [Action("move", str(move.direction))]
        commands = walk if move.effect is None else commands_for(View(world, state), move.effect)
        if commands == [FIGHT.action] and later is not None and later.wounds:
            rounds += 1
            continue
        yield from [ATTACK.action] * (0 if commands == [FIGHT.action] else rounds)
        yield from commands
        rounds = 0


def every_mistake(world: QuestWorld, budget: Budget) -> dict[Transition, Mistake]:
    """Return each move that can leave a living player with no win on any dice, supposing that oil lasts."""
    first = begin(world, Dice("")).state
    model, effects = effects_that_matter(world, first, {it.id for it in world.quest.things.values() if it.hp})
    numbers: dict[_Key, int] = {(first.room, model.key(first.facts), first.hp, 0): 0}
    # Each state, the way to it, and the last state on that way which is not in mid-fight.
    found: list[tuple[Adventure, MoveChain, int]] = [(first, None, 0)]
    origins: dict[int, list[int]] = defaultdict(list)
    steps: list[tuple[int, int, Transition]] = []
    winnable: list[int] = []
    for here, (state, trail, before_fight) in enumerate(found):
        facts = model.key(state.facts)
        for move in open_moves(world, state, effects, budget):
            for after in _outcomes(world, state, move, budget):
                if after.ending:
                    winnable += [here] if after.ending.won else []
                    continue
                key = (
                    after.room,
                    facts if after.facts is state.facts else model.key(after.facts),
                    after.hp,
                    after.wounds,
                )
                there = numbers.setdefault(key, len(found))
                if there == len(found):
                    budget.spend(40 + 4 * len(after.facts))
                    found.append((after, (trail, state, move), before_fight if after.wounds else there))
                origins[there].append(here)
                steps += [] if after.wounds else [(here, there, move)]
    safe = set(winnable)
    for number in winnable:
        winnable += set(origins[number]) - safe
        safe.update(origins[number])
    last = {
        move: (here, there) for here, there, move in reversed(steps) if found[here][2] in safe and there not in safe
    }
    return {
        move: Mistake(tuple(commands_in(world, chain_to_list((found[here][1], found[here][0], move)))), found[there][0])
        for move, (here, there) in last.items()
    }


def _outcomes(world: QuestWorld, state: Adventure, move: Transition, budget: Budget) -> list[Adventure]:
    """Return each state that a move can lead to, except death in a fight. A fight goes one round at a time."""
    quest, state = world.quest, replace(state, oil=FULL_LAMP // 2 if state.oil else 0)
    if move.effect is None or quest.effects[move.effect].verb is not Verb.FIGHT:
        wasted = move.effect is not None and is_wasted(quest, state, move.effect)
        return [] if wasted else [walk_or_do(world, state, move).state]
    monster, attack = quest.things[quest.effects[move.effect].subject], best_attack(quest, state.facts)
    blows = {it for low, high in filter(None, (monster.damage, monster.special_damage)) for it in range(low, high + 1)}
    healths = [state.hp - blow for blow in sorted(blows) if blow < state.hp]
    wounds = {min(monster.hp, state.wounds + dealt) for dealt in range(attack.low, attack.high + 1)}
    budget.spend(len(blows) + len(wounds) + len(healths) * (30 + 4 * len(wounds)))
    rounds = [replace(state, hp=hp, wounds=wound) for hp in healths for wound in sorted(wounds, reverse=True)]
    return [walk_or_do(world, it, move).state if it.wounds == monster.hp else it for it in rounds]
