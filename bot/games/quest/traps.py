"""Finding each leap that can turn a game that could be won into one that cannot.

A search does every chore at once, but a player may not: they can climb down the well without the rope. So for each leap
this finds which of the things in hand the win rests on, and searches again as a player who passes one of those by.
"""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from bot.engine.quest import Deed, Facts
from bot.games.quest.search import Leap, Position, Search, retrace

# A leap, then the zone and the facts that it leaves a player with who has none of the harmless facts.
Landing = tuple[Leap, frozenset[int], Facts]


class Trap(Struct, frozen=True):
    leaps: list[Leap]  # the last is the mistake
    chores: dict[int, Deed]  # those that the player may do on the way
    lacking: Facts


class TrapFinder:
    """`traps` fills as it runs, so what was found still stands if the work runs out."""

    def __init__(self, search: Search, start: int) -> None:
        self.traps: dict[Leap, Trap] = {}
        self._search, self._model, self._start = search, search.model, start
        self._explored: dict[Facts, dict[Landing, Facts]] = {}

    def run(self) -> None:
        for landing in self._explore(frozenset()):
            self._press(landing)

    def _press(self, landing: Landing) -> None:
        """Whoever is stuck after this landing lacks one of the facts that a win from it rests on."""
        leap, zone, _ = landing
        queue: list[Facts] = [frozenset()]
        tried = set(queue)
        for shunned in queue:
            facts = None if leap in self.traps else self._explore(shunned).get(landing)
            if facts is not None and leap not in self.traps:
                harmless = sorted(facts & self._model.harmless)
                more = [shunned | {fact} for fact in self._essential(min(zone), facts.difference(harmless), harmless)]
                self._search.budget.spend(20 * len(more))
                queue += [each for each in more if each not in tried]
                tried.update(more)

    def _essential(self, room: int, sure: Facts, doubtful: Sequence[str]) -> list[str]:
        """A part of the doubtful facts, with none to spare, that is enough to win. All of them are known to be."""
        if not doubtful or self._search.winnable(self._search.settle(room, sure)):
            return []
        if len(doubtful) == 1:
            return list(doubtful)
        first, second = doubtful[: len(doubtful) // 2], doubtful[len(doubtful) // 2 :]
        later = self._essential(room, sure.union(first), second)
        return self._essential(room, sure.union(later), first) + later

    def _explore(self, shunned: Facts) -> dict[Landing, Facts]:
        """Every landing that a player who never gains the shunned facts can make without yet being stuck."""
        if shunned not in self._explored:
            self._explored[shunned] = dict(self._landings(shunned))
        return self._explored[shunned]

    def _landings(self, shunned: Facts) -> Iterator[tuple[Landing, Facts]]:
        search, model = self._search, self._model
        chores = {index: deed for index, deed in model.chores.items() if shunned.isdisjoint(deed.adds)}
        frontier = [search.settle(self._start, model.start, chores)]
        came: dict[Position, tuple[Position, Leap] | None] = {frontier[0]: None}
        for position in frontier:
            for landing, (leap, room, facts) in self._risks(position).items():
                if not shunned.isdisjoint(facts):
                    continue
                eager = search.settle(room, facts)
                if not search.winnable(eager):
                    leaps = [*(earlier for _, earlier in retrace(came, position)), leap]
                    self.traps.setdefault(_mistake(leap), Trap(leaps, chores, shunned))
                    continue
                yield landing, facts
                after = search.settle(room, facts, chores) if shunned else eager
                if after not in came:
                    came[after] = position, leap
                    frontier.append(after)

    def _risks(self, position: Position) -> dict[Landing, tuple[Leap, int, Facts]]:
        """The leaps from a position, and the walks inside its zone that a player with less could not walk back."""
        search, model = self._search, self._model
        least = model.seen(position.facts) - model.harmless
        inside = [walk for walk in search.walks(position) if walk[1] in position.zone]
        risks: dict[Landing, tuple[Leap, int, Facts]] = {}
        for leap, room, facts in (
            *search.leaps(position, everywhere=True),
            *(walk for walk in inside if not self._is_reversible(walk[0], walk[1], least)),
        ):
            search.budget.spend(10 + len(facts) // 2)
            zone = search.zone(room, model.seen(facts) - model.harmless)
            risks.setdefault((_mistake(leap), zone, facts - model.harmless), (leap, room, facts))
        return risks

    def _is_reversible(self, walk: Leap, target: int, least: Facts) -> bool:
        assert walk.room is not None
        assert walk.direction is not None
        locks = self._model.quest.places[walk.room].locks.get(walk.direction, ())
        facts = least.union(*(lock.when.needs for lock in locks)) if locks else least
        return walk.room in self._search.ways(target, facts).values() or walk.room in self._search.zone(target, facts)


def _mistake(leap: Leap) -> Leap:
    """A deed is one mistake, in whichever room it is done."""
    return leap if leap.deed is None else Leap(None, leap.deed)
