"""Helps a player to leave a room: it reads a direction, lists the exits, and builds the direction buttons."""

from collections.abc import Collection, Mapping, Sized

from bot.engine import Action, Button, Direction, Field, Refused, Tone, World, _, listed, sentences, shortened
from bot.engine.i18n import with_commas

_PAD = (
    (Direction.WEST, Direction.NORTH, Direction.SOUTH, Direction.EAST),
    (Direction.NORTHWEST, Direction.NORTHEAST, Direction.SOUTHWEST, Direction.SOUTHEAST),
    (Direction.UP, Direction.DOWN, Direction.IN, Direction.OUT),
)
_ORDER = tuple(Direction)


def in_order(exits: Collection[Direction]) -> list[Direction]:
    """Return exits in the order in which cards list them."""
    return [direction for direction in _ORDER if direction in exits]


def ways_out(exits: Collection[Direction]) -> str:
    """Return a sentence that lists the exits."""
    if not exits:
        return _("There is no way out of here.")
    return _("You can go {directions}.", directions=listed((way.adverb for way in in_order(exits)), "or"))


def choose_exit(exits: Collection[Direction], words: str) -> Direction:
    """Return the exit that `words` name, or raise `Refused` with a list of the real ones."""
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


def move_button(direction: Direction, label: str = "", enabled: bool = True) -> Button:
    return Button(
        label or direction.label, Action("move", direction.value), enabled, Tone.LEAD if enabled else Tone.PLAIN
    )


def pad_layout(world: World) -> tuple[tuple[Direction, ...], ...]:
    """Return up to three rows with a place for each direction that the world uses, so that no button ever shifts."""
    rows = (tuple(direction for direction in row if direction in world.directions) for row in _PAD)
    return tuple(row for row in rows if row)


def pad(
    world: World, open_exits: Collection[Direction], labels: Mapping[Direction, str] | None = None
) -> tuple[tuple[Button, ...], ...]:
    """Return the rows of direction buttons. Those that are not in `open_exits` are disabled."""
    labels = labels or {}
    return tuple(
        tuple(move_button(direction, labels.get(direction, ""), direction in open_exits) for direction in row)
        for row in pad_layout(world)
    )
