"""Plays one round of a fight. The player strikes, and then the foe does, even if that blow has felled it."""

from msgspec import Struct

from bot.engine import N_, Dice, Event, _

SPECIAL_ONE_IN = 4


class Attack(Struct, frozen=True):
    """Describes an attack by the least and the most damage that it does."""

    low: int
    high: int
    name: str = ""  # such as "a gatling burst"; empty for a normal attack

    @property
    def spread(self) -> str:
        """Return the range of the damage as text, such as `2–7`."""
        return str(self.low) if self.low == self.high else f"{self.low}–{self.high}"


class Entity(Struct, frozen=True):
    """Describes a kind of plant, zombie or monster."""

    name: str
    hp: int
    normal: Attack
    special: Attack | None = None


class Blow(Struct, frozen=True):
    """Records one attack that has landed."""

    attack: str
    damage: int
    hp_left: int  # of whoever was struck


class Fought(Event, frozen=True):
    """Records both blows of one round."""

    foe: str
    dealt: Blow
    taken: Blow


def choose_attack(foe: Entity, dice: Dice) -> tuple[Attack, Dice]:
    """Return the attack that a foe makes, which is its special one time in four."""
    roll, dice = dice.below(SPECIAL_ONE_IN)
    return foe.special if roll == 0 and foe.special else foe.normal, dice


def strike(attack: Attack, target_hp: int, dice: Dice) -> tuple[Blow, Dice]:
    """Roll an attack's damage, and return the blow."""
    damage, dice = dice.between(attack.low, attack.high)
    return Blow(attack.name, damage, max(0, target_hp - damage)), dice


def fight_round(attack: Attack, hp: int, foe: Entity, foe_hp: int, dice: Dice) -> tuple[Fought, Dice]:
    """Return one round between a player with `hp` and a foe with `foe_hp`."""
    dealt, dice = strike(attack, foe_hp, dice)
    reply, dice = choose_attack(foe, dice)
    taken, dice = strike(reply, hp, dice)
    return Fought(foe.name, dealt, taken), dice


def tell_round(fought: Fought, name: str) -> list[str]:
    """Return a sentence for each blow of a round, with its damage and the health that it leaves."""
    return [tell_hit(name, fought.foe, fought.dealt), tell_hurt(name, fought.foe, fought.taken)]


def tell_hit(name: str, foe: str, blow: Blow) -> str:
    """Return a sentence for a blow that the player dealt."""
    if blow.attack:
        return _tell(N_("{name} hits with {attack} for {damage}, leaving the {foe} on {hp} HP."), name, foe, blow)
    return _tell(N_("{name} hits for {damage}, leaving the {foe} on {hp} HP."), name, foe, blow)


def tell_hurt(name: str, foe: str, blow: Blow) -> str:
    """Return a sentence for a blow that the player took."""
    if blow.attack:
        return _tell(N_("The {foe} hits with {attack} for {damage}, leaving {name} on {hp} HP."), name, foe, blow)
    return _tell(N_("The {foe} hits for {damage}, leaving {name} on {hp} HP."), name, foe, blow)


def tell_blow(striker: str, target: str, blow: Blow) -> str:
    """Return a sentence for a blow between any two. Give each name as it should stand in the sentence."""
    if blow.attack:
        return _tell(N_("{name} hits with {attack} for {damage}, leaving {foe} on {hp} HP."), striker, target, blow)
    return _tell(N_("{name} hits for {damage}, leaving {foe} on {hp} HP."), striker, target, blow)


def _tell(message: str, name: str, foe: str, blow: Blow) -> str:
    return _(message, name=name, foe=foe, attack=blow.attack, damage=blow.damage, hp=blow.hp_left)
