"""Telling the deeds that can only help from those that could be regretted."""

from collections import defaultdict
from collections.abc import Collection

from msgspec.structs import replace

from bot.games.quest.conditions import Condition, Facts
from bot.games.quest.definition import Deed
from bot.games.quest.solver.counters import GAINED

SPENT = "#spent "  # and an item's id


class Classifier:
    """Which deeds are safe deeds. A safe deed shuts off nothing, except other ways to gain what it gains."""

    def __init__(
        self,
        deeds: dict[int, Deed],
        fixed: list[Condition],
        spendable: set[str],
        start: Facts,
        wanted: Collection[str],
        known_risks: Collection[str],
    ) -> None:
        self._deeds, self._start = deeds, start
        self._makers: dict[str, list[int]] = defaultdict(list)
        for index, deed in deeds.items():
            for fact in deed.adds:
                self._makers[fact].append(index)
        removed = {fact for deed in deeds.values() for fact in deed.removes}
        tests = [*fixed, *(deed.when for deed in deeds.values())]
        self._useful = {fact for when in tests for fact in when.helped_by}.union(wanted) - (start - removed)

        def blockers(when: Condition) -> set[str]:
            return {*when.hurt_by, *(SPENT + fact for fact in when.helped_by if fact in spendable)}

        self._choices = {i for i, it in deeds.items() if it.removes or it.goes is not None or it.ends is not None}
        self._choices |= {i for i, it in deeds.items() if it.amounts and f"{GAINED}{i}" not in it.adds}
        risky = [*known_risks, *removed, *(fact for when in fixed for fact in blockers(when))]
        for index, deed in deeds.items():
            gains = self._useful.intersection(deed.adds)
            risky += [fact for fact in blockers(deed.when) if index in self._choices or not self._brings(fact, gains)]
        self._risky: set[str] = set()
        for fact in risky:  # to bring about a risky fact is a choice, and so is whatever could shut that choice off
            if fact not in self._risky:
                self._risky.add(fact)
                for index in set(self._makers[fact]) - self._choices:
                    self._choices.add(index)
                    risky += blockers(deeds[index].when)

    def _brings(self, fact: str, gains: set[str]) -> bool:
        """Whether the gains always come with the fact, so that nothing is lost by a deed that it shuts off."""
        return fact not in self._start and all(gains.issubset(self._deeds[it].adds) for it in self._makers[fact])

    def safe_deeds(self) -> dict[int, Deed]:
        """A safe deed need not remember that it was done: to do it again would gain nothing."""
        return {
            index: replace(
                deed,
                when=self._unblocked(deed.when),
                mark=f"{GAINED}{index}" if deed.amounts else "",
                adds=tuple(fact for fact in deed.adds if fact in self._useful),
            )
            for index, deed in self._deeds.items()
            if index not in self._choices
        }

    def _unblocked(self, when: Condition) -> Condition:
        groups = tuple(tuple(map(self._unblocked, group)) for group in when.any_of)
        return Condition(when.needs, tuple(fact for fact in when.unless if fact in self._risky), groups)

    def choices(self) -> dict[int, Deed]:
        """A choice's gain is no fact: it changes the value, so that ten right answers make ten positions."""
        deeds = ((index, self._deeds[index]) for index in sorted(self._choices))
        return {at: replace(it, adds=tuple(f for f in it.adds if not f.startswith(GAINED))) for at, it in deeds}

    def harmless(self) -> Facts:
        return frozenset(self._makers.keys() - self._risky - self._start)
