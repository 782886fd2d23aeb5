"""One round of a fight: the player strikes, then the foe does, even on the blow that fells it."""

from msgspec import Struct

from bot.engine.dice import Dice
from bot.engine.game import Event

SPECIAL_ONE_IN = 4


class Attack(Struct, frozen=True):
    low: int
    high: int
    name: str = ""  # such as "a gatling burst"; empty for a normal attack

    @property
    def spread(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}–{self.high}"


class Entity(Struct, frozen=True):
    """A kind of plant, zombie or monster."""

    name: str
    hp: int
    normal: Attack
    special: Attack | None = None


class Blow(Struct, frozen=True):
    attack: str
    damage: int
    hp_left: int  # of whoever was struck


class Fought(Event, frozen=True):
    foe: str
    dealt: Blow
    taken: Blow


def choose_attack(foe: Entity, dice: Dice) -> tuple[Attack, Dice]:
    roll, dice = dice.below(SPECIAL_ONE_IN)
    return foe.special if roll == 0 and foe.special else foe.normal, dice


def strike(attack: Attack, target_hp: int, dice: Dice) -> tuple[Blow, Dice]:
    damage, dice = dice.between(attack.low, attack.high)
    return Blow(attack.name, damage, max(0, target_hp - damage)), dice


def fight_round(attack: Attack, hp: int, foe: Entity, foe_hp: int, dice: Dice) -> tuple[Fought, Dice]:
    dealt, dice = strike(attack, foe_hp, dice)
    reply, dice = choose_attack(foe, dice)
    taken, dice = strike(reply, hp, dice)
    return Fought(foe.name, dealt, taken), dice


def tell_round(fought: Fought, name: str) -> list[str]:
    """Each blow, its damage and the health that it leaves."""
    foe = f"the {fought.foe}"
    return [tell_blow(name, foe, fought.dealt), tell_blow(f"The {fought.foe}", name, fought.taken)]


def tell_blow(striker: str, target: str, blow: Blow) -> str:
    means = f" with {blow.attack}" if blow.attack else ""
    return f"{striker} hits{means} for {blow.damage}, leaving {target} on {blow.hp_left} HP."
