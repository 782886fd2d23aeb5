"""Lays out the shapes of Wumpus 2, which springs would distort: a Möbius strip, beads, and a net on a torus.

A cavern has one of these shapes if its caves come in the same order, after an entrance that leads to the first.
"""

from cmath import rect
from collections.abc import Iterable
from math import inf, sqrt, tau
from typing import NamedTuple

from bot.pictures.geometry import Exits, stretched

Tunnels = frozenset[frozenset[int]]


class CavernShape(NamedTuple):
    tunnels: Tunnels
    places: tuple[complex, ...]
    longest_line: float = inf


def known_shape(exits: Exits) -> CavernShape | None:
    tunnels = frozenset(frozenset((cave, target)) for cave, ways in enumerate(exits) for target in ways.values())
    return next(
        (it for it in (_strip(), _beads(), _net()) if (len(it.places), it.tunnels) == (len(exits), tunnels)), None
    )


def _ring_with(shortcuts: Iterable[tuple[int, int]]) -> Tunnels:
    """Return the tunnels of a ring of twenty caves, with these shortcuts as each cave's third tunnel."""
    ring = ((cave, cave % 20 + 1) for cave in range(1, 21))
    return frozenset(map(frozenset, ((0, 1), *ring, *shortcuts)))


def _clockwise(radius: float, turns: float) -> complex:
    """Return a point on a circle, so many turns from its bottom."""
    return rect(radius, tau * turns) * 1j


def _strip() -> CavernShape:
    """Return the Möbius strip. Its one edge goes round twice, inside and then outside, with the twist at the bottom."""
    turns = [0.085 + 0.83 * rung / 9 for rung in range(10)]
    edge = [stretched(_clockwise(1, turn), radii) for radii in (2.6 + 1.95j, 3.95 + 3.3j) for turn in turns]
    return CavernShape(_ring_with((cave, cave + 10) for cave in range(1, 11)), (-0.75 + 0.3j, *edge))


def _beads() -> CavernShape:
    """Return five diamonds on a string."""
    diamond = ((3, -0.06), (3.7, 0), (2.3, 0), (3, 0.06))
    caves = [_clockwise(radius, bead / 5 + turn) for bead in range(5) for radius, turn in diamond]
    shortcuts = ((cave, cave + 2) for first in range(1, 21, 4) for cave in (first, first + 1))
    return CavernShape(_ring_with(shortcuts), (0.95 + 1.25j, *caves))


def _net() -> CavernShape:
    """Return a honeycomb of four zigzag columns. A tunnel that leaves by one side comes back by the other."""
    side = 1.3
    cells = (divmod(cave, 5) for cave in range(20))
    caves = [side * complex(1.5 * column + 0.5 * ((column + row + 1) % 2), -row * sqrt(3) / 2) for column, row in cells]
    shortcuts = ((cave, (cave + 4) % 20 + 1) for cave in range(1, 21, 2))
    return CavernShape(_ring_with(shortcuts), (caves[0] + side * (0.5 - sqrt(3) / 2 * 1j), *caves), 1.1 * side)
