"""The card of a game: its scene, what just happened, and the host's own row of tools."""

from collections.abc import Sequence
from functools import cache

from bot.engine.action import Action
from bot.engine.screen import Button, Field, Row, Screen, Tone
from bot.engine.text import paged
from bot.host.notices import TO_MENU
from bot.host.sitting import Sitting
from bot.storage.tables.saves import Status

PAGE_SIZE = 3000  # of a room's text, which leaves space in an embed for what just happened

MAP = Button("Map", Action("map"))
HINT = Button("Hint", Action("hint"))
UNDO = Button("Undo", Action("undo"))
LOG = Button("Log", Action("log"))
RENAME = Button("Rename", Action("rename"))
STATS = Button("Stats", Action("stats"))
QUIT = Button("Quit", Action("quit"))
BACK = Button("Back to the game", Action("look"), tone=Tone.LEAD)


def card(sitting: Sitting, happened: Sequence[str] = (), *, notice: str = "", page: int = 1) -> Screen:
    save, game, world = sitting.save, sitting.game, sitting.world
    scene = game.scene(world, sitting.state, save.name)
    pages = paged(scene.text, PAGE_SIZE)
    page = min(max(page, 1), len(pages))
    reading = LOG if save.turn else RENAME
    if len(pages) > 1:
        reading = Button(f"More ({page}/{len(pages)})", Action("page", str(page % len(pages) + 1)))

    if sitting.playing:
        fields, tone = scene.fields, scene.tone
        if not save.turn:
            fields = (*fields, Field("How to play", game.about.how_to_play, wide=True))
        rows = (*scene.rows, _tools(game.gives_hints(world), game.allows_undo(world), reading))
    else:
        fields = (result(sitting), *game.stats(world, sitting.state), *_coach_fields(sitting))
        tone = {Status.WON: Tone.GOOD, Status.LOST: Tone.BAD}.get(save.status, Tone.PLAIN)
        rows = _ending_rows(sitting, reading)
    return Screen(
        title=scene.title,
        notice=notice,
        happened=tuple(happened),
        text=pages[page - 1],
        fields=fields,
        footer=footer(sitting),
        tone=tone,
        rows=rows,
        ticket=sitting.ticket,
    )


def footer(sitting: Sitting) -> str:
    save = sitting.save
    where = f"Daily hunt, {save.daily}" if save.daily else f"{sitting.game.about.title} · {save.map_name}"
    return f"{save.name} · {where} · turn {save.turn}{' · unranked' if save.aided else ''}"


def result(sitting: Sitting) -> Field:
    ending = sitting.game.ending(sitting.world, sitting.state)
    if ending:
        outcome, cause = "Won" if ending.won else "Lost", ending.cause
    else:
        resumable = sitting.save.status is Status.QUIT
        outcome, cause = "Quit", "you can resume it from /saves" if resumable else "ended for good"
    return Field("Result", f"{outcome}: {cause[:1].upper()}{cause[1:]}{'.' * cause[-1:].isalnum()}", wide=True)


@cache
def _tools(hints: bool, undo: bool, reading: Button) -> tuple[Button, ...]:
    extras = (HINT,) * hints + (UNDO,) * undo
    return (MAP, *extras, reading, *(STATS,) * (len(extras) < 2), QUIT)


def _coach_fields(sitting: Sitting) -> list[Field]:
    debrief, fields = sitting.debrief, []
    if debrief.par is not None:
        fields.append(Field("Par", str(debrief.par)))
    if debrief.remark:
        fields.append(Field("Coach", debrief.remark, wide=True))
    return fields


def _ending_rows(sitting: Sitting, reading: Button) -> tuple[Row, ...]:
    save, game, better = sitting.save, sitting.game, sitting.debrief.better_mode
    onward = [Button("Play again", Action("again"), tone=Tone.LEAD)]
    if better:
        onward.append(Button(f"Play a {better} game", Action("again", better), tone=Tone.GOOD))
    if save.status is Status.QUIT:
        onward.append(Button("Resume", Action("resume")))
    elif game.allows_undo(sitting.world):
        onward.append(UNDO)
    onward.append(Button("Share", Action("share")))
    if game.about.reviewed:
        onward.append(Button("Review", Action("review")))
    return tuple(onward), (MAP, reading, TO_MENU)
