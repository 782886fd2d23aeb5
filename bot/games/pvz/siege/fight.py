"""Plays one round of a siege.

The plant acts, and then the zombie, if it still stands, makes the move that it showed.
"""

from math import ceil

from msgspec.structs import replace

from bot.engine import Step
from bot.games.mechanics.combat import Attack, Blow, strike
from bot.games.pvz.kinds import BOSS, ZOMBIES
from bot.games.pvz.siege.balance import (
    DEFEATS_A_BITE,
    FIRST_BITE,
    HABITS,
    HEAVY_BITES,
    PERKS,
    PERKS_OFFERED,
    REPAIR_HP,
    SIEGE_PLANTS,
    Boon,
    Move,
)
from bot.games.pvz.siege.rooms import search
from bot.games.pvz.siege.state import (
    Gained,
    Guarded,
    Hurt,
    LiftedSiege,
    Repaired,
    Robbed,
    Run,
    RunEvent,
    Staggered,
    Struck,
    grant,
)
from bot.games.pvz.state import Defeated, Levelled, Wilted, Zombie


def damage_range(run: Run, special: bool) -> Attack:
    """Return what an attack would deal this round. The card shows the same figures that the round uses."""
    kind = SIEGE_PLANTS[run.plant.kind]
    attack = kind.special if special and kind.special else kind.normal
    bonus = sum(perk.special if special else perk.attack for perk in run.powers)
    low, high = attack.low + bonus, attack.high + bonus
    if run.next_move is Move.REEL:
        low, high = low * 2, high * 2
    elif run.next_move is Move.HUNKER and not special:
        low, high = ceil(low / 2), ceil(high / 2)
    return Attack(low, high, attack.name)


def bite(run: Run, zombie: Zombie) -> int:
    if zombie.kind == BOSS:
        return ZOMBIES[BOSS].entity.normal.high
    return FIRST_BITE + run.plant.defeated // DEFEATS_A_BITE


def threat(run: Run, zombie: Zombie, guarded: bool) -> int:
    """Return the damage of the zombie's next move. A blow always deals something, so that no fight can be stalled."""
    if run.next_move in (Move.REPAIR, Move.REEL):
        return 0
    damage = bite(run, zombie) * (HEAVY_BITES if run.next_move is Move.HEAVY else 1)
    return ceil(damage / HEAVY_BITES) if guarded else max(1, damage - sum(perk.armour for perk in run.powers))


def attack(run: Run, zombie: Zombie, special: bool) -> Step[Run, RunEvent]:
    blow, dice = strike(damage_range(run, special), zombie.hp, run.dice)
    run = replace(run, dice=dice, plant=replace(run.plant, specials=run.plant.specials - special))
    zombie = replace(zombie, hp=blow.hp_left)
    events: list[RunEvent] = [Struck(zombie.kind, blow)]
    if special:
        run = _reward(run, {name: Boon(hp=PERKS[name].sap) for name in run.perks}, events)
    if zombie.hp == 0:
        return _defeat(run, zombie, events)
    if run.next_move is Move.REPAIR and not special:
        zombie = _repair(zombie, events)
    run = _suffer(run, zombie, events, guarded=False)
    if run.next_move is Move.SNATCH and run.plant.specials and not run.over:
        run = replace(run, plant=replace(run.plant, specials=run.plant.specials - 1))
        events.append(Robbed(zombie.kind))
    return _next_round(run, zombie, events)


def guard(run: Run, zombie: Zombie) -> Step[Run, RunEvent]:
    events: list[RunEvent] = [Guarded()]
    if run.next_move is Move.REPAIR:
        zombie = _repair(zombie, events)
    run = _suffer(run, zombie, events, guarded=True)
    if run.over or not threat(run, zombie, guarded=True):
        return _next_round(run, zombie, events)
    if thorns := sum(perk.thorns for perk in run.powers):
        zombie = replace(zombie, hp=max(0, zombie.hp - thorns))
        events.append(Struck(zombie.kind, Blow("thorns", thorns, zombie.hp)))
    parried = run.next_move is Move.HEAVY
    if parried and not run.plant.specials:
        run = _reward(run, {name: Boon(specials=PERKS[name].recharge) for name in run.perks}, events)
    if zombie.hp == 0:
        return _defeat(run, zombie, events)
    if parried:
        return Step(replace(run, zombie=zombie, next_move=Move.REEL), (*events, Staggered(zombie.kind)))
    return _next_round(run, zombie, events)


def _suffer(run: Run, zombie: Zombie, events: list[RunEvent], guarded: bool) -> Run:
    damage = threat(run, zombie, guarded)
    if not damage:
        return run
    heavy = ZOMBIES[zombie.kind].entity.special
    hp = max(0, run.plant.hp - damage)
    events.append(Hurt(zombie.kind, Blow(heavy.name if heavy and run.next_move is Move.HEAVY else "", damage, hp)))
    if hp == 0:
        events.append(Wilted())
    return replace(run, plant=replace(run.plant, hp=hp), felled_by="" if hp else zombie.kind)


def _repair(zombie: Zombie, events: list[RunEvent]) -> Zombie:
    hp = min(zombie.full_hp, zombie.hp + REPAIR_HP)
    if hp > zombie.hp:
        events.append(Repaired(zombie.kind, hp))
    return replace(zombie, hp=hp)


def _reward(run: Run, boons: dict[str, Boon], events: list[RunEvent]) -> Run:
    for perk, boon in boons.items():
        if boon != Boon():
            run = grant(run, boon)
            events.append(Gained(perk, boon))
    return run


def _next_round(run: Run, zombie: Zombie, events: list[RunEvent]) -> Step[Run, RunEvent]:
    move, dice = run.dice.pick(HABITS[zombie.kind])
    return Step(replace(run, dice=dice, zombie=zombie, next_move=move), events)


def _defeat(run: Run, zombie: Zombie, events: list[RunEvent]) -> Step[Run, RunEvent]:
    level = run.level
    run = replace(run, zombie=None, plant=replace(run.plant, defeated=run.plant.defeated + 1))
    events.append(Defeated(zombie.kind))
    if zombie.kind == BOSS:
        return Step(replace(run, won=True), (*events, LiftedSiege()))
    searched = search(_reward(run, {name: Boon(hp=PERKS[name].feast) for name in run.perks}, events))
    run = searched.state
    events += searched.events
    if run.level > level:
        run = _offer_perks(run)
        events.append(Levelled(run.level))
    return Step(run, events)


def _offer_perks(run: Run) -> Run:
    has_special = SIEGE_PLANTS[run.plant.kind].special is not None
    useful = [name for name, perk in PERKS.items() if name not in run.perks and (has_special or not perk.needs_special)]
    order = run.dice_for(f"level {run.level}").sample(list(PERKS), len(PERKS))[0]
    return replace(run, offer=tuple(name for name in order if name in useful)[:PERKS_OFFERED])
