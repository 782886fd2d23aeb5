"""Finds a way to win from any state, and tries how well it stands up to the dice."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from bot.engine import Action, Aside, Dice, Refused
from bot.games.quest.definition import Quest, QuestWorld, Verb
from bot.games.quest.play.commands import play
from bot.games.quest.play.rules import begin
from bot.games.quest.play.state import Adventure
from bot.games.quest.play.view import View
from bot.games.quest.solver.model import Model
from bot.games.quest.solver.plan import needed_safe_effects, order_stops
from bot.games.quest.solver.script import Script
from bot.games.quest.solver.search import Budget, BudgetExceeded, Search, Transition

SOLVING_WORK = 4_000_000
_MAX_GAMES = 200
_MAX_TURNS = 8_000  # in all the games of one trial


class TrialResult(Struct, frozen=True):
    """Records the games that were played from one script, on the seeds from 1."""

    games: int
    winning_seeds: list[int]


class SearchTooWide(BudgetExceeded):
    def __init__(self, search: Search) -> None:
        self.search = search


def way_to_win(world: QuestWorld, state: Adventure, budget: Budget) -> Script | None:
    """Return a script that wins, or None. It takes the short way if that is sure, or else gathers equipment first."""
    helpful = _helpful_facts(world.quest)
    script = _script(world, state, budget, set())
    if script is not None and not script.sure and helpful:
        equipped = _script(world, state, budget, helpful)
        if equipped is not None and not equipped.broken:
            return equipped
    return script


def _script(world: QuestWorld, state: Adventure, budget: Budget, helpful: set[str]) -> Script | None:
    search = Search(Model(world, state.facts, helpful), budget)
    transitions = None
    if any(effect.verb is Verb.FAIL for effect in search.model.choices.values()):  # advise that only as a last resort
        transitions = _plan(
            Search(search.model, budget, lambda effect, zone, seen: effect.verb is not Verb.FAIL), state
        )
    transitions = transitions or _plan(search, state)
    if transitions is None:
        return None
    safe_effects = needed_safe_effects(
        search, state.room, transitions, search.model.safe_effects, helpful, budget.left // 4
    )
    return Script(search, state).follow(
        order_stops(search, state.room, transitions, safe_effects, fights_last=bool(helpful))
    )


def _plan(search: Search, state: Adventure) -> list[Transition] | None:
    try:
        return search.plan(search.saturate(state.room, search.model.start))
    except BudgetExceeded:
        raise SearchTooWide(search) from None


def _helpful_facts(quest: Quest) -> set[str]:
    """Return the weapons, and whatever it takes to be healed or to fill the lamp."""
    supplies = {fact for effect in quest.effects if effect.heals or effect.oil for fact in effect.when.helped_by}
    return supplies | {weapon.id for weapon in quest.weapons}


def has_dice(quest: Quest) -> bool:
    return any(place.dark for place in quest.places) or quest.has_fights


def dice_matter(quest: Quest) -> bool:
    """Return whether any roll can change a game. Blows of a fixed size are rolled too, to no effect."""
    blows = [quest.damage, *(it.damage for it in quest.things.values() if it.damage)]
    varied = any(low != high for low, high in blows) or any(it.special_damage for it in quest.things.values())
    return any(place.dark for place in quest.places) or (quest.has_fights and varied)


def replay(world: QuestWorld, commands: Sequence[Action], dice: Dice) -> Iterator[Adventure]:
    return replay_from(world, begin(world, dice).state, commands)


def replay_from(world: QuestWorld, state: Adventure, commands: Sequence[Action]) -> Iterator[Adventure]:
    """Yield the state after each command, played as a player would type it, until the game ends or one is refused."""
    for command in commands:
        try:
            reply = play(View(world, state), Action.parse(str(command)))
        except Refused:
            return
        state = state if isinstance(reply, Aside) else reply.state
        yield state
        if state.ending:
            return


def try_out(world: QuestWorld, commands: Sequence[Action]) -> TrialResult:
    quest = world.quest
    turns = len(commands) * (1 + len(quest.things) // 100) + sum(thing.hp for thing in quest.things.values()) // 8
    games = max(1, min(_MAX_GAMES, _MAX_TURNS // (turns + 1))) if has_dice(quest) else 1
    seeds = range(1, games + 1)
    return TrialResult(games, [seed for seed in seeds if any(map(_is_won, replay(world, commands, Dice(str(seed)))))])


def _is_won(state: Adventure) -> bool:
    return state.ending is not None and state.ending.won


def typed(command: Action) -> str:
    """Return a command as a person would type it."""
    return command.words if command.verb == "move" else str(command)
