"""Finds a route to a chosen ending, and follows the clocks on the way.

The usual search takes walking to be free and clocks to stand still. So its answer counts here only once it has been
played by the real rules. If that fails in a quest with a clock, every move is tried by those rules instead.
"""

import heapq
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import Action
from bot.games.mechanics.oil import FULL_LAMP
from bot.games.quest.definition import Effect, QuestWorld, Verb
from bot.games.quest.play.state import Adventure
from bot.games.quest.solver import exhaustive
from bot.games.quest.solver.model import Model
from bot.games.quest.solver.search import Budget, BudgetExceeded, Transition
from bot.games.quest.solver.solve import replay_from, way_to_win


class Route(Struct, frozen=True):
    commands: tuple[Action, ...]
    first_stop: Transition | None
    sure: bool = False  # whether it is known to work on any dice


def route_to_win(world: QuestWorld, state: Adventure, budget: Budget) -> Route | None:
    """Return a route to any win, or None if there is none. Raise `BudgetExceeded` if that is left open."""
    if world.quest.clocks:
        return route_to(world, state, [at for at, it in enumerate(world.quest.outcomes) if it.won], budget)
    script = way_to_win(world, state, budget)
    return Route(script.commands, script.first_stop, script.sure) if script else None


def route_to(world: QuestWorld, state: Adventure, endings: Collection[int], budget: Budget) -> Route | None:
    """Return a route to one of these endings, or None if there is none. Raise `BudgetExceeded` if that is left open."""
    outcomes = tuple(replace(it, won=at in endings) for at, it in enumerate(world.quest.outcomes))
    aimed, share = replace(world, quest=replace(world.quest, outcomes=outcomes)), budget.left // 3
    with suppress(BudgetExceeded):
        script = way_to_win(aimed, state, Budget(share))
        if script is None and not world.quest.clocks:
            return None
        if script and not script.broken and script.state.ending and script.state.ending.won:
            return Route(script.commands, script.first_stop, script.sure)
    model, needed = exhaustive.effects_that_matter(aimed, state, set())
    with suppress(BudgetExceeded):
        if route := _search(aimed, state, model, needed, Budget(share), wastes_time=False):
            return route
    slow = {at: it for at, it in enumerate(world.quest.effects) if it.time or it.verb is Verb.WAIT}
    tested = {fact for effect in slow.values() for fact in effect.when.helped_by + effect.when.hurt_by}
    model, needed = exhaustive.effects_that_matter(aimed, state, tested)
    return _search(aimed, state, model, needed | slow, Budget(share), wastes_time=True)


def reaches(world: QuestWorld, state: Adventure, route: Route, ending: int) -> bool:
    """Return whether typing a route's commands into this game brings about the ending."""
    return any(it.ending and it.ending.outcome == ending for it in replay_from(world, state, route.commands))


def _search(
    world: QuestWorld, first: Adventure, model: Model, effects: Mapping[int, Effect], budget: Budget, wastes_time: bool
) -> Route | None:
    """Try every order of these effects, supposing that fights are won and oil lasts.

    It tries the fewest moves first or, with `wastes_time`, whatever moves the clocks furthest.
    """
    clocks, order, seen = world.quest.clocks, count(), set()
    frontier: list[tuple[int, int, Adventure, exhaustive.MoveChain]] = [(0, next(order), first, None)]
    while frontier:
        _priority, _order, state, chain = heapq.heappop(frontier)
        for move in exhaustive.open_moves(world, state, effects, budget):
            after = exhaustive.walk_or_do(world, replace(state, oil=state.oil and FULL_LAMP), move).state
            if after.ending and after.ending.won:
                return _route(world, exhaustive.chain_to_list((chain, state, move)))
            times = tuple(clock.value(after.facts) for clock in clocks)
            if not after.ending and (key := (after.room, model.key(after.facts), times)) not in seen:
                seen.add(key)
                passed = sum(abs(time - clock.start) for time, clock in zip(times, clocks, strict=True))
                heapq.heappush(frontier, (-passed if wastes_time else 0, next(order), after, (chain, state, move)))
    return None


def _route(world: QuestWorld, moves: list[tuple[Adventure, Transition]]) -> Route:
    stops = (Transition(state.room, move.effect) for state, move in moves if move.effect is not None)
    has_no_dice = not (world.quest.has_fights or world.quest.lamp)
    return Route(tuple(exhaustive.commands_in(world, moves)), next(stops, moves[-1][1]), has_no_dice)
