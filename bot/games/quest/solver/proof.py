"""What can be shown about a quest before anyone plays it, within a bound on work."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import Action, Dice, Findings, Problem, counted, listed
from bot.games.quest.definition import FUELLED, Facts, QuestWorld, Verb
from bot.games.quest.play.rules import begin
from bot.games.quest.solver.dead_ends import DeadEnd, DeadEndFinder
from bot.games.quest.solver.exhaustive import every_mistake
from bot.games.quest.solver.explain import fact_name, room_name, why_supplies_fail, why_unwinnable
from bot.games.quest.solver.model import Model
from bot.games.quest.solver.plan import needed_safe_deeds, order_stops
from bot.games.quest.solver.resources import Shortfall, on_the_best_dice
from bot.games.quest.solver.script import Script
from bot.games.quest.solver.search import Budget, BudgetExceeded, Search, Transition
from bot.games.quest.solver.solve import (
    SOLVING_WORK,
    TrialResult,
    dice_matter,
    has_dice,
    replay,
    try_out,
    typed,
    way_to_win,
)
from bot.games.quest.solver.unreachable import unreachable

_DEAD_END_WORK = 3_000_000
_WITNESS_WORK = 1_500_000
_EXHAUSTIVE_WORK = 1_500_000
_LUCK_WORK = 2_000_000
_UNREACHABLE_WORK = 700_000
_OIL_WORK = 700_000
_MAX_COMMANDS_SHOWN = 400
_SIMPLER = "Fewer items that can be spent in two places, and fewer one-way exits, make a quest easier to prove."


class Walkthrough(Struct, frozen=True):
    commands: tuple[Action, ...]
    sure: bool  # whether it wins on any dice
    trial: TrialResult


class Unsolved(Struct, frozen=True):
    problem: Problem
    impossible: bool = False


def walkthrough(world: QuestWorld) -> Walkthrough | Unsolved:
    """Commands that were seen to win when typed into a real game, or why there are none."""
    try:
        script = way_to_win(world, begin(world, Dice("")).state, Budget(SOLVING_WORK))
    except BudgetExceeded:
        cause = "Not proven: the search ran out before it found a way to win, or showed that there is none."
        return Unsolved(Problem(0, cause, _SIMPLER))
    if script is None:
        return Unsolved(why_unwinnable(world), impossible=True)
    trial = try_out(world, script.commands)
    if not trial.winning_seeds:
        return _search_on_best_dice(world, trial.games)
    return Walkthrough(script.commands, script.sure and len(trial.winning_seeds) == trial.games, trial)


def _search_on_best_dice(world: QuestWorld, games: int) -> Walkthrough | Unsolved:
    """The puzzles can be solved, but health or oil gave out. Another order of play may last, or none may."""
    fix = "Give the player more health, better weapons or more oil."
    cause = f"Not proven: the puzzles can be solved, but that way won none of {counted(games, 'game')}"
    try:
        found = on_the_best_dice(world, begin(world, Dice("")).state, Budget(_LUCK_WORK))
    except BudgetExceeded:
        return Unsolved(Problem(0, f"{cause}, and the search for another ran out.", fix))
    if isinstance(found, Shortfall):
        return Unsolved(why_supplies_fail(world, found), impossible=True)
    trial = try_out(world, found.commands)
    if trial.winning_seeds:
        return Walkthrough(found.commands, not dice_matter(world.quest), trial)
    if found.wasteful:
        return Unsolved(Problem(0, f"{cause}.", "Healing and oil cannot be used up while they are not needed."))
    cause = f"The quest can be won on the best dice, but that way won none of {counted(trial.games, 'game')}."
    return Unsolved(Problem(0, cause, fix))


def prove(world: QuestWorld) -> Findings:
    model = Model(world, world.quest.first_facts)
    solved = walkthrough(world)
    beyond_reach = unreachable(model, Budget(_UNREACHABLE_WORK))
    if isinstance(solved, Unsolved) and solved.impossible:
        return Findings(errors=(solved.problem,), warnings=tuple(beyond_reach))
    if isinstance(solved, Unsolved):
        return Findings(warnings=(solved.problem, *beyond_reach))
    dead_ends, complete = _dead_ends(model)
    warnings = dead_ends + _out_of_oil(world, solved.commands)
    notes = [f"Proven: the quest can be won, in {counted(len(solved.commands), 'command')}."]
    if not complete:
        other = "other " if dead_ends else ""
        fix = f"{_SIMPLER} So does having no rooms beyond the goal."
        warnings.append(Problem(0, f"Not proven: that there is no {other}way to get stuck for good.", fix))
    elif not warnings:
        notes.append("Proven: there is no way to get stuck for good.")
    return Findings(warnings=(*warnings, *beyond_reach), notes=(*notes, *_dice_notes(world, solved)))


def _dice_notes(world: QuestWorld, solved: Walkthrough) -> list[str]:
    quest, trial = world.quest, solved.trial
    if not has_dice(quest):
        return []
    assumed = ["survives each fight that the best dice could win"] if quest.has_fights else []
    assumed += ["does not waste oil"] if quest.lamp else []
    wins = len(trial.winning_seeds)
    luck = "wins even on the worst dice" if solved.sure else "needs some luck with the dice"
    return [
        f"The search for dead ends assumes that the player {listed(assumed)}.",
        f"The walkthrough {luck}. Its measured chance to survive is {wins * 100 // trial.games}%: "
        f"it won {wins} of {counted(trial.games, 'seeded game')}.",
    ]


def _dead_ends(model: Model) -> tuple[list[Problem], bool]:
    """Each way to get stuck, and whether those are all."""
    finder = DeadEndFinder(Search(model, Budget(_DEAD_END_WORK)), model.world.start)
    complete = False
    with suppress(BudgetExceeded):
        finder.run()
        complete = True
    problems: dict[Transition, Problem] = {}
    search = Search(model, Budget(_WITNESS_WORK))
    with suppress(BudgetExceeded):
        for mistake, dead_end in finder.dead_ends.items():
            if problem := _witness(search, dead_end, _WITNESS_WORK // len(finder.dead_ends)):
                problems[mistake] = problem
    complete &= len(problems) == len(finder.dead_ends)
    if not complete:  # the short cuts left a doubt, which a small quest can settle without them
        with suppress(BudgetExceeded):
            for mistake, commands in every_mistake(model, Budget(_EXHAUSTIVE_WORK)).items():
                problems.setdefault(mistake, _stuck(model.world, mistake, commands))
            complete = True
    return sorted(problems.values(), key=lambda problem: problem.line), complete


def _witness(search: Search, dead_end: DeadEnd, work: int) -> Problem | None:
    """The dead end with the commands that lead to it, unless the real game would end on the way there."""
    world, quest, mistake = search.model.world, search.model.quest, dead_end.transitions[-1]
    safe_deeds = needed_safe_deeds(search, world.start, dead_end.transitions, dead_end.safe_deeds, (), work)
    stops = order_stops(search, world.start, dead_end.transitions, safe_deeds, fights_last=False)
    script = Script(search, begin(world, Dice("")).state).follow(stops)
    if script.broken or script.state.ending:
        return None
    deed = None if mistake.deed is None else quest.deeds[mistake.deed]
    if deed is not None and deed.verb is Verb.UNLOCK:  # most players unlock a door by walking through it
        way = next(way for way in world.rooms[script.state.room].exits if way == deed.target)
        through = script.follow([Transition(deed.room, direction=way)])
        script = script if through.state.ending or len(through.commands) > len(script.commands) else through
    return _stuck(world, mistake, script.commands, dead_end.lacking)


def _stuck(
    world: QuestWorld, mistake: Transition, commands: tuple[Action, ...], passed_by: Facts = frozenset()
) -> Problem:
    quest = world.quest
    deed = None if mistake.deed is None else quest.deeds[mistake.deed]
    room = deed.room if deed and mistake.room is None else mistake.room
    where = "" if room is None else f" in {room_name(world, room)}"
    lacking = [fact_name(quest, fact) for fact in sorted(passed_by) if not fact.startswith("#")]
    spent = [fact_name(quest, fact) for fact in deed.removes] if deed else []
    how = (f", which uses up {listed(spent)}" if spent else "") + (f", without {listed(lacking)}" if lacking else "")
    cause = f"A player can get stuck for good: after “{typed(commands[-1])}”{where}{how}, they cannot win."
    line = deed.line if deed else quest.places[mistake.room or 0].line
    return Problem(line, cause, f"The commands that lead there: {_shown(commands)}.")


def _out_of_oil(world: QuestWorld, commands: tuple[Action, ...]) -> list[Problem]:
    """A warning if a player on the walkthrough could no longer win after burning all their oil in the dark."""
    quest, budget, tried = world.quest, Budget(_OIL_WORK), set()
    flasks = {deed.subject for deed in quest.deeds if deed.oil and deed.subject in deed.removes}
    with suppress(BudgetExceeded):
        for done, state in enumerate(replay(world, commands, Dice("1")), 1):
            if (
                quest.places[state.room].dark
                and quest.lamp in state.facts
                and not state.ending
                and state.room not in tried
            ):
                tried.add(state.room)
                budget.spend(30 * len(quest.deeds) + 10 * len(world.rooms))
                burnt = {deed.mark for deed in quest.deeds if deed.mark and not flasks.isdisjoint(deed.adds)}
                dry = replace(state, facts=(state.facts | burnt) - flasks - {FUELLED})
                search = Search(Model(world, dry.facts), budget)
                if not search.winnable(search.saturate(dry.room, search.model.start)):
                    cause = f"A player can get stuck for good by burning all the oil, after: {_shown(commands[:done])}."
                    fix = "Put a fixed item with “oil” in a lit room that they can get back to."
                    return [Problem(quest.places[state.room].line, cause, fix)]
    return []


def _shown(commands: tuple[Action, ...]) -> str:
    skipped = len(commands) - _MAX_COMMANDS_SHOWN
    return (f"({skipped:,} more, then) " if skipped > 0 else "") + ", ".join(
        map(typed, commands[-_MAX_COMMANDS_SHOWN:])
    )
