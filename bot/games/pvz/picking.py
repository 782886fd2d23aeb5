"""Choosing a class, when a game was started without one."""

from collections.abc import Mapping

from bot.engine.action import Action, Refused
from bot.engine.game import Scene
from bot.engine.screen import Button, Field, Tone
from bot.engine.text import listed
from bot.games.mechanics.combat import Entity
from bot.games.pvz.kinds import PLANTS

PICK_BUTTONS = tuple(
    Button(name, Action("pick", name.casefold()), tone=Tone.LEAD, emoji=kind.emoji) for name, kind in PLANTS.items()
)

_SPELLINGS = (
    {name.casefold().replace(" ", ""): name for name in PLANTS}
    | {str(number): name for number, name in enumerate(PLANTS, 1)}
    | {"none": "No Class"}
)


def read_pick(action: Action) -> str:
    """The class named by `pick chomper`, a bare `chomper`, or its number, which is parsed as a move."""
    words = action.words if action.verb in ("pick", "class", "move") else str(action)
    kind = _SPELLINGS.get(words.casefold().replace(" ", "").replace("-", ""))
    if kind is None:
        raise Refused(f"Pick a class first: {listed(PLANTS, 'or')}.")
    return kind


def picking_scene(plants: Mapping[str, Entity], name: str) -> Scene:
    return Scene(
        title="Pick a class",
        text=f"The zombies are over the fence, and {name} is still a seed. What will it grow into?",
        fields=tuple(Field(kind, _describe(entity), wide=True) for kind, entity in plants.items()),
        rows=(PICK_BUTTONS,),
        tone=Tone.LEAD,
    )


def _describe(plant: Entity) -> str:
    special = f"Special: {plant.special.name}, {plant.special.spread}" if plant.special else "No special"
    return f"{PLANTS[plant.name].blurb} {plant.hp} HP. Attack {plant.normal.spread}. {special}."
