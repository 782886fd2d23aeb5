"""Reads the tunnel that a hunter typed, and builds the buttons for the same moves and shots."""

from collections.abc import Mapping

from bot.engine import (
    MAX_ROWS,
    Action,
    Button,
    Direction,
    Menu,
    Refused,
    Row,
    Tone,
    World,
    _,
    listed,
    sentences,
    shortened,
)
from bot.games.mechanics.walking import in_order, move_button, pad, pad_layout
from bot.games.wumpus.cavern import as_number, cavern_of
from bot.games.wumpus.rules import Hunt

_SCENE_ROWS = MAX_ROWS - 1  # the host adds one
_BOW = "🏹"


def choose_tunnel(world: World, hunt: Hunt, action: Action) -> Direction:
    """Return the tunnel that a move or a shot names, by direction or by cave number."""
    ahead = _ahead(world, hunt)
    direction, cave = Direction.parse(action.words), as_number(action.words)
    if action.verb not in ("move", "shoot"):
        problem = _("A hunter cannot “{verb}”.", verb=shortened(action.verb))
    elif direction:
        if direction in ahead:
            return direction
        problem = _("There is no tunnel {direction} from here.", direction=direction.adverb)
    elif cave:
        for tunnel, beyond in ahead.items():
            if beyond == cave:
                return tunnel
        problem = _("No tunnel leads from here to cave {cave}.", cave=cave)
    elif action.words:
        problem = _("“{words}” is not a direction or a cave number.", words=shortened(action.words))
    else:
        problem = _("Which way?")
    ways = [_("{direction} (cave {cave})", direction=tunnel.adverb, cave=beyond) for tunnel, beyond in ahead.items()]
    raise Refused(sentences(problem, _("You can move or shoot {directions}.", directions=listed(ways, "or"))))


def exit_labels(world: World, hunt: Hunt) -> dict[Direction, str]:
    """Return a label for each exit, such as `South → 8 (back)`. Tunnels bend, so the way back is pointed out."""
    exits = world.rooms[hunt.cave].exits
    return {tunnel: _noted(label, hunt, exits[tunnel]) for tunnel, label in _signs(world, hunt).items()}


def options(world: World, hunt: Hunt) -> list[Button]:
    if hunt.fate:
        return []
    moves = [move_button(tunnel, label) for tunnel, label in exit_labels(world, hunt).items()]
    return [*moves, *_shots(_ahead(world, hunt))]


def rows(world: World, hunt: Hunt) -> tuple[Row, ...]:
    """Return the direction buttons, and under them the matching shots.

    Where both would not fit, the shots are a menu.
    """
    ahead = {} if hunt.fate else _ahead(world, hunt)
    moves, layout = pad(world, ahead, _signs(world, hunt)), pad_layout(world)
    verb = "aim" if hunt.is_original else "shoot"
    if 2 * len(layout) > _SCENE_ROWS:
        return (*moves, Menu(_("Shoot an arrow"), _shots(ahead, verb)))
    return (*moves, *(tuple(_shot_button(tunnel, ahead.get(tunnel), verb) for tunnel in row) for row in layout))


def _ahead(world: World, hunt: Hunt) -> dict[Direction, str]:
    exits, numbers = world.rooms[hunt.cave].exits, cavern_of(world).numbers
    return {tunnel: numbers[exits[tunnel]] for tunnel in in_order(exits)}


def _signs(world: World, hunt: Hunt) -> dict[Direction, str]:
    return {tunnel: f"{tunnel.label} → {cave}" for tunnel, cave in _ahead(world, hunt).items()}


def _noted(label: str, hunt: Hunt, cave: int) -> str:
    if cave == hunt.came_from:
        return _("{exit} (back)", exit=label)
    if cave not in hunt.visited:
        return label
    return _("{exit} (visited, bats)", exit=label) if cave in hunt.bats else _("{exit} (visited)", exit=label)


def _shots(ahead: Mapping[Direction, str], verb: str = "shoot") -> tuple[Button, ...]:
    numbers = dict.fromkeys(ahead.values())
    return tuple(Button(_("Shoot cave {cave}", cave=cave), Action(verb, cave), emoji=_BOW) for cave in numbers)


def _shot_button(tunnel: Direction, cave: str | None, verb: str) -> Button:
    # By direction, since two tunnels may lead to one cave and no two buttons may share an action.
    action = Action(verb, tunnel.value)
    if cave is None:
        return Button(_("Shoot"), action, enabled=False, emoji=_BOW)
    label = _("Aim at {cave}", cave=cave) if verb == "aim" else _("Shoot {cave}", cave=cave)
    return Button(label, action, tone=Tone.BAD, emoji=_BOW)
