"""The fights that a player can count on being able to win, however the earlier ones went.

A model leaves health out. If it can still be won from everywhere by only these fights, then lost health strands nobody.
"""

from bot.games.quest.conditions import Facts
from bot.games.quest.definition import Damage, Deed, Quest, Thing, Verb
from bot.games.quest.solver.model import hardest_blow, least_harm, only_heals


class SafeFights:
    """A fight is safe if the best dice win it after every other went badly, or after a walk to be healed."""

    def __init__(self, quest: Quest) -> None:
        self._healers = [deed for deed in quest.deeds if _heals_for_free(deed)]
        self._arms = {"": quest.damage, **{it.id: it.damage for it in quest.weapons if it.damage}}
        monsters = [thing for thing in quest.things.values() if thing.hp]
        weakest = min(low for low, _high in self._arms.values())
        harms = {it.id: -(-it.hp // weakest) * hardest_blow(it) for it in monsters}
        repeats = any(_interrupts_a_fight(quest, deed) for deed in quest.deeds)
        left = {key: 0 if repeats else quest.hp - sum(harms.values()) + harm for key, harm in harms.items()}
        self._when_hurt = {it.id: self._enough(it, left[it.id]) for it in monsters}
        self._when_healed = {it.id: self._enough(it, quest.hp) for it in monsters}
        self.facts = {*self._arms, *(fact for deed in self._healers for fact in deed.when.helped_by)} - {""}

    def allows(self, deed: Deed, zone: frozenset[int], seen: Facts) -> bool:
        if deed.verb is not Verb.FIGHT:
            return not only_heals(deed)  # which an unhurt player may not do
        return _has_one(self._when_hurt[deed.subject], seen) or (
            _has_one(self._when_healed[deed.subject], seen)
            and any((it.room is None or it.room in zone) and it.when.holds(seen) for it in self._healers)
        )

    def _enough(self, monster: Thing, hp: int) -> set[str]:
        """The weapons that will do, as will any that the player would strike with in their place."""
        failing: list[Damage] = [it for it in self._arms.values() if least_harm(monster, it[1]) >= hp]
        best_failing = max(map(sum, failing), default=0)
        return {key for key, damage in self._arms.items() if sum(damage) > best_failing}


def _has_one(weapons: set[str], seen: Facts) -> bool:
    return "" in weapons or not weapons.isdisjoint(seen)


def _heals_for_free(deed: Deed) -> bool:
    changes = deed.adds or deed.removes or deed.amounts or deed.goes is not None or deed.ends is not None
    return bool(deed.heals) and not changes and not deed.when.hurt_by


def _interrupts_a_fight(quest: Quest, deed: Deed) -> bool:
    """Whether it can leave a wounded monster whole again, so that there is no limit to the harm that it does."""
    monsters = {key for key in (deed.target, *deed.adds) if key in quest.things and quest.things[key].hp}
    in_a_fight = deed.verb is Verb.USE and (deed.room is None or deed.target in monsters)
    return in_a_fight and (deed.goes is not None or bool(monsters - {deed.target}))
