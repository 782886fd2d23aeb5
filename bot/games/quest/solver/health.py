"""Finds the fights that a player can count on being able to win, however the earlier ones went.

A model leaves health out. If it can still be won from everywhere by only these fights, then lost health strands nobody.
"""

from bot.games.quest.conditions import Facts
from bot.games.quest.definition import Damage, Effect, Quest, Thing, Verb
from bot.games.quest.solver.model import hardest_blow, least_harm, only_heals


class SafeFights:
    """Finds the fights that the best dice win after every other went badly, or after a walk to be healed."""

    def __init__(self, quest: Quest) -> None:
        self._healers = [effect for effect in quest.effects if _heals_for_free(effect)]
        self._arms = {"": quest.damage, **{it.id: it.damage for it in quest.weapons if it.damage}}
        monsters = [thing for thing in quest.things.values() if thing.hp]
        weakest = min(low for low, _high in self._arms.values())
        harms = {it.id: -(-it.hp // weakest) * hardest_blow(it) for it in monsters}
        repeats = any(_interrupts_a_fight(quest, effect) for effect in quest.effects)
        left = {key: 0 if repeats else quest.hp - sum(harms.values()) + harm for key, harm in harms.items()}
        self._when_hurt = {it.id: self._enough(it, left[it.id]) for it in monsters}
        self._when_healed = {it.id: self._enough(it, quest.hp) for it in monsters}
        self.facts = {*self._arms, *(fact for effect in self._healers for fact in effect.when.helped_by)} - {""}

    def allows(self, effect: Effect, zone: frozenset[int], seen: Facts) -> bool:
        if effect.verb is not Verb.FIGHT:
            return not only_heals(effect)  # which an unhurt player may not do
        return _has_one(self._when_hurt[effect.subject], seen) or (
            _has_one(self._when_healed[effect.subject], seen)
            and any((it.room is None or it.room in zone) and it.when.holds(seen) for it in self._healers)
        )

    def _enough(self, monster: Thing, hp: int) -> set[str]:
        """Return the weapons that can win a fight, provided that any which the player would prefer can win it too."""
        failing: list[Damage] = [it for it in self._arms.values() if least_harm(monster, it[1]) >= hp]
        best_failing = max(map(sum, failing), default=0)
        return {key for key, damage in self._arms.items() if sum(damage) > best_failing}


def _has_one(weapons: set[str], seen: Facts) -> bool:
    return "" in weapons or not weapons.isdisjoint(seen)


def _heals_for_free(effect: Effect) -> bool:
    changes = effect.adds or effect.removes or effect.amounts or effect.goes is not None or effect.ends is not None
    return bool(effect.heals) and not changes and not effect.when.hurt_by


def _interrupts_a_fight(quest: Quest, effect: Effect) -> bool:
    """Return whether an effect can leave a wounded monster whole again, so that its harm has no limit."""
    monsters = {key for key in (effect.target, *effect.adds) if key in quest.things and quest.things[key].hp}
    in_a_fight = effect.verb is Verb.USE and (effect.room is None or effect.target in monsters)
    return in_a_fight and (effect.goes is not None or bool(monsters - {effect.target}))
