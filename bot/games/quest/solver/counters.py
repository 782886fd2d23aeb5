"""Counters as a search keeps them.

Where more of a counter never hurts and its `most` cannot matter, the order of gains does not matter either. A gain that
happens once is then a fact like a key, and can be a safe deed. Any other change is a choice, and alters a value.

Money that can be earned and spent without end has too many values to try. The search for dead ends counts it only up
to plenty, beyond which it may be any amount.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import product
from math import inf

from bot.games.quest.conditions import Facts, bound_fact
from bot.games.quest.definition import Deed, Quest

GAINED = "#gained "  # and a deed's index


class Counters:
    """Only those that some `relevant` fact compares. `hurting` facts are those that can shut something off."""

    def __init__(
        self, quest: Quest, facts: Facts, deeds: Mapping[int, Deed], relevant: Collection[str], hurting: set[str]
    ) -> None:
        self._counters = quest.counters
        self._values = {it.value_fact(it.value(facts)): (key, it.value(facts)) for key, it in quest.counters.items()}
        self.ceilings: dict[str, int] = {}  # from here up, all values play alike
        self.unordered: set[str] = set()
        self.plenty: dict[str, int] = {}
        for key, counter in quest.counters.items():
            if bounds := [bound for bound in counter.bounds if bound_fact(key, bound) in relevant]:
                enough = max(bounds) + _total(deeds.values(), key, -1)
                supply = counter.value(facts) + _total(deeds.values(), key, 1)
                self.ceilings[key] = int(min(counter.most, enough))
                plenty = max(bounds) - sum(min(0, dict(deed.amounts).get(key, 0)) for deed in deeds.values())
                never_hurts = hurting.isdisjoint(counter.bounds_reached(counter.most))
                if never_hurts and min(supply, enough) <= counter.most:
                    self.unordered.add(key)
                elif never_hurts and plenty < counter.most:
                    self.plenty[key] = plenty
        self.gains = {
            f"{GAINED}{index}": amounts
            for index, deed in deeds.items()
            if deed.mark and (amounts := self.amounts(deed)) and self.only_gains(deed)
        }

    def amounts(self, deed: Deed) -> tuple[tuple[str, int], ...]:
        return tuple((key, amount) for key, amount in deed.amounts if key in self.ceilings)

    def only_gains(self, deed: Deed) -> bool:
        return all(amount > 0 and key in self.unordered for key, amount in self.amounts(deed))

    def bounds(self, keys: Iterable[str]) -> set[str]:
        return {bound_fact(key, bound) for key in keys for bound in self._counters[key].bounds}

    def value_facts(self, facts: Facts) -> list[str]:
        """From the facts of a real game."""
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
        """A value leaves out the gains that are facts, so it may be below 0."""
        before = dict(self._values[fact] for fact in facts if fact in self._values)
        old = [self._counters[key].value_fact(before[key]) for key, _amount in amounts]
        return facts.difference(old).union(self._value_fact(key, before[key] + amount) for key, amount in amounts)

    def up_to_plenty(self, before: Facts, after: Facts) -> Iterator[Facts]:
        """Each thing that `after` may be, since whoever had plenty before may have had any amount more."""
        had, has, options = self.values(before), self.values(after), []
        for key, plenty in self.plenty.items():
            least, most = min(has[key], plenty), plenty if had[key] >= plenty else min(has[key], plenty)
            options.append([(key, value - has[key]) for value in range(least, most + 1)])
        return (self.changed(after, amounts) for amounts in product(*options))

    def values_seen(self, key: str) -> int:
        return sum(counter == key for counter, _value in self._values.values())

    def _value_fact(self, key: str, value: int) -> str:
        value = min(value, self.ceilings[key])
        fact = self._counters[key].value_fact(value)
        self._values[fact] = key, value
        return fact


def _total(deeds: Iterable[Deed], counter: str, sign: int) -> float:
    """All that can ever be gained, or spent."""
    return sum(
        abs(amount) if deed.mark else inf
        for deed in deeds
        for key, amount in deed.amounts
        if key == counter and amount * sign > 0
    )
