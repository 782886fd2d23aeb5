"""A way to win from any state, and how well it stands up to the dice."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from bot.engine.action import Action, Refused
from bot.engine.dice import Dice
from bot.engine.game import Aside
from bot.engine.quest import Kind, Quest
from bot.engine.world import World
from bot.games.quest.commands import play
from bot.games.quest.itinerary import itinerary, needed_chores
from bot.games.quest.model import Model
from bot.games.quest.route import Route
from bot.games.quest.rules import begin
from bot.games.quest.search import Budget, Search
from bot.games.quest.state import Adventure
from bot.games.quest.view import View, quest_of

SOLVING_WORK = 4_000_000
_MOST_GAMES = 200
_MOST_TURNS = 8_000  # in all the games of one trial


class Trial(Struct, frozen=True):
    """Games played from one script, on the seeds from 1."""

    games: int
    winning_seeds: list[int]


def way_to_win(world: World, state: Adventure, budget: Budget) -> Route | None:
    """None if there is no way. The short way is taken if it is sure, and otherwise one that gathers every aid."""
    aids = _aids(quest_of(world))
    route = _route(world, state, budget, set())
    if route is not None and not route.sure and aids:
        equipped = _route(world, state, budget, aids)
        if equipped is not None and not equipped.broken:
            return equipped
    return route


def _route(world: World, state: Adventure, budget: Budget, aids: set[str]) -> Route | None:
    search = Search(Model(world, state.facts, aids), budget)
    leaps = search.plan(search.settle(state.room, search.model.start))
    if leaps is None:
        return None
    chores = needed_chores(search, state.room, leaps, search.model.chores, aids, budget.left // 4)
    return Route(search, state).follow(itinerary(search, state.room, leaps, chores, wary=bool(aids)))


def _aids(quest: Quest) -> set[str]:
    """Weapons, and whatever it takes to be healed or to fill the lamp."""
    supplies = {fact for deed in quest.deeds if deed.heals or deed.oil for fact in deed.when.needs}
    return supplies | {weapon.id for weapon in quest.weapons}


def has_dice(quest: Quest) -> bool:
    return any(place.dark for place in quest.places) or any(it.kind is Kind.MONSTER for it in quest.things.values())


def dice_matter(quest: Quest) -> bool:
    """Blows of a fixed size are rolled too, to no effect."""
    blows = [quest.damage, *(it.damage for it in quest.things.values() if it.damage)]
    varied = any(low != high for low, high in blows) or any(it.special_damage for it in quest.things.values())
    return any(place.dark for place in quest.places) or (quest.has_fights and varied)


def replay(world: World, commands: Sequence[Action], dice: Dice) -> Iterator[Adventure]:
    """The state after each command, played as a player would type it, until the game ends or one is refused."""
    state = begin(world, dice).state
    for command in commands:
        try:
            reply = play(View(world, state), Action.parse(str(command)))
        except Refused:
            return
        state = state if isinstance(reply, Aside) else reply.state
        yield state
        if state.ending:
            return


def try_out(world: World, commands: Sequence[Action]) -> Trial:
    quest = quest_of(world)
    turns = len(commands) * (1 + len(quest.things) // 100) + sum(thing.hp for thing in quest.things.values()) // 8
    games = max(1, min(_MOST_GAMES, _MOST_TURNS // (turns + 1))) if has_dice(quest) else 1
    seeds = range(1, games + 1)
    return Trial(games, [seed for seed in seeds if any(map(_is_won, replay(world, commands, Dice(str(seed)))))])


def _is_won(state: Adventure) -> bool:
    return state.ending is not None and state.ending.won


def typed(command: Action) -> str:
    """A command as a person would type it."""
    return command.words if command.verb == "move" else str(command)
