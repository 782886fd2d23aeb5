"""Builds a room's scene: its text, its figures and its controls."""

from msgspec.structs import replace

from bot.engine import (
    MAX_BUTTONS,
    Field,
    Picture,
    Row,
    Scene,
    Tone,
    _,
    button_rows,
    isolated,
    meter,
    pgettext,
    sentences,
)
from bot.engine.i18n import labelled, with_commas
from bot.games.mechanics.hazards import warnings_field
from bot.games.mechanics.oil import FULL_LAMP
from bot.games.mechanics.walking import exits_field, pad
from bot.games.quest.definition import Illustration, Kind, Verb
from bot.games.quest.play import controls
from bot.games.quest.play.view import View
from bot.games.quest.texts import amount_of, with_styles

_BUTTON_ROWS = 3
_MAX_PICTURES = 3


def scene(view: View, name: str) -> Scene:
    warnings = view.warnings
    fields = (exits_field(view.exits), *figures(view), *_contents(view), *warnings_field(warnings), *_prompts(view))
    tone = Tone.BAD if view.foe else Tone.WARY if warnings or not view.lit else Tone.PLAIN
    title = view.world.rooms[view.state.room].name
    with view.quest.in_its_language():
        text, images = with_styles(view.quest, _text(view), {**view.counts, "name": name}), view.quest.images
    wanted = _illustrations(view)
    pictures = tuple(
        Picture(images[it.file].extension, images[it.file].data, it.alt) for it in wanted if it.file in images
    )
    if missing := [it.alt for it in wanted if it.file not in images]:
        fields += (Field(_("Picture"), "\n".join(missing), wide=True),)
    rows, styled = _rows(view), view.quest.styles
    return Scene(title=title, text=text, fields=fields, rows=rows, tone=tone, styled=styled, pictures=pictures)


def figures(view: View) -> list[Field]:
    """Return the fields for health, oil, score and counters, as far as this quest uses them."""
    quest, state = view.quest, view.state
    shown = (
        (quest.has_fights, meter(_("HP"), state.hp, quest.hp)),
        (view.has_lamp, meter(_("Oil"), state.oil, FULL_LAMP)),
        (quest.has_score, Field(_("Score"), str(state.score))),
    )
    counters = [Field(it.name, amount_of(it, view.counts[key])) for key, it in quest.counters.items() if it.name]
    return [field for wanted, field in shown if wanted] + counters


def _illustrations(view: View) -> list[Illustration]:
    """Return the pictures to show. One of the thing that the last turn was about replaces those of the room."""
    asked = view.riddle.picture if view.riddle else None
    if view.state.shown:
        wanted = [view.quest.things[view.state.shown].picture, asked]
    else:
        others = (thing.picture for thing in view.present if thing.kind in (Kind.CHARACTER, Kind.MONSTER))
        wanted = [asked, view.place.picture, *others]
    return list(dict.fromkeys(filter(None, wanted)))[:_MAX_PICTURES] if view.lit else []


def _text(view: View) -> str:
    paragraphs = view.paragraphs
    if not view.lit:
        remedy = _("Your lamp needs oil.") if view.has_lamp else _("You need a lamp.")
        paragraphs = [sentences(_("It is pitch dark. You can feel your way, but see nothing."), remedy)]
    paragraphs += [view.foe.text] if view.foe else []
    if view.state.wounds:  # it was all read before the first blow
        paragraphs = []
    paragraphs += [view.riddle.question] if view.riddle else []
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph)


def _contents(view: View) -> list[Field]:
    fields = []
    if view.foe:
        left = view.foe.hp - view.state.wounds
        health = _("{foe}, {hp} HP", foe=view.foe.name, hp=left)
        fields.append(Field(_("Monster"), health, level=left, gauge=view.foe.hp))
    wares = {effect.subject: effect for effect in view.nearby_effects.values() if effect.verb is Verb.TAKE}
    things = (thing for thing in view.present if thing.kind is not Kind.MONSTER)
    if names := [controls.priced(view, thing.name, wares.get(thing.id)) for thing in things]:
        fields.append(Field(_("Here"), with_commas(map(isolated, names)), wide=True))
    return fields


def _prompts(view: View) -> list[Field]:
    fields = []
    for effect in view.open_effects(Verb.ANSWER).values():
        choices = view.choices(effect.subject)
        mark = "#" if any(choice[0].isdecimal() for choice in choices) else ""
        lines = [labelled(f"{mark}{at}", choice) for at, choice in enumerate(choices, 1)]
        fields.append(
            Field(pgettext("field", "Answer"), "\n".join(lines) or _("Press Answer, or type: answer WORDS"), wide=True)
        )
        if left := view.tries_left(effect.subject):
            fields.append(Field(_("Tries left"), str(left)))
    topics = (controls.priced(view, effect.target, effect) for effect in view.open_effects(Verb.SAY).values())
    # While a riddle is open, a bare number answers it.
    if said := [labelled(_("say {words}", words=at) if fields else str(at), it) for at, it in enumerate(topics, 1)]:
        fields.append(Field(_("Say"), "\n".join(said), wide=True))
    if unaffordable := [
        controls.priced(view, effect.target, effect) for effect in view.unaffordable(Verb.SAY).values()
    ]:
        fields.append(Field(_("Cannot afford"), "\n".join(unaffordable), wide=True))
    return fields


def _rows(view: View) -> tuple[Row, ...]:
    """Return the scene's controls.

    A locked exit's button stays enabled, since pressing it tells what the lock needs.
    """
    walking = pad(view.world, () if view.state.wounds else view.exits)
    attack = [replace(controls.ATTACK, enabled=view.foe is not None)] if view.quest.has_fights else []
    answer = replace(controls.ANSWER, enabled=view.riddle is not None and not view.riddle.choices)
    tools = (controls.INVENTORY, controls.TYPE, *attack, *([answer] if view.quest.has_typed_riddles else []))
    inventory = controls.INVENTORY.translated()
    tools = tools[1:] if view.world.toml else tools  # a sheet has nothing to carry
    rows = [*walking, tuple(tool.translated() for tool in tools)]
    with view.quest.in_its_language():
        actions = controls.menu_actions(view)
    choices = button_rows(controls.choice_buttons(view))
    if len(choices) + len(rows) > _BUTTON_ROWS:
        buttons = [button for row in rows for button in row]
        if len(buttons) > _BUTTON_ROWS * MAX_BUTTONS:  # twelve directions and four tools are one too many
            buttons.remove(inventory)
            actions.append(inventory)
        rows = list(button_rows(buttons))
    if len(choices) + len(rows) <= _BUTTON_ROWS:  # otherwise the menu has them
        rows, actions = [*choices, *rows], [it for it in actions if it.action.verb != "answer"]
    return (*rows, controls.menu(actions, controls.MORE, placeholder=_("Do something…")))
