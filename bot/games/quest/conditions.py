"""Defines conditions on a set of facts, and how a counter is kept among those facts.

A counter's value is one fact, such as `#coins = 4`. Each bound that the quest compares it with is another, such as
`#coins >= 3`, which is true just while the value reaches it. So a comparison is a condition like any other.
"""

from collections.abc import Iterable, Iterator

from msgspec import Struct

Facts = frozenset[str]


class Condition(Struct, frozen=True, omit_defaults=True):
    needs: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    any_of: tuple[tuple["Condition", ...], ...] = ()  # one of each group must hold

    def holds(self, facts: Facts) -> bool:
        return (
            facts.issuperset(self.needs)
            and facts.isdisjoint(self.unless)
            and (not self.any_of or all(any(option.holds(facts) for option in group) for group in self.any_of))
        )

    def __and__(self, other: "Condition") -> "Condition":
        needs, unless = dict.fromkeys(self.needs + other.needs), dict.fromkeys(self.unless + other.unless)
        return Condition(tuple(needs), tuple(unless), tuple(dict.fromkeys(self.any_of + other.any_of)))

    def __invert__(self) -> "Condition":
        options = [Condition(unless=(fact,)) for fact in self.needs] + [Condition((fact,)) for fact in self.unless]
        return one_of([*options, *(all_of(~option for option in group) for group in self.any_of)])

    @property
    def helped_by(self) -> tuple[str, ...]:
        """Return every fact that can make the condition hold."""
        return (*self.needs, *(fact for option in self._options() for fact in option.helped_by))

    @property
    def hurt_by(self) -> tuple[str, ...]:
        return (*self.unless, *(fact for option in self._options() for fact in option.hurt_by))

    def _options(self) -> Iterator["Condition"]:
        return (option for group in self.any_of for option in group)

    def is_impossible(self) -> bool:
        """Return whether the condition plainly can never hold. It does not try each combination of its groups."""
        least = dict(sorted(filter(None, map(bound_in, self.needs))))
        too_high = any(least.get(counter, 0) >= bound for counter, bound in filter(None, map(bound_in, self.unless)))
        if too_high or not set(self.needs).isdisjoint(self.unless):
            return True
        certain = Condition(self.needs, self.unless)
        return any(all((certain & option).is_impossible() for option in group) for group in self.any_of)


ALWAYS = Condition()


def all_of(conditions: Iterable[Condition]) -> Condition:
    whole = ALWAYS
    for condition in conditions:
        whole &= condition
    return whole


def one_of(conditions: Iterable[Condition]) -> Condition:
    options = tuple(dict.fromkeys(conditions))
    return ALWAYS if ALWAYS in options else options[0] if len(options) == 1 else Condition(any_of=(options,))


def at_least(counter: str, bound: int) -> Condition:
    return Condition((bound_fact(counter, bound),)) if bound > 0 else ALWAYS


def bound_fact(counter: str, bound: int) -> str:
    return f"#{counter} >= {bound}"


def bound_in(fact: str) -> tuple[str, int] | None:
    """Return the counter and the bound that a fact stands for, or None if it is another kind of fact."""
    words = fact.split(" ")
    is_bound = len(words) == 3 and fact[0] == "#" and words[1] == ">=" and words[2].isdecimal()
    return (words[0][1:], int(words[2])) if is_bound else None


class Counter(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    name: str = ""  # with none, the card does not show it
    start: int = 0
    most: int
    bounds: tuple[int, ...] = ()  # in rising order
    quoted: bool = False  # whether some text has its value
    clock: str = ""  # for a clock: `minutes`, `hours`, `days`, or `units` if it names none
    per_turn: int = 0
    line: int = 0

    def value(self, facts: Facts) -> int:
        prefix = f"#{self.id} = "
        return next(int(fact.removeprefix(prefix)) for fact in facts if fact.startswith(prefix))

    def value_fact(self, value: int) -> str:
        return f"#{self.id} = {value}"

    def bounds_reached(self, value: int) -> list[str]:
        return [bound_fact(self.id, bound) for bound in self.bounds if bound <= value]

    def facts(self, value: int) -> list[str]:
        return [self.value_fact(value), *self.bounds_reached(value)]

    def changed(self, facts: Facts, amount: int) -> Facts:
        value = self.value(facts)
        return facts.difference(self.facts(value)).union(self.facts(max(0, min(self.most, value + amount))))
