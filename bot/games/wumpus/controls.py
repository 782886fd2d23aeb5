"""What a hunter can do from a cave: reading a typed tunnel, and the buttons that say the same."""

from collections.abc import Mapping

from bot.engine.action import Action, Refused
from bot.engine.direction import Direction
from bot.engine.screen import Button, Menu, Row, Tone
from bot.engine.text import listed, shortened
from bot.engine.world import World
from bot.games.mechanics.walking import in_order, move_button, pad, pad_layout
from bot.games.wumpus.cavern import as_number, cavern_of
from bot.games.wumpus.rules import Hunt

_SCENE_ROWS = 4
_BOW = "🏹"


def choose_tunnel(world: World, hunt: Hunt, action: Action) -> Direction:
    """The tunnel that a move or a shot names, by direction or by cave number."""
    ahead = _ahead(world, hunt)
    direction, number = Direction.parse(action.words), as_number(action.words)
    if action.verb not in ("move", "shoot"):
        problem = f"A hunter cannot “{shortened(action.verb)}”."
    elif direction:
        if direction in ahead:
            return direction
        problem = f"There is no tunnel {direction} from here."
    elif number:
        for tunnel, beyond in ahead.items():
            if beyond == number:
                return tunnel
        problem = f"No tunnel leads from here to cave {number}."
    else:
        problem = f"“{shortened(action.words)}” is not a direction or a cave number." if action.words else "Which way?"
    choices = listed((f"{tunnel} (cave {beyond})" for tunnel, beyond in ahead.items()), "or")
    raise Refused(f"{problem} You can move or shoot {choices}.")


def exit_labels(world: World, hunt: Hunt) -> dict[Direction, str]:
    """Such as `South → 8 (back)`. Tunnels bend, so the way back is worth pointing out."""
    exits = world.rooms[hunt.cave].exits
    return {tunnel: label + _note(hunt, exits[tunnel]) for tunnel, label in _signs(world, hunt).items()}


def options(world: World, hunt: Hunt) -> list[Button]:
    if hunt.fate:
        return []
    moves = [move_button(tunnel, label) for tunnel, label in exit_labels(world, hunt).items()]
    return [*moves, *_shots(_ahead(world, hunt))]


def rows(world: World, hunt: Hunt) -> tuple[Row, ...]:
    """The pad, and under it a matching pad of shots. Where two pads would not fit, the shots are a menu."""
    ahead = {} if hunt.fate else _ahead(world, hunt)
    moves, layout = pad(world, ahead, _signs(world, hunt)), pad_layout(world)
    if 2 * len(layout) > _SCENE_ROWS:
        return (*moves, Menu("Shoot an arrow", _shots(ahead)))
    return (*moves, *(tuple(_shot_button(tunnel, ahead.get(tunnel)) for tunnel in row) for row in layout))


def _ahead(world: World, hunt: Hunt) -> dict[Direction, str]:
    exits, numbers = world.rooms[hunt.cave].exits, cavern_of(world).numbers
    return {tunnel: numbers[exits[tunnel]] for tunnel in in_order(exits)}


def _signs(world: World, hunt: Hunt) -> dict[Direction, str]:
    return {tunnel: f"{tunnel.label} → {number}" for tunnel, number in _ahead(world, hunt).items()}


def _note(hunt: Hunt, cave: int) -> str:
    if cave == hunt.came_from:
        return " (back)"
    if cave not in hunt.visited:
        return ""
    return " (visited, bats)" if cave in hunt.bats else " (visited)"


def _shots(ahead: Mapping[Direction, str]) -> tuple[Button, ...]:
    numbers = dict.fromkeys(ahead.values())
    return tuple(Button(f"Shoot cave {number}", Action("shoot", number), emoji=_BOW) for number in numbers)


def _shot_button(tunnel: Direction, number: str | None) -> Button:
    # By direction, since two tunnels may lead to one cave and no two buttons may share an action.
    action = Action("shoot", tunnel.value)
    if number is None:
        return Button("Shoot", action, enabled=False, emoji=_BOW)
    return Button(f"Shoot {number}", action, tone=Tone.BAD, emoji=_BOW)
