"""Telling the deeds that can only help from those that could be regretted."""

from collections import defaultdict
from collections.abc import Collection

from msgspec.structs import replace

from bot.games.quest.definition import Condition, Deed, Facts

SPENT = "#spent "  # and an item's id


class Classifier:
    """Which deeds are safe deeds. A safe deed shuts off nothing, except other ways to gain what it gains."""

    def __init__(
        self, deeds: dict[int, Deed], fixed: list[Condition], spendable: set[str], start: Facts, wanted: Collection[str]
    ) -> None:
        self._deeds, self._start = deeds, start
        self._makers: dict[str, list[int]] = defaultdict(list)
        for index, deed in deeds.items():
            for fact in deed.adds:
                self._makers[fact].append(index)
        removed = {fact for deed in deeds.values() for fact in deed.removes}
        tests = [*fixed, *(deed.when for deed in deeds.values())]
        self._useful = {fact for when in tests for fact in when.needs}.union(wanted) - (start - removed)

        def blockers(when: Condition) -> set[str]:
            return {*when.unless, *(SPENT + fact for fact in when.needs if fact in spendable)}

        self._choices = {i for i, it in deeds.items() if it.removes or it.goes is not None or it.ends is not None}
        risky = [*removed, *(fact for when in fixed for fact in blockers(when))]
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
                when=Condition(deed.when.needs, tuple(fact for fact in deed.when.unless if fact in self._risky)),
                adds=tuple(fact for fact in deed.adds if fact in self._useful),
            )
            for index, deed in self._deeds.items()
            if index not in self._choices
        }

    def choices(self) -> dict[int, Deed]:
        return {index: self._deeds[index] for index in sorted(self._choices)}

    def harmless(self) -> Facts:
        return frozenset(self._makers.keys() - self._risky - self._start)
