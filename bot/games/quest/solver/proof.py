"""Proves what it can about a quest before anyone plays it, within a bound on work."""

from msgspec import Struct

from bot.engine import Action, Dice, Findings, Problem, counted
from bot.games.quest.definition import Quest, QuestWorld
from bot.games.quest.play.rules import begin
from bot.games.quest.solver.explain import why_it_ran_out, why_supplies_fail, why_unwinnable
from bot.games.quest.solver.model import Model
from bot.games.quest.solver.resources import Shortfall, on_the_best_dice
from bot.games.quest.solver.search import Budget, BudgetExceeded
from bot.games.quest.solver.solve import (
    SOLVING_WORK,
    SearchTooWide,
    TrialResult,
    dice_matter,
    has_dice,
    try_out,
    way_to_win,
)
from bot.games.quest.solver.stuck import out_of_oil, ways_to_get_stuck
from bot.games.quest.solver.unreachable import unreachable

_LUCK_WORK = 2_000_000
_UNREACHABLE_WORK = 700_000


class Walkthrough(Struct, frozen=True):
    commands: tuple[Action, ...]
    sure: bool  # whether it wins on any dice
    trial: TrialResult


class Unsolved(Struct, frozen=True):
    problem: Problem
    impossible: bool = False


def walkthrough(world: QuestWorld) -> Walkthrough | Unsolved:
    """Return commands that were seen to win when typed into a real game, or else why there are none."""
    try:
        script = way_to_win(world, begin(world, Dice("")).state, Budget(SOLVING_WORK))
    except SearchTooWide as ran_out:
        line, cause, fix = why_it_ran_out(ran_out.search)
        return Unsolved(Problem(line, f"Not proven: that the quest can be won, or that it cannot. {cause}", fix))
    except BudgetExceeded:
        cause = "Not proven: the puzzles can be solved, but the way is too long to be played through."
        return Unsolved(Problem(0, cause, "Split the quest in two, or have less of it repeated."))
    if script is None:
        return Unsolved(why_unwinnable(world), impossible=True)
    trial = try_out(world, script.commands)
    if not trial.winning_seeds:
        return _search_on_best_dice(world, trial.games)
    return Walkthrough(script.commands, script.sure and len(trial.winning_seeds) == trial.games, trial)


def _search_on_best_dice(world: QuestWorld, games: int) -> Walkthrough | Unsolved:
    """Look for another order of play, when the puzzles can be solved but health or oil ran out."""
    fix = "Give the player more health, better weapons or more oil."
    cause = f"Not proven: the puzzles can be solved, but that way won none of {counted(games, 'game')}"
    if not has_dice(world.quest):
        cause, fix = "Not proven: the way that was found did not win when it was typed", "Play it through to see why."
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
    if not has_dice(world.quest):
        return Unsolved(Problem(0, f"{cause}.", fix))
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
    warnings = [*out_of_oil(world, solved.commands), *ways_to_get_stuck(model)]
    notes = [f"Proven: the quest can be won, in {counted(len(solved.commands), 'command')}."]
    notes += [] if warnings else ["Proven: there is no way to get stuck for good."]
    notes += [*_assumptions(world.quest), *_dice_notes(world, solved)]
    return Findings(warnings=(*warnings, *beyond_reach), notes=tuple(notes))


def _assumptions(quest: Quest) -> list[str]:
    assumed = (
        (quest.riddles, "that players know each answer. It cannot tell whether a clue comes before its question"),
        (quest.hazards, "that players work out where the hazards are"),
        (quest.has_fights, "that to die in a fight is not to be stuck, and that a win on lucky dice is a way out"),
        (quest.lamp, "that the lamp does not run dry, except on the walkthrough, where that is checked"),
    )
    return [f"The proof assumes {assumption}." for applies, assumption in assumed if applies]


def _dice_notes(world: QuestWorld, solved: Walkthrough) -> list[str]:
    quest, trial = world.quest, solved.trial
    if not has_dice(quest):
        return []
    wins = len(trial.winning_seeds)
    luck = "wins even on the worst dice" if solved.sure else "needs some luck with the dice"
    return [
        f"The walkthrough {luck}. Its measured chance to survive is {wins * 100 // trial.games}%: "
        f"it won {wins} of {counted(trial.games, 'seeded game')}.",
    ]
