"""Proves what it can about a quest before anyone plays it, within a bound on work."""

from contextlib import suppress

from msgspec import Struct

from bot.engine import Action, Dice, Findings, Problem, _, ngettext
from bot.games.quest.definition import Quest, QuestWorld
from bot.games.quest.play.rules import begin
from bot.games.quest.solver.explain import why_it_ran_out, why_supplies_fail, why_unwinnable
from bot.games.quest.solver.model import Model
from bot.games.quest.solver.resources import Shortfall, on_the_best_dice
from bot.games.quest.solver.routes import Route, reaches, route_to, route_to_win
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
from bot.games.quest.solver.stuck import out_of_oil, shown_commands, ways_to_get_stuck
from bot.games.quest.solver.unreachable import unreachable, unreachable_ending

_LUCK_WORK = 2_000_000
_ROUTES_WORK, _ROUTE_GAMES = 6_000_000, 5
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
        route = route_to_win(world, begin(world, Dice("")).state, Budget(SOLVING_WORK))
    except SearchTooWide as ran_out:
        line, cause, fix = why_it_ran_out(ran_out.search)
        return Unsolved(
            Problem(line, _("Not proven: that the quest can be won, or that it cannot. {cause}", cause=cause), fix)
        )
    except BudgetExceeded:
        if world.quest.clocks:
            cause = _("Not proven: that the quest can be won in time. The search ran out before it found a way.")
            return Unsolved(
                Problem(world.quest.clocks[0].line, cause, _("Give the player more time, or play it through."))
            )
        cause = _("Not proven: the puzzles can be solved, but the way is too long to be played through.")
        return Unsolved(Problem(0, cause, _("Split the quest in two, or have less of it repeated.")))
    if route is None:
        return Unsolved(_why_too_late(world) or why_unwinnable(world), impossible=True)
    trial = try_out(world, route.commands)
    if not trial.winning_seeds:
        return _search_on_best_dice(world, trial.games)
    return Walkthrough(route.commands, route.sure and len(trial.winning_seeds) == trial.games, trial)


def _why_too_late(world: QuestWorld) -> Problem | None:
    """Return the problem of a quest that could be won if its clocks stood still."""
    with suppress(BudgetExceeded):
        if world.quest.clocks and way_to_win(world, begin(world, Dice("")).state, Budget(SOLVING_WORK)):
            cause = _("The quest cannot be won: the puzzles can be solved, but never in time.")
            return Problem(world.quest.clocks[0].line, cause, _("Give the player more time."))
    return None


def _search_on_best_dice(world: QuestWorld, games: int) -> Walkthrough | Unsolved:
    """Look for another order of play, when the puzzles can be solved but health or oil ran out."""
    fix = _("Give the player more health, better weapons or more oil.")
    cause = _(
        "Not proven: the puzzles can be solved, but that way won none of {games}",
        games=ngettext("{count} game", "{count} games", games),
    )
    if not has_dice(world.quest):
        cause, fix = (
            _("Not proven: the way that was found did not win when it was typed"),
            _("Play it through to see why."),
        )
    if world.quest.clocks:  # which that search does not follow
        return Unsolved(Problem(0, _("{sentence}.", sentence=cause), fix))
    try:
        found = on_the_best_dice(world, begin(world, Dice("")).state, Budget(_LUCK_WORK))
    except BudgetExceeded:
        return Unsolved(Problem(0, _("{cause}, and the search for another ran out.", cause=cause), fix))
    if isinstance(found, Shortfall):
        return Unsolved(why_supplies_fail(world, found), impossible=True)
    trial = try_out(world, found.commands)
    if trial.winning_seeds:
        return Walkthrough(found.commands, not dice_matter(world.quest), trial)
    if found.wasteful:
        return Unsolved(
            Problem(
                0, _("{sentence}.", sentence=cause), _("Healing and oil cannot be used up while they are not needed.")
            )
        )
    if not has_dice(world.quest):
        return Unsolved(Problem(0, _("{sentence}.", sentence=cause), fix))
    cause = _(
        "The quest can be won on the best dice, but that way won none of {games}.",
        games=ngettext("{count} game", "{count} games", trial.games),
    )
    return Unsolved(Problem(0, cause, fix))


def prove(world: QuestWorld) -> Findings:
    model = Model(world, world.quest.first_facts)
    solved = walkthrough(world)
    beyond_reach = [] if world.quest.clocks else unreachable(model, Budget(_UNREACHABLE_WORK))
    if isinstance(solved, Unsolved) and solved.impossible:
        return Findings(errors=(solved.problem,), warnings=tuple(beyond_reach))
    if isinstance(solved, Unsolved):
        return Findings(warnings=(solved.problem, *beyond_reach))
    commands = ngettext("{count} command", "{count} commands", len(solved.commands))
    notes = [_("Proven: the quest can be won, in {commands}.", commands=commands)]
    if world.quest.clocks:
        warnings = []
        notes.append(
            _("Not checked: whether a player can get stuck, since in a quest with a clock any delay may lose.")
        )
    else:
        warnings = [*out_of_oil(world, solved.commands), *ways_to_get_stuck(model)]
        notes += [] if warnings else [_("Proven: there is no way to get stuck for good.")]
    endings = _routes_to_endings(world)
    notes += [*_assumptions(world.quest), *_dice_notes(world, solved), *endings.notes]
    return Findings(warnings=tuple(dict.fromkeys((*warnings, *beyond_reach, *endings.warnings))), notes=tuple(notes))


def _routes_to_endings(world: QuestWorld) -> Findings:
    """Return a note with a route to each ending of a quest that has several. Each has been played to its end."""
    outcomes, notes, warnings = world.quest.outcomes, [], []
    firsts = [begin(world, Dice(str(seed))).state for seed in range(1, _ROUTE_GAMES + 1)]
    for index, outcome in enumerate(outcomes if len(outcomes) > 1 else ()):
        try:
            route = route_to(world, firsts[0], [index], Budget(_ROUTES_WORK // max(2, len(outcomes))))
        except BudgetExceeded:
            route = Route((), None)
        if route is None and world.quest.clocks:  # for any other quest, `unreachable` has said so
            warnings.append(unreachable_ending(outcome))
        elif route and any(reaches(world, first, route, index) for first in firsts):
            commands = shown_commands(route.commands)
            notes.append(_("A route to the ending “{name}”: {commands}", name=outcome.name, commands=commands))
        else:
            notes.append(_("No route was found to the ending “{name}”.", name=outcome.name))
    return Findings(warnings=tuple(warnings), notes=tuple(notes))


def _assumptions(quest: Quest) -> list[str]:
    assumed = (
        (quest.riddles, _("that players know each answer. It cannot tell whether a clue comes before its question")),
        (quest.hazards, _("that players work out where the hazards are")),
        (quest.has_fights, _("that to die in a fight is not to be stuck, and that a win on lucky dice is a way out")),
        (quest.lamp, _("that the lamp does not run dry, except on the walkthrough, where that is checked")),
    )
    return [_("The proof assumes {assumption}.", assumption=assumption) for applies, assumption in assumed if applies]


def _dice_notes(world: QuestWorld, solved: Walkthrough) -> list[str]:
    quest, trial = world.quest, solved.trial
    if not has_dice(quest):
        return []
    wins = len(trial.winning_seeds)
    luck = _("wins even on the worst dice") if solved.sure else _("needs some luck with the dice")
    return [
        _(
            "The walkthrough {luck}. Its measured chance to survive is {percent}%: it won {wins} of {games}.",
            luck=luck,
            percent=wins * 100 // trial.games,
            wins=wins,
            games=ngettext("{count} seeded game", "{count} seeded games", trial.games),
        ),
    ]
