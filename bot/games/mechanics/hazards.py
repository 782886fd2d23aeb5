"""Warns of dangers that can be sensed from the next room."""

from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from bot.engine import Field, _

K = TypeVar("K")


def sensed(neighbours: Collection[int], lairs: Mapping[K, Iterable[int]]) -> tuple[K, ...]:
    """Return each kind of hazard that is one exit away. A kind is named once, with no direction and no count."""
    return tuple(kind for kind, rooms in lairs.items() if any(room in neighbours for room in rooms))


def warnings_field(lines: Collection[str]) -> tuple[Field, ...]:
    """Return the card's field for these warnings, or no field if there are none."""
    return (Field(_("Warnings"), "\n".join(lines), wide=True),) if lines else ()
