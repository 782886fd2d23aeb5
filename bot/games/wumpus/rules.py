"""Holds the rules of the hunt: dealing, walking, shooting and meeting hazards."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import N_, Dice, Direction, RoomSet, Step
from bot.games.mechanics.hazards import sensed
from bot.games.mechanics.oil import FULL_LAMP, burn_oil
from bot.games.wumpus import events as saw
from bot.games.wumpus.cavern import HAZARDS, Cavern
from bot.games.wumpus.events import Hazard, HuntEvent

FAIR = N_("fair")  # the mode
FULL_QUIVER = 5
STAYS_ONE_IN = 4


class Fate(StrEnum):
    WON = "won"
    EATEN = "eaten"
    FELL = "fell"
    NO_ARROWS = "no_arrows"
    NO_OIL = "no_oil"
    SHOT_SELF = "shot_self"


class Hunt(Struct, frozen=True, kw_only=True):
    cave: int
    visited: RoomSet
    came_from: int | None = None
    wumpus: int
    pits: tuple[int, ...]
    bats: tuple[int, ...]
    arrows: int = FULL_QUIVER
    oil: int = FULL_LAMP
    actions: int = 0
    dice: Dice
    oil_dice: Dice  # apart from the rest, so that what the lamp burns sways nothing else
    fate: Fate | None = None
    par: int | None = None  # the coach's actions on a fair deal
    is_original: bool = False  # it is played by the rules of 1973, with no oil
    suspects: tuple[int, ...] = ()  # the caves that the player has marked on their map

    @property
    def lairs(self) -> dict[Hazard, tuple[int, ...]]:
        return {Hazard.WUMPUS: (self.wumpus,), Hazard.PIT: self.pits, Hazard.BATS: self.bats}


HuntStep = Step[Hunt, HuntEvent]


def deal(cavern: Cavern, lairs: Sequence[int], dice: Dice) -> Hunt:
    """Start a hunt with the hazards hidden in five of `lairs`."""
    (wumpus, *others), dice = dice.sample(lairs, HAZARDS)
    return Hunt(
        cave=cavern.entrance,
        visited=RoomSet().plus(cavern.entrance),
        wumpus=wumpus,
        pits=tuple(sorted(others[:2])),
        bats=tuple(sorted(others[2:])),
        dice=dice,
        oil_dice=Dice(f"{dice.seed}/oil"),
    )


def deal_original(cavern: Cavern, dice: Dice) -> HuntStep:
    """Start a hunt as in 1973: the hunter and the hazards may be anywhere, even next door to each other."""
    hunt = deal(cavern, cavern.linked, dice)
    empty = [cave for cave in cavern.linked if cave not in (hunt.wumpus, *hunt.pits, *hunt.bats)]
    cave, dice = hunt.dice.pick(empty or [cavern.entrance])
    return _end_turn(cavern, replace(hunt, cave=cave, visited=RoomSet().plus(cave), dice=dice, is_original=True), [])


def warnings(cavern: Cavern, hunt: Hunt) -> tuple[Hazard, ...]:
    return sensed(cavern.tunnels[hunt.cave], hunt.lairs)


def walk(cavern: Cavern, hunt: Hunt, direction: Direction, cave: int) -> HuntStep:
    hunt = replace(_spend_turn(hunt), came_from=hunt.cave)
    events: list[HuntEvent] = [saw.Walked(direction, cave, hunt.oil)]
    return _end_turn(cavern, _arrive(cavern, hunt, cave, events), events)


def shoot(cavern: Cavern, hunt: Hunt, cave: int) -> HuntStep:
    hunt = replace(_spend_turn(hunt), arrows=hunt.arrows - 1)
    events: list[HuntEvent] = [saw.Shot(cave, cave == hunt.wumpus, hunt.oil)]
    hunt = replace(hunt, fate=Fate.WON) if cave == hunt.wumpus else _wake(cavern, hunt, events)
    return _end_turn(cavern, hunt, events)


def shoot_crooked(cavern: Cavern, hunt: Hunt, aimed_at: Sequence[int]) -> HuntStep:
    """Send an arrow through several caves. Where no tunnel leads to the next, it takes one at random."""
    hunt = replace(_spend_turn(hunt), arrows=hunt.arrows - 1)
    cave, dice, flight = hunt.cave, hunt.dice, list[int]()
    for wanted in aimed_at:
        cave, dice = (wanted, dice) if wanted in cavern.tunnels[cave] else dice.pick(cavern.tunnels[cave])
        flight.append(cave)
        if cave in (hunt.wumpus, hunt.cave):
            break
    hit: Literal["wumpus", "hunter", ""] = "wumpus" if cave == hunt.wumpus else "hunter" if cave == hunt.cave else ""
    events: list[HuntEvent] = [saw.Flew(tuple(flight), hit, strayed=dice != hunt.dice)]
    hunt = replace(hunt, dice=dice)
    hunt = replace(hunt, fate=Fate.WON if hit == "wumpus" else Fate.SHOT_SELF) if hit else _wake(cavern, hunt, events)
    return _end_turn(cavern, hunt, events)


def _spend_turn(hunt: Hunt) -> Hunt:
    oil, oil_dice = (hunt.oil, hunt.oil_dice) if hunt.is_original else burn_oil(hunt.oil, hunt.oil_dice)
    return replace(hunt, oil=oil, oil_dice=oil_dice, actions=hunt.actions + 1)


def _arrive(cavern: Cavern, hunt: Hunt, cave: int, events: list[HuntEvent]) -> Hunt:
    """Meet the Wumpus, then a pit, then bats. Being dropped by bats is another arrival."""
    while True:
        hunt = replace(hunt, cave=cave, visited=hunt.visited.plus(cave))
        if cave == hunt.wumpus:
            hunt = _wake(cavern, hunt, events)
            if hunt.fate:
                return hunt
            events.append(saw.Startled(cave))
        if cave in hunt.pits:
            events.append(saw.Fell(cave))
            return replace(hunt, fate=Fate.FELL)
        if cave not in hunt.bats:
            return hunt
        cave, dice = hunt.dice.pick(cavern.landings)
        events.append(saw.Snatched(hunt.cave, cave))
        hunt = replace(hunt, dice=dice, came_from=None)


def _wake(cavern: Cavern, hunt: Hunt, events: list[HuntEvent]) -> Hunt:
    roll, dice = hunt.dice.below(STAYS_ONE_IN)
    wumpus, dice = dice.pick(cavern.tunnels[hunt.wumpus]) if roll else (hunt.wumpus, dice)
    if wumpus == hunt.cave:
        events.append(saw.Eaten(wumpus))
        hunt = replace(hunt, fate=Fate.EATEN)
    return replace(hunt, wumpus=wumpus, dice=dice)


def _end_turn(cavern: Cavern, hunt: Hunt, events: list[HuntEvent]) -> HuntStep:
    if hunt.fate:
        return Step(hunt, events)
    events.append(saw.Sensed(hunt.cave, warnings(cavern, hunt)))
    if not hunt.arrows:
        return Step(replace(hunt, fate=Fate.NO_ARROWS), [*events, saw.RanOutOfArrows()])
    if not hunt.oil:
        return Step(replace(hunt, fate=Fate.NO_OIL), [*events, saw.RanOutOfOil()])
    return Step(hunt, events)
