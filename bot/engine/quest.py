"""What a quest adds to a world."""

from msgspec import Struct


class Quest(Struct, frozen=True):
    title: str
