"""Filters and orders what autocomplete offers."""

from collections.abc import Iterable

from msgspec import Struct

from bot.engine import MAX_OPTIONS
from bot.engine.typed import folded, tidy


class Suggestion(Struct, frozen=True):
    label: str
    value: str


def among(values: Iterable[str], typed: str) -> list[Suggestion]:
    return matching((Suggestion(value, value) for value in values), typed)


def matching(suggestions: Iterable[Suggestion], typed: str) -> list[Suggestion]:
    """Return the suggestions that contain what was typed, with those that start with it first."""
    typed = folded(typed)
    found = {
        each.value: each
        for each in suggestions
        if each.value and typed in tidy(f"{each.value} {each.label}").casefold()
    }
    return sorted(found.values(), key=lambda each: not folded(each.value).startswith(typed))[:MAX_OPTIONS]
