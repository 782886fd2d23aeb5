"""Separates the effects that can only help from those that could be regretted."""

from collections import defaultdict
from collections.abc import Collection

from msgspec.structs import replace

from bot.games.quest.conditions import Condition, Facts
from bot.games.quest.definition import Effect
from bot.games.quest.solver.counters import GAINED

SPENT = "#spent "  # and an item's id


class Classifier:
    """Finds the safe effects. A safe effect shuts off nothing, except other ways to gain what it gains."""

    def __init__(
        self,
        effects: dict[int, Effect],
        fixed: list[Condition],
        spendable: set[str],
        start: Facts,
        wanted: Collection[str],
        known_risks: Collection[str],
    ) -> None:
        self._effects, self._start = effects, start
        self._makers: dict[str, list[int]] = defaultdict(list)
        for index, effect in effects.items():
            for fact in effect.adds:
                self._makers[fact].append(index)
        removed = {fact for effect in effects.values() for fact in effect.removes}
        tests = [*fixed, *(effect.when for effect in effects.values())]
        self._useful = {fact for when in tests for fact in when.helped_by}.union(wanted) - (start - removed)

        def blockers(when: Condition) -> set[str]:
            return {*when.hurt_by, *(SPENT + fact for fact in when.helped_by if fact in spendable)}

        self._choices = {i for i, it in effects.items() if it.removes or it.goes is not None or it.ends is not None}
        self._choices |= {i for i, it in effects.items() if it.amounts and f"{GAINED}{i}" not in it.adds}
        risky = [*known_risks, *removed, *(fact for when in fixed for fact in blockers(when))]
        for index, effect in effects.items():
            gains = self._useful.intersection(effect.adds)
            risky += [fact for fact in blockers(effect.when) if index in self._choices or not self._brings(fact, gains)]
        self._risky: set[str] = set()
        for fact in risky:  # to bring about a risky fact is a choice, and so is whatever could shut that choice off
            if fact not in self._risky:
                self._risky.add(fact)
                for index in set(self._makers[fact]) - self._choices:
                    self._choices.add(index)
                    risky += blockers(effects[index].when)

    def _brings(self, fact: str, gains: set[str]) -> bool:
        """Return whether the gains always come with the fact, so that an effect that it shuts off is no loss."""
        return fact not in self._start and all(gains.issubset(self._effects[it].adds) for it in self._makers[fact])

    def safe_effects(self) -> dict[int, Effect]:
        """Return the safe effects, without their marks. Doing one again would gain nothing."""
        return {
            index: replace(
                effect,
                when=self._unblocked(effect.when),
                mark=f"{GAINED}{index}" if effect.amounts else "",
                adds=tuple(fact for fact in effect.adds if fact in self._useful),
            )
            for index, effect in self._effects.items()
            if index not in self._choices
        }

    def _unblocked(self, when: Condition) -> Condition:
        groups = tuple(tuple(map(self._unblocked, group)) for group in when.any_of)
        return Condition(when.needs, tuple(fact for fact in when.unless if fact in self._risky), groups)

    def choices(self) -> dict[int, Effect]:
        """Return the other effects.

        Their gains change a value and add no fact, so ten right answers make ten positions.
        """
        effects = ((index, self._effects[index]) for index in sorted(self._choices))
        return {at: replace(it, adds=tuple(f for f in it.adds if not f.startswith(GAINED))) for at, it in effects}

    def harmless(self) -> Facts:
        return frozenset(self._makers.keys() - self._risky - self._start)
