"""Defines the state of a siege, and the events that the classic game does not have."""

from msgspec.structs import replace

from bot.engine import Dice, Event
from bot.games.mechanics.combat import Blow
from bot.games.pvz.siege.balance import PERKS, TOP_LEVEL, ZOMBIES_A_LEVEL, Boon, Move, Perk
from bot.games.pvz.state import Patrol, SharedEvent


class Run(Patrol, frozen=True, kw_only=True):
    trail: tuple[int, ...]  # a shortest way from the start to the boss, kept here so that no turn searches the map
    next_move: Move = Move.BITE  # of the zombie, while there is one
    perks: tuple[str, ...] = ()
    offer: tuple[str, ...] = ()  # perks, one of which must be chosen before anything else
    won: bool = False
    twist: int | None = None  # as in `Setup`

    @property
    def over(self) -> bool:
        return self.won or bool(self.felled_by)

    @property
    def lair(self) -> int:
        return self.trail[-1]

    @property
    def level(self) -> int:
        return min(TOP_LEVEL, 1 + self.plant.defeated // ZOMBIES_A_LEVEL)

    def dice_for(self, what: str) -> Dice:
        """Return the dice for one part of the run. They depend on the seed alone, and not on earlier turns."""
        return Dice(f"{self.dice.seed.partition('/')[0]}/{what}")

    @property
    def powers(self) -> list[Perk]:
        return [PERKS[name] for name in self.perks]


class Struck(Event, frozen=True):
    zombie: str
    blow: Blow


class Hurt(Event, frozen=True):
    zombie: str
    blow: Blow


class Guarded(Event, frozen=True):
    pass


class Staggered(Event, frozen=True):
    zombie: str


class Repaired(Event, frozen=True):
    zombie: str
    hp: int


class Robbed(Event, frozen=True):
    zombie: str


class Found(Event, frozen=True):
    supply: str
    boon: Boon


class Chose(Event, frozen=True):
    perk: str


class Gained(Event, frozen=True):
    perk: str
    boon: Boon


class LiftedSiege(Event, frozen=True):
    pass


SiegeOnlyEvent = Struck | Hurt | Guarded | Staggered | Repaired | Robbed | Found | Chose | Gained | LiftedSiege
RunEvent = SharedEvent | SiegeOnlyEvent


def grant(run: Run, boon: Boon) -> Run:
    """Add a boon to the plant. As in the classic game nothing is capped, so the health bar grows with the plant."""
    plant = run.plant
    hp = plant.hp + boon.hp
    specials, rests = plant.specials + boon.specials, plant.rests + boon.rests
    return replace(run, plant=replace(plant, hp=hp, full_hp=max(hp, plant.full_hp), specials=specials, rests=rests))
