"""A siege in words: what happened, what the zombie will do next, and where the boss went."""

from bot.engine.text import counted, listed
from bot.engine.world import World
from bot.games.mechanics.combat import tell_blow
from bot.games.pvz.kinds import BOSS
from bot.games.pvz.narration import tell_shared
from bot.games.pvz.siege.balance import REPAIR_HP, Boon, Move
from bot.games.pvz.siege.fight import reach, threat
from bot.games.pvz.siege.state import (
    Chose,
    Found,
    Gained,
    Guarded,
    Hurt,
    LiftedSiege,
    Repaired,
    Robbed,
    Run,
    RunEvent,
    SiegeOnlyEvent,
    Staggered,
    Struck,
)
from bot.games.pvz.state import Zombie

_WARNINGS = {
    Move.BITE: "A bite for {damage}.",
    Move.HEAVY: "A heavy blow for {damage}! Guard it, and the {zombie} will reel.",
    Move.HUNKER: "A jab for {damage} from behind cover, which halves normal attacks.",
    Move.REPAIR: "Repairs for {repair} HP, unless a special interrupts.",
    Move.SNATCH: "A snatch for {damage}, which steals a special unless you guard.",
    Move.REEL: "None: the {zombie} is reeling, and takes double damage!",
}


def tell(world: World, event: RunEvent, name: str) -> str:
    return _tell_own(event, name) if isinstance(event, SiegeOnlyEvent) else tell_shared(world, event, name)


def tell_next_move(run: Run, zombie: Zombie) -> str:
    damage = threat(run, zombie, guarded=False)
    nothing_to_steal = run.next_move is Move.SNATCH and not run.plant.specials
    return _WARNINGS[Move.BITE if nothing_to_steal else run.next_move].format(
        zombie=zombie.kind, damage=damage, repair=REPAIR_HP
    )


def tell_choices(run: Run, zombie: Zombie) -> str:
    choices = [f"Attack deals {reach(run, special=False).spread}"]
    if run.plant.specials:
        choices.append(f"Special deals {reach(run, special=True).spread}")
    if damage := threat(run, zombie, guarded=True):
        choices.append(f"Guard takes {damage}")
    return " · ".join(choices)


def tell_tracks(world: World, run: Run) -> str:
    ways = {room: direction for direction, room in world.rooms[run.room].exits.items()}
    if run.lair in ways:
        return f"The {BOSS} is one move {ways[run.lair]}. There will be no turning back."
    if run.room not in run.trail:
        return f"None. The {BOSS} did not come this way."
    ahead = run.trail[run.trail.index(run.room) + 1 :]
    return f"Huge footprints lead {ways[ahead[0]]}. The {BOSS} is {len(ahead)} moves away."


def _tell_own(event: SiegeOnlyEvent, name: str) -> str:  # noqa: C901 (one case an event reads best as one table)
    match event:
        case Struck(zombie, blow):
            return tell_blow(name, f"the {zombie}", blow)
        case Hurt(zombie, blow):
            return tell_blow(f"The {zombie}", name, blow)
        case Guarded():
            return f"{name} folds every leaf and braces."
        case Staggered(zombie):
            return f"The blow glances off, and the {zombie} reels."
        case Repaired(zombie, hp):
            return f"The {zombie} bolts a few parts back on, and is up to {hp} HP."
        case Robbed(zombie):
            return f"The {zombie} snatches a special and eats it."
        case Found(supply, boon):
            return f"{name} finds {supply}, and gains {_tell_boon(boon)}."
        case Chose(perk):
            return f"{name} grows a new perk: {perk}."
        case Gained(perk, boon):
            return f"{perk} gives {name} {_tell_boon(boon)}."
        case LiftedSiege():
            return f"All over town the zombies yawn and go back to their graves. {name} has lifted the siege!"


def _tell_boon(boon: Boon) -> str:
    amounts = ((boon.hp, "HP", "HP"), (boon.specials, "special", "specials"), (boon.rests, "rest", "rests"))
    return listed(counted(*amount) for amount in amounts if amount[0])
