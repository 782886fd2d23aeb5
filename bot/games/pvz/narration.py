"""Puts the events that both modes share into sentences."""

from msgspec.structs import replace

from bot.engine import World, _, ngettext
from bot.games.mechanics.combat import Blow
from bot.games.pvz.kinds import ZOMBIES, attack_name
from bot.games.pvz.state import Defeated, FoundPeace, Levelled, Met, Moved, Rested, SharedEvent, Sprouted, Wilted


def named(blow: Blow) -> Blow:
    """Return a blow with its attack's name in place of the key."""
    return replace(blow, attack=attack_name(blow.attack))


def tell_shared(world: World, event: SharedEvent, name: str) -> str:
    match event:
        case Sprouted(kind):
            return _("{name} pushes through the soil. Class: {kind}.", name=name, kind=_(kind))
        case Moved():
            return _tell_move(world, event, name)
        case Met(zombie):
            return _(ZOMBIES[zombie].entrance)
        case FoundPeace():
            return _("It is peaceful here.")
        case Defeated(zombie):
            return _("{name} has defeated the {zombie}!", name=name, zombie=_(zombie))
        case Levelled(level):
            return _("{name} grows to level {level}.", name=name, level=level)
        case Rested(healed, 0):
            return _("{name} puts down roots for a while and wakes {hp} HP stronger.", name=name, hp=healed)
        case Rested(healed, specials):
            return ngettext(
                "{name} puts down roots for a while and wakes {hp} HP stronger, with {count} special ready.",
                "{name} puts down roots for a while and wakes {hp} HP stronger, with {count} specials ready.",
                specials, name=name, hp=healed,
            )  # fmt: skip
        case Wilted():
            return _("{name} wilts. The zombies shuffle on.", name=name)


def _tell_move(world: World, moved: Moved, name: str) -> str:
    values = {"name": name, "direction": moved.direction.adverb, "room": world.rooms[moved.room].name}
    if moved.evaded:
        return _("{name} slips past the {zombie} and goes {direction} to {room}.", zombie=_(moved.evaded), **values)
    return _("{name} goes {direction} to {room}.", **values)
