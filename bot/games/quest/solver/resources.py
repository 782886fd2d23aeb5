"""Whether health and oil can last: every order of play by the real rules, on the best dice.

More health or oil never hurts, so a quest that these dice cannot win is one that no dice can.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import Action, Dice
from bot.games.quest.definition import Deed, Facts, Quest, QuestWorld, Verb
from bot.games.quest.play.controls import ATTACK, FIGHT
from bot.games.quest.play.rules import QuestStep, TurnBuilder, entity, is_wasted, outcome_at
from bot.games.quest.play.state import Adventure, LampDied
from bot.games.quest.solver.exhaustive import MoveChain, chain_to_list, command_at, open_moves, walk_or_do
from bot.games.quest.solver.model import Model, standing_conditions
from bot.games.quest.solver.search import Budget, Transition


class LuckyWin(Struct, frozen=True):
    commands: tuple[Action, ...]
    wasteful: bool  # it uses up a supply that a real game would keep for later, so it may not be a win


class Shortfall(Struct):
    """No dice can win. These are the last places where the search saw health and oil give out."""

    monster: str | None = None
    dark_room: int | None = None


class _LowestRolls(Dice, frozen=True):
    def between(self, low: int, high: int) -> tuple[int, Dice]:
        return low, self


class _BestRound(Dice, frozen=True):
    """The player's hardest blow, and then the weakest of the monster's attacks at its weakest."""

    special: bool = False

    def between(self, low: int, high: int) -> tuple[int, Dice]:
        return high, self

    def below(self, sides: int) -> tuple[int, Dice]:
        return 0 if self.special else 1, _LowestRolls("")


def on_the_best_dice(world: QuestWorld, first: Adventure, budget: Budget) -> LuckyWin | Shortfall:
    quest, shortfall = world.quest, Shortfall()
    deeds = _deeds_that_matter(world, first.facts)
    free = _free_deeds(quest, deeds)
    if outcome_at(quest, first.room, first.facts) is not None:  # it starts on an ending, which any deed brings about
        deeds, free = dict(enumerate(quest.deeds)), set()
    supplies: dict[tuple[int, Facts, int], list[tuple[int, int]]] = defaultdict(list)
    frontier: list[tuple[Adventure, MoveChain]] = [(replace(first, dice=_LowestRolls("")), None)]
    for state, trail in frontier:
        moves = open_moves(world, state, deeds, budget)
        for move in [move for move in moves if move.deed in free][:1] or moves:
            step = _play(world, state, move)
            after = step.state
            if after.ending and after.ending.won:
                return _win(world, chain_to_list((trail, state, move)))
            if after.hp == 0 and move.deed is not None:
                shortfall.monster = quest.deeds[move.deed].subject
            if LampDied() in step.events:
                shortfall.dark_room = after.room
            rivals = supplies[after.room, after.facts, after.wounds]
            budget.spend(len(rivals) // 4)
            if not after.ending and not any(hp >= after.hp and oil >= after.oil for hp, oil in rivals):
                budget.spend(40 + 4 * len(after.facts))
                rivals.append((after.hp, after.oil))
                frontier.append((after, (trail, state, move)))
    return shortfall


def _deeds_that_matter(world: QuestWorld, facts: Facts) -> dict[int, Deed]:
    """Those that bear on an ending, a weapon, the lamp or a supply."""
    quest = world.quest
    supplies = {index: deed for index, deed in enumerate(quest.deeds) if deed.heals or deed.oil}
    wanted = {fact for deed in supplies.values() for fact in deed.when.needs + deed.when.unless}
    model = Model(world, facts, wanted | _equipment(quest))
    return {index: quest.deeds[index] for index in (*model.safe_deeds, *model.choices, *supplies)}


def _equipment(quest: Quest) -> set[str]:
    return {quest.lamp, *(weapon.id for weapon in quest.weapons)}


def _free_deeds(quest: Quest, deeds: dict[int, Deed]) -> set[int]:
    """Those that cost nothing and shut off nothing but themselves. Nobody gains by putting one off."""
    conditions = [*standing_conditions(quest), *(deed.when for deed in deeds.values())]
    blocking = Counter(fact for when in conditions for fact in when.unless)
    blocking.update([*_equipment(quest), *(fact for deed in deeds.values() for fact in deed.removes)])
    return {
        index
        for index, deed in deeds.items()
        if deed.mark
        and deed.verb is not Verb.FIGHT
        and not (deed.removes or deed.heals or deed.oil or deed.goes is not None or deed.ends is not None)
        and all(blocking[fact] == (fact == deed.mark) for fact in deed.adds)
    }


def _play(world: QuestWorld, state: Adventure, move: Transition) -> QuestStep:
    """A fight goes one round at a time, since the player may heal between two."""
    quest = world.quest
    if move.deed is None or quest.deeds[move.deed].verb is not Verb.FIGHT:
        return walk_or_do(world, state, move)
    foe = entity(quest.things[quest.deeds[move.deed].subject])
    dice = _BestRound("", special=foe.special is not None and foe.special.low < foe.normal.low)
    return TurnBuilder(world, replace(state, dice=dice)).fight(move.deed, to_the_end=False)


def _win(world: QuestWorld, moves: list[tuple[Adventure, Transition]]) -> LuckyWin:
    quest = world.quest
    wasteful = any(move.deed is not None and is_wasted(quest, state, move.deed) for state, move in moves)
    return LuckyWin(tuple(_commands(world, moves)), wasteful)


def _commands(world: QuestWorld, moves: list[tuple[Adventure, Transition]]) -> Iterator[Action]:
    """The last rounds of a fight become one `fight`, which finishes it on worse dice too."""
    rounds = 0
    for (state, move), later in zip(moves, [*(state for state, _ in moves[1:]), None], strict=True):
        command = command_at(world, state, move)
        if command == FIGHT.action and later is not None and later.wounds:
            rounds += 1
            continue
        yield from [ATTACK.action] * (0 if command == FIGHT.action else rounds)
        yield command
        rounds = 0
