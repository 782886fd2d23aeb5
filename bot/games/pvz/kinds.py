"""The kinds of plant and zombie. Saves and events name a kind by its key here, so a name is never changed."""

from msgspec import Struct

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
        PlantKind(Entity("Peashooter", 10, _SWIPE, Attack(3, 12, "a gatling burst")), "🌱", "Frail, and hits hardest."),
        PlantKind(Entity("Chomper", 12, _SWIPE, Attack(2, 12, "a sneak attack")), "🦷", "Mostly mouth."),
        PlantKind(Entity("Sunflower", 15, _SWIPE, Attack(1, 8, "a sunbeam")), "🌻", "Gentle, and hard to uproot."),
        PlantKind(Entity("No Class", 10, _SWIPE), "🌿", "A weed with something to prove."),
    )
}

BOSS = "Mayor"

ZOMBIES = {
    kind.entity.name: kind
    for kind in (
        ZombieKind(
            Entity("Buckethead", 7, _BITE, Attack(1, 1, "a clanging headbutt")),
            "A Buckethead walks into a wall, rings like a bell, and turns toward you.",
        ),
        ZombieKind(
            Entity("Engineer", 5, _BITE, Attack(2, 2, "a steam blaster")),
            "An Engineer looks up from a hissing contraption and measures you with one eye.",
        ),
        ZombieKind(
            Entity("Imp", 10, _BITE, Attack(4, 4, "a lit firecracker")),
            "An Imp drops from somewhere overhead, giggling, with its pockets full of matches.",
        ),
        ZombieKind(
            Entity(BOSS, 84, Attack(6, 6), Attack(18, 18, "the great gavel")),
            "The Mayor rises, nine feet tall in his chain of office, and calls the meeting to order.",
        ),
    )
}
