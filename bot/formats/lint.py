"""Warns about a map that can be played, but perhaps not as its author meant."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from bot.engine import Problem, Room, World, _, ngettext, shortened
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
    rest = sum(1 for _warning in remaining)
    more = ngettext("{count} more warning", "{count} more warnings", rest)
    return (*shown, Problem(0, _("Not listed: {warnings} like these.", warnings=more))) if rest else shown


def _unreachable(world: World, lines: Sequence[int], noun: str) -> Iterator[Problem]:
    reached = world.distances(world.start)
    for index, room in enumerate(world.rooms):
        if index not in reached:
            cause = _("{room} is unreachable from the start.", room=_called(room, noun.capitalize()))
            yield Problem(lines[index], cause, _("Add an exit that leads to it, or remove it."))


def _traps(world: World, lines: Sequence[int], noun: str) -> Iterator[Problem]:
    for index, (room, targets) in enumerate(zip(world.rooms, world.neighbours, strict=True)):
        if targets.count(index) == len(targets):
            yield Problem(
                lines[index], _("{room} has no way out.", room=_called(room, noun.capitalize())), _("Give it an exit.")
            )


def _one_way(world: World, lines: Sequence[int], noun: str) -> Iterator[Problem]:
    for index, room in enumerate(world.rooms):
        for direction, target in room.exits.items():
            if index not in world.neighbours[target]:
                there = _called(world.rooms[target], noun)
                cause = _(
                    "The exit {direction} from {room} to {there} has no way back.",
                    direction=direction.adverb,
                    room=_called(room, noun),
                    there=there,
                )
                yield Problem(lines[index], cause, _("Add an exit back, unless it is meant to be one-way."))


def _called(room: Room, noun: str) -> str:
    plain = f"{noun} {shortened(room.id)}"
    return plain if room.name.casefold() == plain.casefold() else f"{plain} ({shortened(room.name)})"
