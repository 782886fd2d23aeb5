"""The card of a game: its scene, what just happened, and the buttons of the host's tools."""

from collections.abc import Sequence

from bot.engine import N_, About, Action, Badge, Button, Field, Row, Tone, _, ngettext, paged
from bot.engine.languages import cache_per_language
from bot.engine.styles import styled_pages
from bot.host.screen import Screen, menu_button
from bot.host.session import GameSession
from bot.storage.tables.saves import Status

PAGE_SIZE = 3000  # of a scene's text, which leaves space in an embed for what just happened
UNPAGED = -1  # in place of a page's number
HIDE_MAP = Action("hide", "map")

_LABELS = {
    "map": N_("Map"),
    "hint": N_("Hint"),
    "undo": N_("Undo"),
    "rules": N_("Rules"),
    "log": N_("Log"),
    "rename": N_("Rename"),
    "stats": N_("Stats"),
    "quit": N_("Quit"),
    "review": N_("Review"),
    "resume": N_("Resume"),
    "share": N_("Share"),
}


def tool_buttons(**offered: object) -> tuple[Button, ...]:
    """A button for each tool whose value is true, in the order given."""
    return tuple(_tool_button(verb) for verb, wanted in offered.items() if wanted)


@cache_per_language(maxsize=512)
def _tool_button(verb: str) -> Button:
    return Button(_(_LABELS[verb]), Action(verb))


def back_button() -> Button:
    return Button(_("Back to the game"), Action("look"), tone=Tone.LEAD)


def start_action(about: About, map_name: str = "") -> Action:
    return Action("play.start", f"{about.name} {about.mode} {map_name}".strip())


def scene_screen(
    session: GameSession, happened: Sequence[str], page: int, rows: tuple[Row, ...] = (), page_size: int = PAGE_SIZE
) -> tuple[Screen, tuple[Button, ...]]:
    """The card without its tools, and the button for the next page if there is one. `rows` replace the scene's."""
    game, content = session.game, session.content
    scene = game.scene(content, session.state, session.name)
    pages = [scene.text] if page == UNPAGED else (styled_pages if scene.styled else paged)(scene.text, page_size)
    page = min(max(page, 1), len(pages))
    more: tuple[Button, ...] = ()
    if len(pages) > 1:
        label = _("More ({page}/{pages})", page=page, pages=len(pages))
        more = (Button(label, Action("page", str(page % len(pages) + 1))),)
    if session.playing:
        fields, tone, rows = scene.fields, scene.tone, rows or scene.rows
    else:
        fields = (result_field(session), *game.stats(content, session.state), *_debrief_fields(session))
        tone = ending_tone(session)
    screen = Screen(
        title=scene.title,
        happened=tuple(happened),
        text=pages[page - 1],
        styled=scene.styled,
        pictures=scene.pictures if page == 1 else (),
        fields=fields,
        tone=tone,
        rows=rows,
        ticket=session.ticket,
        literal=game.about.literal and session.playing,
    )
    return screen, more


def map_button(session: GameSession, is_open: bool = False) -> tuple[Button, ...]:
    offered = tool_buttons(map=session.game.has_map(session.content))
    return (Button(_("Hide map"), HIDE_MAP),) if offered and is_open else offered


def tool_rows(session: GameSession, more: tuple[Button, ...], map_open: bool) -> tuple[Row, ...]:
    """The tools of one player's own game: only those that the game has."""
    save, game, undo = session.save, session.game, session.allows_undo
    the_map = map_button(session, map_open)
    reading = more or tool_buttons(log=save.turn, rename=not save.turn)
    if session.playing:
        aids = tool_buttons(hint=game.gives_hints(session.content), undo=undo and save.turn, rules=not save.turn)
        return ((*the_map, *aids, *reading, *tool_buttons(stats=len(aids) < 2, quit=True)),)
    onward = [Button(_("Play again"), Action("again"), tone=Tone.LEAD)]
    if mode := session.debrief.better_mode:
        onward.append(Button(_("Play a {mode} game", mode=_(mode)), Action("again", mode), tone=Tone.GOOD))
    quit = save.status is Status.QUIT
    onward += tool_buttons(resume=quit, undo=undo and not quit, share=True, review=game.about.reviewed)
    return tuple(onward), (*the_map, *reading, menu_button())


def rules_field(session: GameSession) -> Field:
    return Field(_("How to play"), _(session.game.about.how_to_play), wide=True)


def badge_fields(badges: Sequence[Badge]) -> tuple[Field, ...]:
    lines = [_("{badge}: {description}", badge=_(it.title), description=_(it.description)) for it in badges]
    return (Field(ngettext("New badge", "New badges", len(lines)), "\n".join(lines), wide=True),) if lines else ()


def result_field(session: GameSession) -> Field:
    if ending := session.game.ending(session.content, session.state):
        cause = ending.cause[:1].upper() + ending.cause[1:]
        cause = _("{sentence}.", sentence=cause) if cause[-1:].isalnum() else cause
        outcome = N_("Won: {cause}") if ending.won else N_("Quit: {cause}") if ending.quit else N_("Lost: {cause}")
        value = _(outcome if ending.judged else N_("Ended: {cause}"), cause=cause)
    elif session.save.status is Status.QUIT:
        value = _("Quit: You can resume it from /saves.")
    else:
        value = _("Quit: Ended for good.")
    return Field(_("Result"), value, wide=True)


def ending_tone(session: GameSession) -> Tone:
    return {Status.WON: Tone.GOOD, Status.LOST: Tone.BAD}.get(session.save.status, Tone.PLAIN)


def _debrief_fields(session: GameSession) -> list[Field]:
    debrief, fields = session.debrief, []
    if debrief.par is not None:
        fields.append(Field(_("Par"), str(debrief.par)))
    if remark := session.game.remark(debrief):
        fields.append(Field(_("Coach"), remark, wide=True))
    return fields
