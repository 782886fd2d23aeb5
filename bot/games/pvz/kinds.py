"""Lists the kinds of plant and zombie.

Saves and events hold a kind's name and an attack's key, so never change those.
"""

from msgspec import Struct

from bot.engine import N_, _
from bot.games.mechanics.combat import Attack, Entity


class PlantKind(Struct, frozen=True):
    entity: Entity
    emoji: str
    blurb: str


class ZombieKind(Struct, frozen=True):
    entity: Entity
    entrance: str


_SWIPE = Attack(1, 6)
_BITE = Attack(1, 1)

PLANTS = {
    kind.entity.name: kind
    for kind in (
        PlantKind(Entity(N_("Peashooter"), 10, _SWIPE, Attack(3, 12, "gatling")), "🌱", N_("Frail, and hits hardest.")),
        PlantKind(Entity(N_("Chomper"), 12, _SWIPE, Attack(2, 12, "sneak")), "🦷", N_("Mostly mouth.")),
        PlantKind(
            Entity(N_("Sunflower"), 15, _SWIPE, Attack(1, 8, "sunbeam")), "🌻", N_("Gentle, and hard to uproot.")
        ),
        PlantKind(Entity(N_("No Class"), 10, _SWIPE), "🌿", N_("A weed with something to prove.")),
    )
}

BOSS = N_("Mayor")

ZOMBIES = {
    kind.entity.name: kind
    for kind in (
        ZombieKind(
            Entity(N_("Buckethead"), 7, _BITE, Attack(1, 1, "headbutt")),
            N_("A Buckethead walks into a wall, rings like a bell, and turns toward you."),
        ),
        ZombieKind(
            Entity(N_("Engineer"), 5, _BITE, Attack(2, 2, "steam")),
            N_("An Engineer looks up from a hissing contraption and measures you with one eye."),
        ),
        ZombieKind(
            Entity(N_("Imp"), 10, _BITE, Attack(4, 4, "firecracker")),
            N_("An Imp drops from somewhere overhead, giggling, with its pockets full of matches."),
        ),
        ZombieKind(
            Entity(N_("Postman"), 5, _BITE),
            N_("A Postman comes up the path with something for you, and it needs signing for."),
        ),
        ZombieKind(
            Entity(N_("Wrestler"), 11, _BITE, Attack(3, 3, "elbow")),
            N_("A Wrestler climbs onto the nearest thing, and points at you for the crowd."),
        ),
        ZombieKind(
            Entity(N_("Surgeon"), 7, _BITE),
            N_("A Surgeon arrives with a bag of spare parts, most of them his own."),
        ),
        ZombieKind(
            Entity(N_("Knight"), 4, _BITE, Attack(3, 3, "mace")),
            N_("A Knight creaks out from behind his shield, six centuries late for the battle."),
        ),
        ZombieKind(
            Entity(N_("Burglar"), 5, _BITE, Attack(3, 3, "sack")),
            N_("A Burglar tiptoes up on what toes he has left."),
        ),
        ZombieKind(
            Entity(BOSS, 84, Attack(6, 6), Attack(18, 18, "gavel")),
            N_("The Mayor rises, nine feet tall in his chain of office, and calls the meeting to order."),
        ),
    )
}

_ATTACKS = {
    "gatling": N_("a gatling burst"),
    "sneak": N_("a sneak attack"),
    "sunbeam": N_("a sunbeam"),
    "headbutt": N_("a clanging headbutt"),
    "steam": N_("a steam blaster"),
    "firecracker": N_("a lit firecracker"),
    "elbow": N_("a flying elbow"),
    "mace": N_("a rusty mace"),
    "sack": N_("a sack of silver"),
    "gavel": N_("the great gavel"),
    "thorns": N_("thorns"),
}


def attack_name(key: str) -> str:
    return _(_ATTACKS[key]) if key else ""
