"""The events that both modes share, as sentences."""

from bot.engine.text import counted
from bot.engine.world import World
from bot.games.pvz.kinds import ZOMBIES
from bot.games.pvz.state import Defeated, FoundPeace, Levelled, Met, Moved, Rested, SharedEvent, Sprouted, Wilted


def tell_shared(world: World, event: SharedEvent, name: str) -> str:
    match event:
        case Sprouted(kind):
            return f"{name} pushes through the soil. Class: {kind}."
        case Moved(direction, room, evaded):
            slip = f"slips past the {evaded} and " if evaded else ""
            return f"{name} {slip}goes {direction} to {world.rooms[room].name}."
        case Met(zombie):
            return ZOMBIES[zombie].entrance
        case FoundPeace():
            return "It is peaceful here."
        case Defeated(zombie):
            return f"{name} has defeated the {zombie}!"
        case Levelled(level):
            return f"{name} grows to level {level}."
        case Rested(healed, specials):
            refill = f", with {counted(specials, 'special')} ready" if specials else ""
            return f"{name} puts down roots for a while and wakes {healed} HP stronger{refill}."
        case Wilted():
            return f"{name} wilts. The zombies shuffle on."
