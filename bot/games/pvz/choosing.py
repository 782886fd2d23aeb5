"""Lets a player choose from a short list: a class, when the game was started without one, or a perk."""

from collections.abc import Iterable, Mapping

from bot.engine import Action, Button, Field, Refused, Scene, Tone, _, listed, sentences
from bot.engine.typed import loose
from bot.games.mechanics.combat import Entity
from bot.games.pvz.kinds import PLANTS, attack_name

_CHOOSING = ("pick", "choose", "class", "perk", "move")  # a bare number is parsed as a move


def read_choice(action: Action, names: Iterable[str]) -> str | None:
    """Return the name that is meant by `pick chomper`, by a bare `chomper`, or by its number in the list."""
    meant = _squashed(action.words if action.verb in _CHOOSING else str(action))
    return next(
        (name for number, name in enumerate(names, 1) if meant in (_squashed(name), _squashed(_(name)), str(number))),
        None,
    )


def read_pick(action: Action) -> str:
    kind = read_choice(action, PLANTS) or ("No Class" if read_choice(action, ["none"]) else None)
    if kind is None:
        raise Refused(_("Pick a class first: {classes}.", classes=listed(map(_, PLANTS), "or")))
    return kind


def picking_scene(plants: Mapping[str, Entity], name: str) -> Scene:
    buttons = (
        Button(_(key), Action("pick", key.casefold()), tone=Tone.LEAD, emoji=kind.emoji) for key, kind in PLANTS.items()
    )
    return Scene(
        title=_("Pick a class"),
        text=_("The zombies are over the fence, and {name} is still a seed. What will it grow into?", name=name),
        fields=tuple(Field(_(kind), _describe(entity), wide=True) for kind, entity in plants.items()),
        rows=(tuple(buttons),),
        tone=Tone.LEAD,
    )


def _describe(plant: Entity) -> str:
    special = _("No special.")
    if plant.special:
        special = _("Special: {attack}, {damage}.", attack=attack_name(plant.special.name), damage=plant.special.spread)
    figures = _("{hp} HP. Attack {damage}.", hp=plant.hp, damage=plant.normal.spread)
    return sentences(_(PLANTS[plant.name].blurb), figures, special)


def _squashed(words: str) -> str:
    return loose(words).replace(" ", "").replace("-", "")
