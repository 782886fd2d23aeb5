"""Leaving a room: reading a direction, listing the exits, and the pad of buttons."""

from collections.abc import Collection, Mapping, Sized
from functools import lru_cache

from bot.engine import Action, Button, Direction, Field, Refused, Tone, World, _, listed, sentences, shortened
from bot.engine.i18n import with_commas
from bot.engine.languages import cache_per_language

_PAD = (
    (Direction.WEST, Direction.NORTH, Direction.SOUTH, Direction.EAST),
    (Direction.NORTHWEST, Direction.NORTHEAST, Direction.SOUTHWEST, Direction.SOUTHEAST),
    (Direction.UP, Direction.DOWN, Direction.IN, Direction.OUT),
)
_ORDER = tuple(Direction)


def in_order(exits: Collection[Direction]) -> list[Direction]:
    return [direction for direction in _ORDER if direction in exits]


def ways_out(exits: Collection[Direction]) -> str:
    if not exits:
        return _("There is no way out of here.")
    return _("You can go {directions}.", directions=listed((way.adverb for way in in_order(exits)), "or"))


def choose_exit(exits: Collection[Direction], words: str) -> Direction:
    """The exit that `words` name, or a refusal that lists the real ones."""
    direction = Direction.parse(words)
    if direction is None:
        problem = _("“{words}” is not a direction.", words=shortened(words)) if words else _("Which way?")
    elif direction not in exits:
        problem = _("There is no way {direction} from here.", direction=direction.adverb)
    else:
        return direction
    raise Refused(sentences(problem, ways_out(exits)))


def exits_field(exits: Collection[Direction]) -> Field:
    return Field(_("Exits"), with_commas(direction.label for direction in in_order(exits)) or _("None"))


def discovered_field(world: World, visited: Sized) -> Field:
    return Field(_("Discovered"), _("{count} of {total}", count=len(visited), total=len(world.rooms)))


@cache_per_language(maxsize=1024)
def move_button(direction: Direction, label: str = "", enabled: bool = True) -> Button:
    return Button(
        label or direction.label, Action("move", direction.value), enabled, Tone.LEAD if enabled else Tone.PLAIN
    )


def pad_layout(world: World) -> tuple[tuple[Direction, ...], ...]:
    """Up to three rows with a place for each direction that the world uses, so that no button ever shifts."""
    return _layout(world.directions)


def pad(
    world: World, open_exits: Collection[Direction], labels: Mapping[Direction, str] | None = None
) -> tuple[tuple[Button, ...], ...]:
    labels = labels or {}
    return tuple(
        tuple(move_button(direction, labels.get(direction, ""), direction in open_exits) for direction in row)
        for row in pad_layout(world)
    )


@lru_cache(maxsize=256)
def _layout(used: frozenset[Direction]) -> tuple[tuple[Direction, ...], ...]:
    rows = (tuple(direction for direction in row if direction in used) for row in _PAD)
    return tuple(row for row in rows if row)
