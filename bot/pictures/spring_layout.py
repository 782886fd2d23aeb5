"""Lays out a map whose exits bend too much for their directions to mean anything on paper.

A Tutte embedding pins one ring of rooms to a circle, and puts each other room at the average of its neighbours. If the
ring is a face of a well-connected planar graph, no edges cross. Any other graph then gets a force-directed pass.
"""

from cmath import phase, rect
from collections import deque
from collections.abc import Iterator
from itertools import combinations, islice
from math import pi, sqrt, tau

from bot.pictures.geometry import Bounds, Exits, cross, nearest_on, unit

Graph = dict[int, list[int]]
Places = dict[int, complex]

_MAX_CAVES, _MAX_EXITS = 64, 200  # the work grows with the square of these
_RINGS_TRIED = 6
_TUNNEL_CLEARANCE = 0.5  # how near a cave may be to another's tunnel, where 1 is how near it may be to another cave


def by_springs(exits: Exits, start: int) -> list[complex] | None:
    """Return places at least 1 apart and clear of tunnels, or None if the cavern is too large or too dense."""
    if len(exits) > _MAX_CAVES or sum(map(len, exits)) > _MAX_EXITS:
        return None
    joined: list[set[int]] = [set() for _ in exits]
    for cave, ways in enumerate(exits):
        for target in set(ways.values()) - {cave}:
            joined[cave].add(target)
            joined[target].add(cave)
    tunnels = {cave: sorted(others) for cave, others in enumerate(joined)}
    core, dead_ends = _prune(tunnels)
    places = _best_tutte(core, next((cave for cave in (start, *tunnels[start]) if cave in core), min(core)))
    for cave in reversed(dead_ends):
        places[cave] = _place_dead_end(cave, places, tunnels)
    wanted_clearance = 0.8 / sqrt(len(tunnels))
    if _clearance(places, tunnels) < (wanted_clearance if _crossings(places, tunnels) else wanted_clearance / 2):
        places = max(places, _force_directed(places, tunnels), key=lambda tried: _clearance(tried, tunnels))
    clearance = _clearance(places, tunnels)
    return [places[cave] / clearance for cave in tunnels] if clearance >= wanted_clearance / 2 else None


def _prune(tunnels: Graph) -> tuple[Graph, list[int]]:
    """Split off the dead ends, outermost first: a spring would pull each onto its only neighbour."""
    core = {cave: list(others) for cave, others in tunnels.items()}
    dead_ends = []
    while len(core) > 1 and (ends := [cave for cave in core if len(core[cave]) < 2]):
        dead_ends.append(ends[0])
        for other in core.pop(ends[0]):
            core[other].remove(ends[0])
    return core, dead_ends


def _rings(core: Graph, top: int) -> Iterator[list[int]]:
    """Yield the shortest ring through each bend of each cave, from `top` on. Most of these are faces."""
    seen = set()
    for cave in sorted(core, key=lambda cave: cave != top):
        for first, last in combinations(core[cave], 2):
            paths, frontier = {cave: [], first: [cave, first]}, deque([first])
            while frontier and last not in paths:
                reached = frontier.popleft()
                for other in core[reached]:
                    if other not in paths:
                        paths[other] = [*paths[reached], other]
                        frontier.append(other)
            if last in paths and frozenset(paths[last]) not in seen:
                seen.add(frozenset(paths[last]))
                yield paths[last]


def _best_tutte(core: Graph, top: int) -> Places:
    """Pin the largest face, or if there is none the ring that crosses the fewest tunnels."""
    tried = []
    for ring in sorted(_rings(core, top), key=len)[:_RINGS_TRIED]:
        places = _tutte(core, ring)
        if not _crossings(places, core):
            largest = max(_faces(places, core), key=len)
            larger = _tutte(core, largest) if len(largest) > len(ring) else places
            return places if _crossings(larger, core) else larger
        tried.append(places)
    return min(tried, key=lambda places: _crossings(places, core), default=dict.fromkeys(core, 0j))


def _faces(places: Places, core: Graph) -> Iterator[list[int]]:
    """Yield the rings that a flat drawing divides into, by always taking the next tunnel clockwise."""
    clockwise = {cave: sorted(core[cave], key=lambda other: phase(places[other] - places[cave])) for cave in core}
    walked = set()
    for behind, cave in ((a, b) for a in core for b in core[a]):
        face = []
        while (behind, cave) not in walked:
            walked.add((behind, cave))
            face.append(behind)
            behind, cave = cave, clockwise[cave][(clockwise[cave].index(behind) + 1) % len(core[cave])]
        yield list(dict.fromkeys(face))


def _tutte(core: Graph, ring: list[int]) -> Places:
    return max(islice(_tutte_iterations(core, ring), 8), key=lambda places: _clearance(places, core))


def _tutte_iterations(core: Graph, ring: list[int]) -> Iterator[Places]:
    """Yield Tutte's drawing, and then ever more even ones. Stiffening long springs opens up the middle."""
    places = dict.fromkeys(core, 0j) | {cave: rect(1, tau * n / len(ring) - pi / 2) for n, cave in enumerate(ring)}
    springs = {cave: dict.fromkeys(core[cave], 1.0) for cave in core if cave not in ring}
    while True:
        for _ in range(len(core)):
            for cave, pulls in springs.items():
                places[cave] = sum(places[other] * pull for other, pull in pulls.items()) / sum(pulls.values())
        yield dict(places)
        for cave, pulls in springs.items():
            for other in pulls:
                pulls[other] *= sqrt(abs(places[other] - places[cave]) + 0.01)


def _place_dead_end(cave: int, places: Places, tunnels: Graph) -> complex:
    """Return a spot for a dead end, next to its only neighbour."""
    parent = next((places[other] for other in tunnels[cave] if other in places), None)
    if parent is None:
        return complex(max(place.real for place in places.values()) + 0.4, 0)
    reach = 1.45 / sqrt(len(tunnels))
    segments = _segments(places, tunnels)

    def score(spot: complex) -> tuple[int, float, float]:
        """Rank a spot: it should cross nothing, stand clear, and then keep the picture small."""
        gaps = [abs(spot - place) for place in places.values()]
        gaps += (abs(spot - nearest_on(*segment, spot)) / _TUNNEL_CLEARANCE for segment in segments)
        crossings = sum(cross(parent, spot, *segment) for segment in segments)
        return -crossings, min(*gaps, 0.99 * reach), -round(abs(Bounds.around([*places.values(), spot]).size), 6)

    return max((parent - rect(reach, tau * turn / 12) for turn in range(12)), key=score)


def _force_directed(start: Places, tunnels: Graph, rounds: int = 60) -> Places:
    """Move caves by forces: tunnels pull, caves push each other, and tunnels push caves that are too close."""
    length = 1.6 / sqrt(len(tunnels))
    places = {cave: place + rect(0.01, cave) for cave, place in start.items()}  # so that no two coincide
    for done in range(rounds):
        segments = _segments(places, tunnels) if done > rounds / 2 else []
        for cave, place in places.items():
            force = sum((places[other] - place) * abs(places[other] - place) / length for other in tunnels[cave]) + 0j
            for gap in (place - other for other in places.values()):
                if 0 < abs(gap) < 2.5 * length:
                    force += unit(gap) * length**2 / abs(gap)
            for gap in (place - nearest_on(*segment, place) for segment in segments):
                if 1e-9 < abs(gap) < 0.6 * length:
                    force += unit(gap) * (0.6 * length - abs(gap)) * 12
            places[cave] += unit(force) * min(abs(force) / 8, length * (1 - done / rounds) / 2)
    return places


def _segments(places: Places, tunnels: Graph) -> list[tuple[complex, complex]]:
    return [(places[a], places[b]) for a in places for b in tunnels[a] if a < b and b in places]


def _crossings(places: Places, tunnels: Graph) -> int:
    return sum(cross(*one, *other) for one, other in combinations(_segments(places, tunnels), 2))


def _clearance(places: Places, tunnels: Graph) -> float:
    """Return how much space the most cramped cave has."""
    gaps = [abs(one - other) for one, other in combinations(places.values(), 2)]
    gaps += (
        abs(place - nearest_on(*segment, place)) / _TUNNEL_CLEARANCE
        for segment in _segments(places, tunnels)
        for place in places.values()
        if place not in segment
    )
    return min(gaps, default=1)
