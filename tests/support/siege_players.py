"""Plays sieges, well or at random. The good player knows the rules and its cards, and never sees the dice."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from random import Random
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import Action, Dice, RoomSet, Setup, World
from bot.games.pvz.base import ATTACK, REST, SPECIAL
from bot.games.pvz.kinds import BOSS
from bot.games.pvz.siege.balance import DEFEATS_A_BITE, HABITS, PERKS, REPAIR_HP, Boon, Move
from bot.games.pvz.siege.fight import damage_range, threat
from bot.games.pvz.siege.game import GUARD, Siege
from bot.games.pvz.siege.state import Run
from bot.games.pvz.state import Plant, Zombie

SIEGE = Siege()
EARLY_PERKS = 2  # the first two choices are early, and the rest late
SPECIAL_WORTH = 4.0  # in HP, of a special kept for a later fight
REPAIR_COST = 0.4  # in the plant's HP, of each HP that a zombie repairs
DEATH = 100.0

Player = Callable[[World, Run], Action]
PerkRates = Mapping[tuple[str, bool], float]  # by perk, and whether it was taken early


class Outcome(Struct, frozen=True):
    run: Run
    actions: int


class Duel:
    """The HP that the rest of a fight is expected to cost, looking ahead to its end."""

    def __init__(self, run: Run, kind: str) -> None:
        rounds = {move: replace(run, next_move=move) for move in Move}
        zombie = Zombie(kind, 1, 1)
        self.habits = HABITS[kind]
        self.reach = {
            (move, special): damage_range(rounds[move], special) for move in Move for special in (False, True)
        }
        self.threat = {(move, held): threat(rounds[move], zombie, held) for move in Move for held in (False, True)}
        self.thorns = sum(perk.thorns for perk in run.powers)
        self.sap = sum(perk.sap for perk in run.powers)
        self.recharge = sum(perk.recharge for perk in run.powers)
        self.special_worth = 0.0 if kind == BOSS or self.recharge else SPECIAL_WORTH
        self.known: dict[tuple[int, int], float] = {}

    def costs(self, move: Move, hp: int, specials: int, plant_hp: int = 1000) -> dict[Action, float]:
        hit, held = (
            DEATH if damage >= plant_hp else damage for damage in (self.threat[move, False], self.threat[move, True])
        )
        costs = {ATTACK.action: self._attack(move, False, hp, specials, hit)}
        if specials:
            spent = self.special_worth - self.sap
            costs[SPECIAL.action] = spent + self._attack(move, True, hp, specials - 1, hit)
        if held:
            costs[GUARD.action] = held + self._after_guard(move, hp - self.thorns, specials)
        return costs

    def _attack(self, move: Move, special: bool, hp: int, specials: int, hit: float) -> float:
        if move is Move.SNATCH and specials:
            hit, specials = hit + self.special_worth, specials - 1
        if move is Move.REPAIR and not special:
            hit += REPAIR_HP * REPAIR_COST
        attack = self.reach[move, special]
        rolls = range(attack.low, attack.high + 1)
        return sum(hit + self._rest_of_fight(hp - roll, specials) for roll in rolls if roll < hp) / len(rolls)

    def _after_guard(self, move: Move, hp: int, specials: int) -> float:
        if hp <= 0:
            return 0.0
        if move is not Move.HEAVY:
            return self._rest_of_fight(hp, specials)
        gained = 0 if specials else self.recharge
        return min(self.costs(Move.REEL, hp, specials + gained).values()) - gained * self.special_worth

    def _rest_of_fight(self, hp: int, specials: int) -> float:
        if (hp, specials) not in self.known:
            self.known[hp, specials] = DEATH
            costs = {move: self.costs(move, hp, specials) for move in set(self.habits)}
            for _ in range(3):  # guarding a snatch can lead back to the same position, so settle on its value
                self.known[hp, specials] = sum(min(costs[move].values()) for move in self.habits) / len(self.habits)
                if Move.SNATCH in costs:
                    onward = self._after_guard(Move.SNATCH, hp - self.thorns, specials)
                    costs[Move.SNATCH][GUARD.action] = self.threat[Move.SNATCH, True] + onward
        return self.known[hp, specials]


@cache
def _duel(plant: str, zombie: str, defeated: int, perks: frozenset[str]) -> Duel:
    fighter = Plant(kind=plant, defeated=defeated)
    return Duel(Run(dice=Dice(""), room=0, visited=RoomSet(), trail=(), plant=fighter, perks=tuple(perks)), zombie)


class GoodPlayer(Struct, frozen=True):
    perk_rates: PerkRates = {}  # with none, it takes the first on offer, which is one at random
    explores_until: int = 6  # zombies defeated

    def __call__(self, world: World, run: Run) -> Action:
        plant, zombie = run.plant, run.zombie
        if run.offer:
            early = len(run.perks) < EARLY_PERKS
            return Action("perk", max(run.offer, key=lambda perk: self.perk_rates.get((perk, early), 0)))
        if zombie:
            lasting = frozenset(name for name in run.perks if PERKS[name].boon == Boon() and not PERKS[name].feast)
            tier = 0 if zombie.kind == BOSS else plant.defeated - plant.defeated % DEFEATS_A_BITE
            duel = _duel(plant.kind, zombie.kind, tier, lasting)
            costs = duel.costs(run.next_move, zombie.hp, plant.specials, plant.hp)
            return min(costs, key=costs.__getitem__)
        room = self._next_room(world, run)
        if plant.rests and (plant.hp <= 10 or not plant.specials or room == run.lair):
            return REST.action
        return Action("move", next(way for way, beyond in world.rooms[run.room].exits.items() if beyond == room))

    def _next_room(self, world: World, run: Run) -> int:
        """The first step to the nearest new side room while exploring, or else along the trail."""
        ahead = run.trail[max(index for index, room in enumerate(run.trail) if room in run.visited) + 1]
        routes, reached = {run.room: [run.room]}, [run.room]
        for room in reached:
            for beyond in world.neighbours[room] if room in run.visited else ():
                if beyond not in routes:
                    routes[beyond] = [*routes[room], beyond]
                    reached.append(beyond)
        aside = [room for room in reached if room not in run.visited and room not in run.trail]
        return routes[aside[0] if aside and run.plant.defeated < self.explores_until else ahead][1]


def random_player() -> Player:
    chance = Random(0)
    return lambda world, run: chance.choice(SIEGE.options(world, run)).action


def never_guarding(player: Player) -> Player:
    """The same between fights, but blind to the zombie's next move."""
    return lambda world, run: (SPECIAL if run.plant.specials else ATTACK).action if run.zombie else player(world, run)


def simulate(
    world: World, role: str, player: Player, runs: int, seeds: str = "measure", twist: int | None = None
) -> list[Outcome]:
    outcomes = []
    for number in range(runs):
        run, actions = SIEGE.start(world, Setup(Dice(f"{seeds} {number}"), role, twist=twist)).state, 0
        while not run.over:
            run, actions = SIEGE.play(world, run, player(world, run)).state, actions + 1
        outcomes.append(Outcome(run, actions))
    return outcomes


def win_rate(outcomes: Sequence[Outcome]) -> float:
    return fmean(outcome.run.won for outcome in outcomes)
