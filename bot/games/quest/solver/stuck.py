"""Warns of each way to get stuck for good, or says why that question was left open."""

from contextlib import suppress

from msgspec.structs import replace

from bot.engine import Action, Dice, Problem, _, listed, ngettext, number, sentences
from bot.games.quest.definition import FUELLED, Quest, QuestWorld, Verb
from bot.games.quest.play.rules import begin
from bot.games.quest.play.state import Adventure
from bot.games.quest.solver.dead_ends import DeadEnd, DeadEndFinder
from bot.games.quest.solver.exhaustive import Mistake, every_mistake
from bot.games.quest.solver.explain import fact_name, room_name, spent_names, why_it_ran_out
from bot.games.quest.solver.health import SafeFights
from bot.games.quest.solver.model import Model, only_heals
from bot.games.quest.solver.plan import needed_safe_effects, order_stops
from bot.games.quest.solver.script import Script
from bot.games.quest.solver.search import Budget, BudgetExceeded, Search, Transition
from bot.games.quest.solver.solve import dice_matter, replay, typed

_DEAD_END_WORK = 3_000_000
_WITNESS_WORK = 1_500_000
_EXHAUSTIVE_WORK = 2_000_000
_OIL_WORK = 700_000
_MAX_COMMANDS_SHOWN = 400
_WITNESS_GAMES = 8

_Doubt = tuple[int, str, str]  # a line, a cause and a fix


def ways_to_get_stuck(model: Model) -> list[Problem]:
    """Return a warning for each way to get stuck. If there may be more, the last warning says so."""
    world, health_matters = model.world, _health_matters(model.quest)
    risks = _risks_when_hurt(world) if health_matters else set()
    if health_matters and risks == set():
        return []
    problems, doubt = _dead_ends(model)
    if doubt is None and (risks is None or not risks <= problems.keys()):
        doubt = _health_doubt(world)
    if doubt:  # a small quest can settle it without short cuts
        with suppress(BudgetExceeded):
            for move, mistake in every_mistake(world, Budget(_EXHAUSTIVE_WORK)).items():
                problems[move] = problems.get(move) or _played_out(world, move, mistake)
            doubt = None
    found = sorted(_with_questions_as_one(world, problems), key=lambda problem: problem.line)
    if doubt is None:
        return found
    line, cause, fix = doubt
    claim = _("Not proven: that there is no way to get stuck for good.")
    claim = _("Not proven: that there is no other way to get stuck for good.") if found else claim
    return [*found, Problem(line, sentences(claim, cause), fix)]


def _risks_when_hurt(world: QuestWorld) -> set[Transition] | None:
    """Return the moves after which safe fights alone cannot win, or None if that is not known."""
    fights, budget = SafeFights(world.quest), Budget(_DEAD_END_WORK)
    model = Model(world, world.quest.first_facts, fights.facts)
    judge = Search(model, budget, fights.allows)
    with suppress(BudgetExceeded):
        if judge.winnable(judge.saturate(world.start, model.start)):
            finder = DeadEndFinder(Search(model, budget), world.start, judge)
            finder.run()
            return set(finder.dead_ends)
    return None


def _health_doubt(world: QuestWorld) -> _Doubt:
    monsters = [thing for thing in world.quest.things.values() if thing.hp]
    if not monsters:
        line = next(effect.line for effect in world.quest.effects if only_heals(effect))
        return line, _("The search cannot tell whether this must be used up while the player is unhurt."), ""
    cause = _(
        "A player may be left too weak for a fight, and there are too many orders of play to count health in each."
    )
    fix = _("Put a fixed item with “heals” where they can get back to it before each fight, or give them more health.")
    return max(monsters, key=lambda monster: monster.hp).line, cause, fix


def _dead_ends(model: Model) -> tuple[dict[Transition, Problem], _Doubt | None]:
    """Return the dead ends that no amount of health would get the player out of, and any doubt that is left."""
    search, doubt = Search(model, Budget(_DEAD_END_WORK)), None
    finder = DeadEndFinder(search, model.world.start, search)
    try:
        finder.run()
    except BudgetExceeded:
        doubt = why_it_ran_out(search)
    problems: dict[Transition, Problem] = {}
    search = Search(model, Budget(_WITNESS_WORK))
    with suppress(BudgetExceeded):
        for mistake, dead_end in finder.dead_ends.items():
            if problem := _witness(search, dead_end, _WITNESS_WORK // len(finder.dead_ends)):
                problems[mistake] = problem
    for mistake in [mistake for mistake in finder.dead_ends if mistake not in problems][:1]:
        cause = _("What is on this line may be one, but no real game was found that gets stuck there.")
        doubt = doubt or (_line(model.world, mistake), cause, _("It may lie beyond the goal, or a hard fight."))
    return problems, doubt


def _witness(search: Search, dead_end: DeadEnd, work: int) -> Problem | None:
    """Return a dead end with the commands that lead to it, or None if a real game would end on the way there."""
    world, quest, mistake = search.model.world, search.model.quest, dead_end.transitions[-1]
    safe_effects = needed_safe_effects(search, world.start, dead_end.transitions, dead_end.safe_effects, (), work)
    stops = order_stops(search, world.start, dead_end.transitions, safe_effects, fights_last=False)
    script = Script(search, begin(world, Dice("")).state).follow(stops)
    if script.broken or script.state.ending or not _can_be_played(search, script):
        return None
    if search.model.counters.caps and _is_winnable(world, script.state, search.budget):  # with more than a cap
        return None
    effect = None if mistake.effect is None else quest.effects[mistake.effect]
    if effect is not None and effect.verb is Verb.UNLOCK:  # most players unlock a door by walking through it
        way = next(way for way in world.rooms[script.state.room].exits if way == effect.target)
        through = script.follow([Transition(effect.room, direction=way)])
        is_open = way in search.ways(script.state.room, script.state.facts)
        if is_open and not through.state.ending and len(through.commands) == len(script.commands):
            script = through
    lacking = [fact_name(quest, fact) for fact in sorted(dead_end.lacking) if not fact.startswith("#")]
    return _stuck(world, mistake, script.commands, lacking)


def _health_matters(quest: Quest) -> bool:
    return quest.has_fights or any(map(only_heals, quest.effects))


def _can_be_played(search: Search, script: Script) -> bool:
    """Return whether a real game gets to where the script does. A script ignores death and wasted supplies."""
    world = search.model.world
    if not _health_matters(world.quest):
        return True
    wanted = script.state.room, search.model.key(script.state.facts) - {FUELLED}, None
    for seed in range(1, _WITNESS_GAMES + 1):
        search.budget.spend(100 * len(script.commands))
        for last in list(replay(world, script.commands, Dice(str(seed))))[len(script.commands) - 1 :]:
            if (last.room, search.model.key(last.facts) - {FUELLED}, last.ending) == wanted:
                return True
    return False


def _played_out(world: QuestWorld, move: Transition, mistake: Mistake) -> Problem:
    quest, state = world.quest, mistake.state
    if not quest.has_fights or not _is_winnable_but_for_health(world, state):
        return _stuck(world, move, mistake.commands, [])
    lying = [it for it in quest.weapons if it.when.holds(state.facts)]
    passed = [it.the for it in lying if it.room is not None and it.room in state.visited]
    luck = _(", as the dice may leave them") if state.hp < quest.hp and dice_matter(quest) else ""
    why = _(": with {hp} HP{luck}, they are too weak for the fights ahead", hp=state.hp, luck=luck)
    return _stuck(world, move, mistake.commands, passed, why)


def _is_winnable_but_for_health(world: QuestWorld, state: Adventure) -> bool:
    with suppress(BudgetExceeded):
        return _is_winnable(world, state, Budget(_WITNESS_WORK // 20))
    return False


def _is_winnable(world: QuestWorld, state: Adventure, budget: Budget) -> bool:
    budget.spend(30 * len(world.quest.effects) + 10 * len(world.rooms))
    search = Search(Model(world, state.facts), budget)
    return search.winnable(search.saturate(state.room, search.model.start))


def _stuck(
    world: QuestWorld, mistake: Transition, commands: tuple[Action, ...], lacking: list[str], why: str = ""
) -> Problem:
    effect = None if mistake.effect is None else world.quest.effects[mistake.effect]
    room = effect.room if effect and mistake.room is None else mistake.room
    where = "" if room is None else _(" in {room}", room=room_name(world, room))
    spent = spent_names(world.quest, effect) if effect else []
    if effect and effect.verb is Verb.FAIL:
        spent = [_("the last try at “{subject}”", subject=effect.subject)]
    how = (_(", which uses up {items}", items=listed(spent)) if spent else "") + (
        _(", without {things}", things=listed(lacking)) if lacking else ""
    )
    cause = _(
        "A player can get stuck for good: after “{command}”{where}{how}, they cannot win{why}.",
        command=typed(commands[-1]),
        where=where,
        how=how,
        why=why,
    )
    return Problem(
        _line(world, mistake),
        cause,
        _("The commands that lead there: {commands}.", commands=shown_commands(commands).removesuffix(".")),
    )


def _line(world: QuestWorld, mistake: Transition) -> int:
    return (
        world.quest.places[mistake.room or 0] if mistake.effect is None else world.quest.effects[mistake.effect]
    ).line


def _with_questions_as_one(world: QuestWorld, problems: dict[Transition, Problem]) -> list[Problem]:
    """Merge the problems of failed questions, since a quiz with a pass mark can be failed at most of them."""
    effects = world.quest.effects
    failures = [
        it for move, it in problems.items() if move.effect is not None and effects[move.effect].verb is Verb.FAIL
    ]
    if len(failures) < 2:
        return list(problems.values())
    first = min(failures, key=lambda problem: (len(problem.fix), problem.line))
    cause = sentences(
        first.cause,
        _(
            "The same can happen at {questions}.",
            questions=ngettext("{count} other question", "{count} other questions", len(failures) - 1),
        ),
    )
    return [replace(first, cause=cause), *(problem for problem in problems.values() if problem not in failures)]


def out_of_oil(world: QuestWorld, commands: tuple[Action, ...]) -> list[Problem]:
    """Return a warning if a player on the walkthrough could no longer win after burning all their oil in the dark."""
    quest, budget, tried = world.quest, Budget(_OIL_WORK), set()
    flasks = {effect.subject for effect in quest.effects if effect.oil and effect.subject in effect.removes}
    with suppress(BudgetExceeded):
        for done, state in enumerate(replay(world, commands, Dice("1")), 1):
            if (
                quest.places[state.room].dark
                and quest.lamp in state.facts
                and not state.ending
                and state.room not in tried
            ):
                tried.add(state.room)
                burnt = {effect.mark for effect in quest.effects if effect.mark and not flasks.isdisjoint(effect.adds)}
                dry = replace(state, facts=(state.facts | burnt) - flasks - {FUELLED})
                if not _is_winnable(world, dry, budget):
                    way = shown_commands(commands[:done])
                    cause = _("A player can get stuck for good by burning all the oil, after: {way}.", way=way)
                    fix = _("Put a fixed item with “oil” in a lit room that they can get back to.")
                    return [Problem(quest.places[state.room].line, cause, fix)]
    return []


def shown_commands(commands: tuple[Action, ...]) -> str:
    skipped = len(commands) - _MAX_COMMANDS_SHOWN
    opening = _("({count} more, then) ", count=number(skipped)) if skipped > 0 else ""
    return opening + ", ".join(map(typed, commands[-_MAX_COMMANDS_SHOWN:]))
