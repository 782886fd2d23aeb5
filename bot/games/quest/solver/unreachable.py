"""Finds the rooms, items and endings that nobody can reach. Where it cannot tell, it reports nothing."""

from contextlib import suppress

from bot.engine import Problem, _
from bot.games.quest.conditions import Condition
from bot.games.quest.definition import Kind, Outcome
from bot.games.quest.solver.explain import room_name
from bot.games.quest.solver.model import Model
from bot.games.quest.solver.search import Budget, BudgetExceeded, Search
from bot.games.quest.solver.upper_bound import Goal, lacking, upper_bound


def unreachable(model: Model, budget: Budget) -> list[Problem]:
    world, quest = model.world, model.quest
    effects, stood, matched = model.effects, set(range(len(world.rooms))), set(quest.outcomes)
    with suppress(BudgetExceeded):
        stood, never, matched = _visit_everything(Search(model, budget))
        effects = {index: effect for index, effect in effects.items() if index not in never}
    playable = stood - model.final_rooms
    effects = {index: effect for index, effect in effects.items() if effect.room is None or effect.room in playable}
    bound = upper_bound(model, world.start, model.all_facts, effects)
    stood &= bound.reached
    entered = stood | _fatal_rooms(model, stood)
    problems = [
        Problem(
            place.line,
            _("Nobody can reach the room {room}.", room=room_name(world, room)),
            _("Add a way in, or open one."),
        )
        for room, place in enumerate(quest.places)
        if room not in entered
    ]
    problems += [
        Problem(
            thing.line,
            _("Nobody can get the item “{name}”.", name=thing.name),
            _("Put it within reach, or have it given."),
        )
        for thing in quest.things.values()
        if thing.kind is Kind.ITEM and thing.id not in bound.reached
    ]
    for index, outcome in enumerate(quest.outcomes):
        met = outcome in matched if outcome.won else True
        met &= _within(outcome, entered | bound.reached) and not _always_preceded(outcome, quest.outcomes[:index])
        if not met and index not in bound.endings:
            problems.append(unreachable_ending(outcome))
    return problems


def unreachable_ending(outcome: Outcome) -> Problem:
    fix = _("Check what it needs, and that no earlier ending always comes first.")
    return Problem(outcome.line, _("Nobody can reach the ending “{name}”.", name=outcome.name), fix)


def _visit_everything(search: Search) -> tuple[set[int], set[int], set[Outcome]]:
    """Return the rooms that can be stood in, the choices that are never open, and the wins that can be met."""
    model = search.model
    frontier = [search.saturate(model.world.start, model.start)]
    known, never, matched = set(frontier), set(model.choices), set()
    for position in frontier:
        seen = model.seen(position.facts)
        never.difference_update(index for index, _effect in search.open_choices(position))
        matched |= {win for win in model.wins if win.reached(min(position.zone & {win.room} or position.zone), seen)}
        for _move, room, facts in search.transitions(position):
            after = search.saturate(room, facts)
            if after not in known:
                known.add(after)
                frontier.append(after)
    return {room for zone in {position.zone for position in frontier} for room in zone}, never, matched


def _fatal_rooms(model: Model, stood: set[int]) -> set[int]:
    """Return the rooms that a player can enter but is not meant to stay in."""
    quest = model.quest
    fatal = quest.hazards_in.keys() | {outcome.room for outcome in quest.outcomes if not outcome.won}
    next_door = {target for room in stood for target in model.world.neighbours[room]}
    next_door |= {hazard.to for hazard in quest.hazards.values() if hazard.to is not None}
    return (next_door & fatal) | {
        effect.goes for effect in quest.effects if effect.goes is not None and effect.room in {None, *stood}
    }


def _within(outcome: Outcome, reached: set[Goal]) -> bool:
    there = outcome.room is None or outcome.room in reached
    return outcome.when is not None and there and not lacking(outcome.when, reached)


def _always_preceded(outcome: Outcome, earlier: tuple[Outcome, ...]) -> bool:
    when = outcome.when or Condition()
    return any(
        other.when is not None and other.room in (None, outcome.room) and when & other.when == when for other in earlier
    )
