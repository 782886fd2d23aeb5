"""Warns about a map that can be played, but perhaps not as its author meant."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from bot.engine import Problem, Room, World, counted, shortened
from bot.formats.limits import MAX_WARNINGS


def lint(world: World, lines: Sequence[int], noun: str) -> tuple[Problem, ...]:
    """Return a map's warnings. `lines` has the line of each room, and `noun` is what the format calls a room."""
    return (
        *abridged(_unreachable(world, lines, noun)),
        *abridged(_traps(world, lines, noun)),
        *abridged(_one_way(world, lines, noun)),
    )


def abridged(warnings: Iterable[Problem]) -> tuple[Problem, ...]:
    """Return the first `MAX_WARNINGS` warnings, and a count of the rest."""
    remaining = iter(warnings)
    shown = tuple(islice(remaining, MAX_WARNINGS))
    rest = sum(1 for _ in remaining)
    return (*shown, Problem(0, f"Not listed: {counted(rest, 'more warning')} like these.")) if rest else shown


def _unreachable(world: World, lines: Sequence[int], noun: str) -> Iterator[Problem]:
    reached = world.distances(world.start)
    for index, room in enumerate(world.rooms):
        if index not in reached:
            cause = f"{_called(room, noun.capitalize())} is unreachable from the start."
            yield Problem(lines[index], cause, "Add an exit that leads to it, or remove it.")


def _traps(world: World, lines: Sequence[int], noun: str) -> Iterator[Problem]:
    for index, (room, targets) in enumerate(zip(world.rooms, world.neighbours, strict=True)):
        if targets.count(index) == len(targets):
            yield Problem(lines[index], f"{_called(room, noun.capitalize())} has no way out.", "Give it an exit.")


def _one_way(world: World, lines: Sequence[int], noun: str) -> Iterator[Problem]:
    for index, room in enumerate(world.rooms):
        for direction, target in room.exits.items():
            if index not in world.neighbours[target]:
                there = _called(world.rooms[target], noun)
                cause = f"The exit {direction} from {_called(room, noun)} to {there} has no way back."
                yield Problem(lines[index], cause, "Add an exit back, unless it is meant to be one-way.")


def _called(room: Room, noun: str) -> str:
    plain = f"{noun} {shortened(room.id)}"
    return plain if room.name.casefold() == plain.casefold() else f"{plain} ({shortened(room.name)})"
