"""Dangers that can be sensed from the next room."""

from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from bot.engine import Field, _

K = TypeVar("K")


def sensed(neighbours: Collection[int], lairs: Mapping[K, Iterable[int]]) -> tuple[K, ...]:
    """Each kind of hazard that is one exit away: once, with no direction and no count."""
    return tuple(kind for kind, rooms in lairs.items() if any(room in neighbours for room in rooms))


def warnings_field(lines: Collection[str]) -> tuple[Field, ...]:
    return (Field(_("Warnings"), "\n".join(lines), wide=True),) if lines else ()
