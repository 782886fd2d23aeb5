"""Decides what a siege finds in a room. That is rolled only on first entry, so a room cannot be used twice."""

from msgspec.structs import replace

from bot.engine import Step, World
from bot.games.pvz.kinds import BOSS, ZOMBIES
from bot.games.pvz.siege.balance import (
    AMBUSHES,
    GUARDED_ONE_IN,
    HABITS,
    HAMPER_HP_A_ROOM,
    KINDS_A_RUN,
    SIEGE_PLANTS,
    SUPPLIES,
    TWISTS,
    USUAL_SIDE_ROOMS,
    ZOMBIE_HP_A_DEFEAT,
    Boon,
    Twist,
)
from bot.games.pvz.siege.state import Found, Run, RunEvent, grant
from bot.games.pvz.state import FoundPeace, Met, Sprouted, Zombie

_ORDINARY_ZOMBIES = tuple(kind for kind in HABITS if kind != BOSS)


def set_out(world: World, run: Run) -> Step[Run, RunEvent]:
    """Start a run in its first room, which is always safe.

    A map with few side rooms has few supplies and could hardly be won, so the plant gets a hamper to make up for them.
    """
    missing = USUAL_SIDE_ROOMS - (len(world.rooms) - len(run.trail))
    opening = (Sprouted(run.plant.kind), FoundPeace())
    if run.twist is not None:
        run = _twisted(run, TWISTS[run.twist % len(TWISTS)])
    if missing <= 0:
        return Step(run, opening)
    hamper = Boon(hp=missing * HAMPER_HP_A_ROOM)
    return Step(grant(run, hamper), (*opening, Found("hamper", hamper)))


def _twisted(run: Run, twist: Twist) -> Run:
    has_special = SIEGE_PLANTS[run.plant.kind].special is not None
    run = grant(run, twist.boon if has_special else replace(twist.boon, specials=0))
    return replace(run, plant=replace(run.plant, full_hp=run.plant.hp), perks=(twist.perk,) if twist.perk else ())


def enter(run: Run, room: int) -> Step[Run, RunEvent]:
    if room in run.visited:
        return Step(replace(run, room=room), (FoundPeace(),))
    run = replace(run, room=room, visited=run.visited.plus(room))
    if room == run.lair:
        return _meet(replace(run, dice=run.dice_for("boss")), BOSS, ZOMBIES[BOSS].entity.hp)
    chances, sides = (AMBUSHES, len(run.trail) - 2) if room in run.trail else (1, GUARDED_ONE_IN)
    roll, dice = run.dice_for(f"room {room}").below(sides)
    if roll < chances:
        kind, dice = dice.pick(run.dice_for("kinds").sample(_ORDINARY_ZOMBIES, KINDS_A_RUN)[0])
        hp = ZOMBIES[kind].entity.hp + ZOMBIE_HP_A_DEFEAT * run.plant.defeated
        return _meet(replace(run, dice=dice), kind, hp)
    searched = search(run)
    return Step(searched.state, (FoundPeace(), *searched.events))


def search(run: Run) -> Step[Run, RunEvent]:
    """Take the supplies of a room that has just become safe. Rooms on the boss's trail have none."""
    if run.room in run.trail:
        return Step(run, ())
    has_special = SIEGE_PLANTS[run.plant.kind].special is not None
    useful = [name for name, boon in SUPPLIES.items() if has_special or not boon.specials]
    supply = run.dice_for(f"supply {run.room}").pick(useful)[0]
    return Step(grant(run, SUPPLIES[supply]), (Found(supply, SUPPLIES[supply]),))


def _meet(run: Run, kind: str, hp: int) -> Step[Run, RunEvent]:
    move, dice = run.dice.pick(HABITS[kind])
    return Step(replace(run, dice=dice, zombie=Zombie(kind, hp, hp, engaged=True), next_move=move), (Met(kind),))
