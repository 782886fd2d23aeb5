"""Works out each cave's chances, by counting the deals that fit what is known.

Pits, bats and the Wumpus give separate clues, and are tied only by starting in different caves. So the deals need
not be listed: it is enough to list the pairs of pits and the pairs of colonies, and subtract the clashes.
Every count is a whole number, so "impossible" is exact and no machine rounds differently.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import chain, combinations
from math import comb

from msgspec import Struct

from bot.games.wumpus.coach.belief import Belief, Clues, Track
from bot.games.wumpus.events import Hazard

Pair = tuple[int, int]


class Probabilities(Struct, frozen=True):
    """Says how much of `total` puts each hazard in each cave. A cave that is not listed is proven free of it."""

    total: int
    wumpus: Mapping[int, int]
    pit: Mapping[int, int]
    bats: Mapping[int, int]

    @property
    def by_hazard(self) -> dict[Hazard, Mapping[int, int]]:
        return {Hazard.WUMPUS: self.wumpus, Hazard.PIT: self.pit, Hazard.BATS: self.bats}

    def of(self, hazard: Hazard, cave: int) -> float:
        return self.by_hazard[hazard].get(cave, 0) / self.total

    def safe(self, cave: int) -> bool:
        return cave not in self.wumpus and cave not in self.pit and cave not in self.bats


def probabilities(belief: Belief) -> Probabilities:
    return (
        _counted(belief.cavern.lairs, belief.tracks, belief.pits, belief.bats) if belief.exact else _estimated(belief)
    )


def step_risk(belief: Belief, cave: int, shot: bool) -> float:
    """Return the chance that a shot misses, or that a move meets anything. It is 0 only when that cannot happen."""
    now = probabilities(belief)
    if not shot and now.safe(cave):
        return 0
    fine = now.wumpus.get(cave, 0) if shot else probabilities(belief.unharmed_in(cave)).total
    return (now.total - fine) / now.total


@lru_cache(maxsize=1024)
def _counted(lairs: tuple[int, ...], tracks: tuple[Track, ...], pit_clues: Clues, bat_clues: Clues) -> Probabilities:
    pits, bats = _pairs(lairs, pit_clues), _pairs(lairs, bat_clues)
    if not (pits and bats):  # looking ahead asks about warnings that cannot come
        return Probabilities(0, {}, {}, {})
    starts = dict.fromkeys(lairs, 0)
    for start, _, weight in tracks:
        starts[start] += weight
    pit_deals, pit_layouts = _count_deals(pits, bats, starts)
    bat_deals, bat_layouts = _count_deals(bats, pits, starts)
    layouts = sum(pit_layouts.values()) // 2
    wumpus: dict[int, int] = {}
    for start, cave, weight in tracks:
        if leaving_room := layouts - pit_layouts[start] - bat_layouts[start]:
            wumpus[cave] = wumpus.get(cave, 0) + weight * leaving_room
    return Probabilities(sum(wumpus.values()), wumpus, pit_deals, bat_deals)


def _count_deals(
    pairs: Collection[Pair], rivals: Collection[Pair], starts: Mapping[int, int]
) -> tuple[dict[int, int], dict[int, int]]:
    """Count, for each cave, the deals and the layouts that have one of `pairs` there.

    A layout is a deal with the Wumpus left out.
    """
    rivals_in, blocked_by = dict.fromkeys(starts, 0), dict.fromkeys(starts, 0)
    for a, b in rivals:
        covered = starts[a] + starts[b]  # the Wumpus's starts that this pair rules out
        rivals_in[a] += 1
        rivals_in[b] += 1
        blocked_by[a] += covered
        blocked_by[b] += covered
    all_starts, all_blocked = sum(starts.values()), sum(blocked_by.values()) // 2
    deals, layouts = dict.fromkeys(starts, 0), dict.fromkeys(starts, 0)
    for a, b in pairs:
        covered = starts[a] + starts[b]
        twin = (a, b) in rivals  # it clashes in both caves, so it is subtracted twice
        apart = len(rivals) - rivals_in[a] - rivals_in[b] + twin
        blocked = all_blocked - blocked_by[a] - blocked_by[b] + twin * covered
        count = apart * (all_starts - covered) - blocked
        deals[a] += count
        deals[b] += count
        layouts[a] += apart
        layouts[b] += apart
    return {cave: count for cave, count in deals.items() if count}, layouts


def _pairs(lairs: Sequence[int], clues: Clues) -> set[Pair]:
    """Return every pair of caves that fits the clues, the lower cave first."""
    open_caves = [cave for cave in lairs if cave not in clues.clear]
    if not clues.groups:
        return set(combinations(open_caves, 2))
    candidates, pairs = frozenset(open_caves), set[Pair]()
    for one in min(clues.groups, key=len) & candidates:
        others = candidates.intersection(*(group for group in clues.groups if one not in group))
        pairs.update((one, other) if one < other else (other, one) for other in others if other != one)
    return pairs


def _estimated(belief: Belief) -> Probabilities:
    """Count as if hazards could share a cave. That only adds deals, so what is proven here is still true."""
    wumpus: dict[int, int] = {}
    for _, cave, weight in belief.tracks:
        wumpus[cave] = wumpus.get(cave, 0) + weight
    tracks = sum(wumpus.values())
    pit_pairs, pit = _pairs_in(belief.cavern.lairs, belief.pits)
    bat_pairs, bats = _pairs_in(belief.cavern.lairs, belief.bats)
    return Probabilities(
        tracks * pit_pairs * bat_pairs,
        _scaled(wumpus, pit_pairs * bat_pairs),
        _scaled(pit, tracks * bat_pairs),
        _scaled(bats, tracks * pit_pairs),
    )


def _pairs_in(lairs: Sequence[int], clues: Clues) -> tuple[int, Mapping[int, int]]:
    """Return how many pairs fit the clues, and how many of them include each cave."""
    if clues.groups:
        pairs = _pairs(lairs, clues)
        return len(pairs), Counter(chain.from_iterable(pairs))
    open_caves = [cave for cave in lairs if cave not in clues.clear]
    return comb(len(open_caves), 2), dict.fromkeys(open_caves, len(open_caves) - 1)


def _scaled(counts: Mapping[int, int], factor: int) -> dict[int, int]:
    return {cave: count * factor for cave, count in counts.items()}
