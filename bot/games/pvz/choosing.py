"""Choosing from a short list: a class, when a game was started without one, or a perk."""

from collections.abc import Iterable, Mapping

from bot.engine.action import Action, Refused
from bot.engine.game import Scene
from bot.engine.screen import Button, Field, Tone
from bot.engine.text import listed
from bot.games.mechanics.combat import Entity
from bot.games.pvz.kinds import PLANTS

PICK_BUTTONS = tuple(
    Button(name, Action("pick", name.casefold()), tone=Tone.LEAD, emoji=kind.emoji) for name, kind in PLANTS.items()
)

_CHOOSING = ("pick", "choose", "class", "perk", "move")  # a bare number is parsed as a move


def read_choice(action: Action, names: Iterable[str]) -> str | None:
    """The name meant by `pick chomper`, a bare `chomper`, or its number in the list."""
    meant = _squashed(action.words if action.verb in _CHOOSING else str(action))
    return next((name for number, name in enumerate(names, 1) if meant in (_squashed(name), str(number))), None)


def read_pick(action: Action) -> str:
    kind = read_choice(action, PLANTS) or ("No Class" if read_choice(action, ["none"]) else None)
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


def _squashed(words: str) -> str:
    return words.casefold().replace(" ", "").replace("-", "")
