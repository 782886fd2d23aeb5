"""Puts a siege into words: what happened, what the zombie will do next, and where the boss went."""

from bot.engine import N_, World, _, listed, ngettext, sentences
from bot.games.mechanics.combat import tell_hit, tell_hurt
from bot.games.pvz.narration import named, tell_shared
from bot.games.pvz.siege import state as saw
from bot.games.pvz.siege.balance import REPAIR_HP, Boon, Move
from bot.games.pvz.siege.fight import damage_range, threat
from bot.games.pvz.siege.state import Run, RunEvent
from bot.games.pvz.state import Zombie

_WARNINGS = {
    Move.BITE: N_("A bite for {damage}."),
    Move.HEAVY: N_("A heavy blow for {damage}! Guard it, and the {zombie} will reel."),
    Move.HUNKER: N_("A jab for {damage} from behind cover, which halves normal attacks."),
    Move.REPAIR: N_("Repairs for {hp} HP, unless a special interrupts."),
    Move.SNATCH: N_("A snatch for {damage}, which steals a special unless you guard."),
    Move.REEL: N_("None: the {zombie} is reeling, and takes double damage!"),
}
_SUPPLIES = {
    "water": N_("a full watering can"),
    "bone_meal": N_("a bag of bone meal"),
    "sunshine": N_("a jar of sunshine"),
    "food": N_("a packet of plant food"),
    "hamper": N_("a hamper left by the neighbours"),
}


def tell(world: World, event: RunEvent, name: str) -> str:
    return _tell_own(event, name) if isinstance(event, saw.SiegeOnlyEvent) else tell_shared(world, event, name)


def tell_next_move(run: Run, zombie: Zombie) -> str:
    nothing_to_steal = run.next_move is Move.SNATCH and not run.plant.specials
    warning = _WARNINGS[Move.BITE if nothing_to_steal else run.next_move]
    return _(warning, zombie=_(zombie.kind), damage=threat(run, zombie, guarded=False), hp=REPAIR_HP)


def tell_choices(run: Run, zombie: Zombie) -> str:
    choices = [_("Attack deals {damage}", damage=damage_range(run, special=False).spread)]
    if run.plant.specials:
        choices.append(_("Special deals {damage}", damage=damage_range(run, special=True).spread))
    if damage := threat(run, zombie, guarded=True):
        choices.append(_("Guard takes {damage}", damage=damage))
    return " · ".join(choices)


def tell_tracks(world: World, run: Run) -> str:
    ways = {room: direction.adverb for direction, room in world.rooms[run.room].exits.items()}
    if run.lair in ways:
        return _("The Mayor is one move {direction}. There will be no turning back.", direction=ways[run.lair])
    if run.room not in run.trail:
        return _("None. The Mayor did not come this way.")
    ahead = run.trail[run.trail.index(run.room) + 1 :]
    return sentences(
        _("Huge footprints lead {direction}.", direction=ways[ahead[0]]),
        ngettext("The Mayor is {count} move away.", "The Mayor is {count} moves away.", len(ahead)),
    )


def tell_how_near(world: World, run: Run) -> str:
    """Return how near a run that was lost came to the end."""
    if run.zombie and run.room == run.lair:
        return _("The Mayor had {hp} of {full} HP left.", hp=run.zombie.hp, full=run.zombie.full_hp)
    moves = world.distances(run.room)[run.lair]
    return ngettext("The Mayor was {count} move away.", "The Mayor was {count} moves away.", moves)


def _tell_own(event: saw.SiegeOnlyEvent, name: str) -> str:  # noqa: C901 (one case for each event)
    match event:
        case saw.Struck(zombie, blow):
            return tell_hit(name, _(zombie), named(blow))
        case saw.Hurt(zombie, blow):
            return tell_hurt(name, _(zombie), named(blow))
        case saw.Guarded():
            return _("{name} folds every leaf and braces.", name=name)
        case saw.Staggered(zombie):
            return _("The blow glances off, and the {zombie} reels.", zombie=_(zombie))
        case saw.Repaired(zombie, hp):
            return _("The {zombie} bolts a few parts back on, and is up to {hp} HP.", zombie=_(zombie), hp=hp)
        case saw.Robbed(zombie):
            return _("The {zombie} snatches a special and eats it.", zombie=_(zombie))
        case saw.Found(key, boon):
            supply = _(_SUPPLIES[key])
            return _("{name} finds {supply}, and gains {gains}.", name=name, supply=supply, gains=_tell_boon(boon))
        case saw.Chose(perk):
            return _("{name} grows a new perk: {perk}.", name=name, perk=_(perk))
        case saw.Gained(perk, boon):
            return _("{perk} gives {name} {gains}.", perk=_(perk), name=name, gains=_tell_boon(boon))
        case saw.LiftedSiege():
            lifted = N_("All over town the zombies yawn and go back to their graves. {name} has lifted the siege!")
            return _(lifted, name=name)


def _tell_boon(boon: Boon) -> str:
    gains = (
        boon.hp and _("{hp} HP", hp=boon.hp),
        boon.specials and ngettext("{count} special", "{count} specials", boon.specials),
        boon.rests and ngettext("{count} rest", "{count} rests", boon.rests),
    )
    return listed(filter(None, gains))
