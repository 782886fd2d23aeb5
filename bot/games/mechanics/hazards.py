"""Dangers that give themselves away next door."""

from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from bot.engine.screen import Field

K = TypeVar("K")


def sensed(neighbours: Collection[int], lairs: Mapping[K, Iterable[int]]) -> tuple[K, ...]:
    """Each kind of hazard that is one exit away: once, with no direction and no count."""
    return tuple(kind for kind, rooms in lairs.items() if any(room in neighbours for room in rooms))


def warnings_field(lines: Collection[str]) -> tuple[Field, ...]:
    return (Field("Warnings", "\n".join(lines), wide=True),) if lines else ()
