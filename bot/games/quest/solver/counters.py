"""Tracks counters during a search.

Where more of a counter never hurts and its `most` cannot matter, the order of gains does not matter either. A gain that
happens once is then a fact like a key, and can be a safe effect. Any other change is a choice, and alters a value.

Money that can be earned and spent without end has too many values to try. The search for dead ends counts it only up to
a cap. A value at the cap stands for any amount from there up.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import product
from math import inf

from bot.games.quest.conditions import Facts, bound_fact
from bot.games.quest.definition import Effect, Quest

GAINED = "#gained "  # and an effect's index


class Counters:
    """Tracks the counters that some `relevant` fact compares. `hurting` facts are those that can shut something off."""

    def __init__(
        self, quest: Quest, facts: Facts, effects: Mapping[int, Effect], relevant: Collection[str], hurting: set[str]
    ) -> None:
        self._counters = quest.counters
        self._values = {it.value_fact(it.value(facts)): (key, it.value(facts)) for key, it in quest.counters.items()}
        self.ceilings: dict[str, int] = {}  # from here up, all values play alike
        self.unordered: set[str] = set()
        self.caps: dict[str, int] = {}
        for key, counter in quest.counters.items():
            if bounds := [bound for bound in counter.bounds if bound_fact(key, bound) in relevant]:
                enough = max(bounds) + _total(effects.values(), key, -1)
                supply = counter.value(facts) + _total(effects.values(), key, 1)
                self.ceilings[key] = int(min(counter.most, enough))
                cap = max(bounds) - sum(min(0, dict(effect.amounts).get(key, 0)) for effect in effects.values())
                never_hurts = hurting.isdisjoint(counter.bounds_reached(counter.most))
                if never_hurts and min(supply, enough) <= counter.most:
                    self.unordered.add(key)
                elif never_hurts and cap < counter.most:
                    self.caps[key] = cap
        self.gains = {
            f"{GAINED}{index}": amounts
            for index, effect in effects.items()
            if effect.mark and (amounts := self.amounts(effect)) and self.only_gains(effect)
        }

    def amounts(self, effect: Effect) -> tuple[tuple[str, int], ...]:
        return tuple((key, amount) for key, amount in effect.amounts if key in self.ceilings)

    def only_gains(self, effect: Effect) -> bool:
        return all(amount > 0 and key in self.unordered for key, amount in self.amounts(effect))

    def bounds(self, keys: Iterable[str]) -> set[str]:
        return {bound_fact(key, bound) for key in keys for bound in self._counters[key].bounds}

    def value_facts(self, facts: Facts) -> list[str]:
        """Return the facts that hold the counters' values in a search, given the facts of a real game."""
        return [self._value_fact(key, self._counters[key].value(facts)) for key in self.ceilings]

    def values(self, facts: Facts) -> dict[str, int]:
        values = dict(self._values[fact] for fact in facts if fact in self._values)
        for fact in facts.intersection(self.gains):
            for key, amount in self.gains[fact]:
                values[key] += amount
        return values

    def bounds_reached(self, facts: Facts) -> list[str]:
        return [fact for key, value in self.values(facts).items() for fact in self._counters[key].bounds_reached(value)]

    def changed(self, facts: Facts, amounts: tuple[tuple[str, int], ...]) -> Facts:
        """Return the facts with these amounts added.

        A value leaves out the gains that are facts, so it may be below 0.
        """
        before = dict(self._values[fact] for fact in facts if fact in self._values)
        old = [self._counters[key].value_fact(before[key]) for key, _amount in amounts]
        return facts.difference(old).union(self._value_fact(key, before[key] + amount) for key, amount in amounts)

    def up_to_caps(self, before: Facts, after: Facts) -> Iterator[Facts]:
        """Yield each set of facts that `after` may stand for, since a counter at its cap may have been any higher."""
        had, has, options = self.values(before), self.values(after), []
        for key, cap in self.caps.items():
            least, most = min(has[key], cap), cap if had[key] >= cap else min(has[key], cap)
            options.append([(key, value - has[key]) for value in range(least, most + 1)])
        return (self.changed(after, amounts) for amounts in product(*options))

    def values_seen(self, key: str) -> int:
        return sum(counter == key for counter, _value in self._values.values())

    def _value_fact(self, key: str, value: int) -> str:
        value = min(value, self.ceilings[key])
        fact = self._counters[key].value_fact(value)
        self._values[fact] = key, value
        return fact


def _total(effects: Iterable[Effect], counter: str, sign: int) -> float:
    """Return all that can ever be gained of a counter, or with a `sign` of -1 all that can be spent."""
    return sum(
        abs(amount) if effect.mark else inf
        for effect in effects
        for key, amount in effect.amounts
        if key == counter and amount * sign > 0
    )
