"""Holds every number that sets the siege's balance. After changing one, run `python -m benchmarks.siege`.

Saves name moves, perks and supplies by their keys here, so a key is never changed.
"""

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import N_
from bot.games.mechanics.combat import Attack, Entity
from bot.games.pvz.kinds import BOSS, PLANTS

ZOMBIES_A_LEVEL = 2
TOP_LEVEL = 6
PERKS_OFFERED = 3
KINDS_A_RUN = 3  # of zombie, besides the boss
AMBUSHES = 7  # on average along the trail, however long it is
GUARDED_ONE_IN = 2  # rooms off the trail
USUAL_SIDE_ROOMS = 10  # a map with fewer makes up for them with a hamper at the start
HAMPER_HP_A_ROOM = 4

ZOMBIE_HP_A_DEFEAT = 2
FIRST_BITE = 3
DEFEATS_A_BITE = 4  # bites grow by 1 after this many
HEAVY_BITES = 3  # a heavy blow is worth this many bites, and a guard divides any blow by the same
REPAIR_HP = 5


def _hardened(name: str, hp: int, normal: tuple[int, int], special: tuple[int, int] = (0, 0)) -> Entity:
    classic = PLANTS[name].entity.special
    return Entity(name, hp, Attack(*normal), classic and replace(classic, low=special[0], high=special[1]))


SIEGE_PLANTS = {
    plant.name: plant
    for plant in (
        _hardened("Peashooter", 18, (2, 7), (7, 12)),
        _hardened("Chomper", 23, (1, 8), (4, 15)),
        _hardened("Sunflower", 27, (2, 6), (6, 10)),
        _hardened("No Class", 36, (2, 7)),
    )
}


class Move(StrEnum):
    BITE = "bite"
    HEAVY = "heavy"  # guarding it leaves the zombie reeling
    HUNKER = "hunker"  # bites, and takes half from a normal attack
    REPAIR = "repair"  # heals, unless a special interrupts
    SNATCH = "snatch"  # bites, and steals a special unless guarded
    REEL = "reel"  # does nothing, and takes double


HABITS = {  # each round, a zombie draws its next move from these
    "Buckethead": (Move.BITE, Move.HUNKER, Move.HUNKER, Move.HEAVY),
    "Engineer": (Move.BITE, Move.REPAIR, Move.HEAVY),
    "Imp": (Move.BITE, Move.BITE, Move.SNATCH, Move.HEAVY),
    "Postman": (Move.BITE, Move.BITE, Move.BITE, Move.SNATCH),
    "Wrestler": (Move.BITE, Move.HEAVY, Move.HEAVY),
    "Surgeon": (Move.BITE, Move.REPAIR, Move.REPAIR, Move.SNATCH),
    "Knight": (Move.HUNKER, Move.HUNKER, Move.HUNKER, Move.HEAVY),
    "Burglar": (Move.SNATCH, Move.SNATCH, Move.HUNKER, Move.HEAVY),
    BOSS: (Move.BITE, Move.BITE, Move.HUNKER, Move.SNATCH, Move.HEAVY, Move.HEAVY),
}


class Boon(Struct, frozen=True, omit_defaults=True):
    """Holds what a plant gains at once."""

    hp: int = 0
    specials: int = 0
    rests: int = 0


class Perk(Struct, frozen=True):
    emoji: str
    text: str
    boon: Boon = Boon()
    attack: int = 0  # added to normal attacks
    special: int = 0  # added to specials
    armour: int = 0  # taken from blows
    thorns: int = 0  # dealt by guarding a blow
    sap: int = 0  # HP for each special used
    feast: int = 0  # HP for each zombie defeated
    recharge: int = 0  # specials for guarding a heavy blow

    @property
    def needs_special(self) -> bool:
        return bool(self.special or self.sap or self.recharge or self.boon.specials)


PERKS = {
    N_("Sharp Leaves"): Perk("🍃", N_("Normal attacks deal 2 more."), attack=2),
    N_("Overripe"): Perk("🍅", N_("Specials deal 3 more."), special=3),
    N_("Thick Bark"): Perk("🪵", N_("Blows that you do not guard deal 2 less."), armour=2),
    N_("Thorns"): Perk("🌵", N_("Guarding a blow deals 3 back."), thorns=3),
    N_("Sweet Sap"): Perk("🍯", N_("Each special gives you 2 HP."), sap=2),
    N_("Composter"): Perk("🍂", N_("Each zombie defeated gives you 3 HP."), feast=3),
    N_("Sun Trap"): Perk("🔆", N_("Guarding a heavy blow gives you a special, if you have none."), recharge=1),
    N_("Deep Roots"): Perk("🥕", N_("Gain 20 HP now."), Boon(hp=20)),
    N_("Seed Pouch"): Perk("🌰", N_("Gain 6 specials now."), Boon(specials=6)),
    N_("Perennial"): Perk("🌷", N_("Gain a rest now."), Boon(rests=1)),
}

SUPPLIES = {"water": Boon(hp=3), "bone_meal": Boon(hp=6), "sunshine": Boon(specials=1), "food": Boon(hp=2, specials=1)}


class Twist(Struct, frozen=True):
    """Changes how a run begins: the plant gets a perk or a boon, and pays for it in HP or with its rest."""

    text: str
    boon: Boon
    perk: str = ""


TWISTS = (
    Twist(N_("A prickly week: every plant starts with Thorns, and has no rest."), Boon(hp=-1, rests=-1), "Thorns"),
    Twist(
        N_("A sleepless week: there is no rest, but every plant starts stronger."), Boon(hp=11, specials=3, rests=-1)
    ),
    Twist(N_("A week of frost: every plant starts with Thick Bark, and less health."), Boon(hp=-12), "Thick Bark"),
    Twist(N_("A lazy week: every plant has a second rest, and less health."), Boon(hp=-11, rests=1)),
    Twist(
        N_("A week of leaf fall: every plant starts with Composter, less health and no rest."),
        Boon(hp=-11, rests=-1),
        "Composter",
    ),
)
