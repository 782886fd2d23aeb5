"""Finds each transition that can turn a game that could be won into one that cannot.

A search does every safe effect at once, but a player may not: they can climb down the well without the rope. So for
each transition this finds the facts that the win depends on, and searches again as a player who skips one of those.
"""

from collections import deque
from collections.abc import Iterator, Sequence

from msgspec import Struct

from bot.games.quest.conditions import Facts
from bot.games.quest.definition import Effect
from bot.games.quest.solver.search import Position, Search, Transition, retrace

# A transition, then the zone and the facts that it leaves a player with who has none of the harmless facts.
AfterTransition = tuple[Transition, frozenset[int], Facts]


class DeadEnd(Struct, frozen=True):
    transitions: list[Transition]  # the last is the mistake
    safe_effects: dict[int, Effect]  # those that the player may do on the way
    lacking: Facts


class DeadEndFinder:
    """Fills `dead_ends` as it runs, so that what it has found still stands if the work runs out.

    `search` finds where a player can get to, and `judge` whether they can win from there.
    """

    def __init__(self, search: Search, start: int, judge: Search) -> None:
        self.dead_ends: dict[Transition, DeadEnd] = {}
        self._search, self._judge, self._model, self._start = search, judge, search.model, start
        self._explored: dict[Facts, dict[AfterTransition, Facts]] = {}

    def run(self) -> None:
        for arrival in self._explore(frozenset()):
            self._probe(arrival)

    def _probe(self, arrival: AfterTransition) -> None:
        """Search again without each fact that a win from this arrival needs.

        Whoever is stuck there lacks one of those.
        """
        transition, zone, _ = arrival
        queue: list[Facts] = [frozenset()]
        tried = set(queue)
        for skipped in queue:
            facts = None if transition in self.dead_ends else self._explore(skipped).get(arrival)
            if facts is not None and transition not in self.dead_ends:
                harmless = sorted(facts & self._model.harmless)
                more = [skipped | {fact} for fact in self._essential(min(zone), facts.difference(harmless), harmless)]
                self._search.budget.spend(20 * len(more))
                queue += [each for each in more if each not in tried]
                tried.update(more)

    def _essential(self, room: int, sure: Facts, doubtful: Sequence[str]) -> list[str]:
        """Return a smallest part of the doubtful facts that is enough to win. All of them together are known to be."""
        if not doubtful or self._judge.winnable(self._judge.saturate(room, sure)):
            return []
        if len(doubtful) == 1:
            return list(doubtful)
        first, second = doubtful[: len(doubtful) // 2], doubtful[len(doubtful) // 2 :]
        later = self._essential(room, sure.union(first), second)
        return self._essential(room, sure.union(later), first) + later

    def _explore(self, skipped: Facts) -> dict[AfterTransition, Facts]:
        """Return every arrival that a player who never gains the skipped facts can make without yet being stuck."""
        if skipped not in self._explored:
            self._explored[skipped] = dict(self._arrivals(skipped))
        return self._explored[skipped]

    def _arrivals(self, skipped: Facts) -> Iterator[tuple[AfterTransition, Facts]]:
        search, model = self._search, self._model
        safe_effects = {
            index: effect for index, effect in model.safe_effects.items() if skipped.isdisjoint(effect.adds)
        }
        frontier = deque([search.saturate(self._start, model.start, safe_effects)])
        came: dict[Position, tuple[Position, Transition] | None] = {frontier[0]: None}
        while frontier:
            position = frontier.popleft()
            for arrival, (transition, room, facts) in self._risks(position).items():
                if not skipped.isdisjoint(facts):
                    continue
                eager = self._judge.saturate(room, facts)
                if not self._judge.winnable(eager):
                    transitions = [*(earlier for _, earlier in retrace(came, position)), transition]
                    self.dead_ends.setdefault(_mistake(transition), DeadEnd(transitions, safe_effects, skipped))
                    continue
                yield arrival, facts
                after = search.saturate(room, facts, safe_effects) if skipped or search is not self._judge else eager
                if after not in came:
                    came[after] = position, transition
                    # A quiz is lost by many wrong answers in a row, so those are followed first.
                    (frontier.appendleft if search.is_failure(transition) else frontier.append)(after)

    def _risks(self, position: Position) -> dict[AfterTransition, tuple[Transition, int, Facts]]:
        """Return the transitions from a position, and the walks in its zone that a player with less could not undo."""
        search, model = self._search, self._model
        least = model.seen(position.facts - model.harmless)
        inside = [walk for walk in search.walks(position) if walk[1] in position.zone]
        risks: dict[AfterTransition, tuple[Transition, int, Facts]] = {}
        for transition, room, exact in (
            *search.transitions(position, everywhere=True),
            *(walk for walk in inside if not self._is_reversible(walk[0], walk[1], least)),
        ):
            for facts in model.counters.up_to_caps(position.facts, exact) if model.counters.caps else [exact]:
                search.budget.spend(10 + len(facts) // 2)
                zone = search.zone(room, model.seen(facts - model.harmless))
                risks.setdefault((_mistake(transition), zone, facts - model.harmless), (transition, room, facts))
        return risks

    def _is_reversible(self, walk: Transition, target: int, least: Facts) -> bool:
        assert walk.room is not None
        assert walk.direction is not None
        locks = self._model.quest.places[walk.room].locks.get(walk.direction, ())
        facts = least.union(*(lock.when.needs for lock in locks)) if locks else least
        return walk.room in self._search.ways(target, facts).values() or walk.room in self._search.zone(target, facts)


def _mistake(transition: Transition) -> Transition:
    """Return a transition without its room, since an effect is one mistake in whichever room it is done."""
    return transition if transition.effect is None else Transition(None, transition.effect)
