"""Builds the card of a game: its scene, what has just happened, and the buttons that go with it."""

from collections.abc import Sequence

from msgspec import Struct

from bot.engine import N_, About, Action, Aside, Badge, Button, Chart, Field, Row, Scene, Tone, _, ngettext, paged
from bot.engine.languages import Language
from bot.engine.screen import MAX_BUTTONS, MAX_OPTIONS, MAX_ROWS, Menu, button_rows, buttons_in
from bot.engine.styles import styled_pages
from bot.host.request import Request
from bot.host.screen import Delivery, Screen, SharedCard
from bot.host.session import GameSession, PendingTurn
from bot.storage.tables.saves import Status

PAGE_SIZE = 3000  # of a scene's text, which leaves space in an embed for what has just happened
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


class Outcome(Struct, frozen=True, kw_only=True):
    """Holds the result of a command in a game, which the next card shows along with the scene."""

    session: GameSession
    scene: Scene | None = None  # the session's, if it has been made already
    happened: Sequence[str] = ()
    notice: str = ""
    refused: bool = False  # nothing was done, and only the player should see why
    stops: bool = False  # the player must read this before the rest of their line is played
    page: int = 1  # of the scene's text
    rows: tuple[Row, ...] = ()  # controls to show in place of the scene's
    badges: tuple[Badge, ...] = ()
    fields: tuple[Field, ...] = ()  # such as a hint
    chart: Chart | None = None
    is_cheat: bool = False  # it shows secrets, so it goes in a private message of its own
    map_open: bool | None = None  # None unless the command opened or hid the map
    things_on: bool | None = None  # likewise
    is_whole_map: bool = False

    @classmethod
    def of(cls, turn: PendingTurn, notice: str = "") -> "Outcome":
        """Return the outcome of a turn that has been committed."""
        return cls(session=turn.session, scene=turn.scene, happened=turn.happened, badges=turn.badges, notice=notice)

    @classmethod
    def of_aside(cls, session: GameSession, aside: Aside) -> "Outcome":
        """Return the outcome of an action that cost no turn."""
        return cls(session=session, happened=aside.lines, rows=aside.rows, stops=aside.stops)


class ScenePage(Struct, frozen=True):
    """Holds one page of a scene's text."""

    scene: Scene
    text: str
    is_first: bool = True
    more: tuple[Button, ...] = ()  # the button for the next page, if there is one


async def look(request: Request, session: GameSession, notice: str = "") -> Outcome:
    """Return the outcome that shows a game as it stands, with what happened in its last turn."""
    return Outcome(session=session, happened=await session.recent(request.db), notice=notice)


def scene_page(outcome: Outcome, size: int | None = PAGE_SIZE) -> ScenePage:
    """Return the page of the scene that the outcome asks for. With no `size`, that is the whole text."""
    scene = outcome.scene or outcome.session.scene()
    pages = (styled_pages if scene.styled else paged)(scene.text, size) if size else [scene.text]
    if len(pages) == 1:
        return ScenePage(scene, pages[0])
    number = min(max(outcome.page, 1), len(pages))
    label = _("More ({page}/{pages})", page=number, pages=len(pages))
    more = Button(label, Action("page", str(number % len(pages) + 1)))
    return ScenePage(scene, pages[number - 1], number == 1, (more,))


def game_card(
    outcome: Outcome,
    page: ScenePage,
    *,
    footer: str,
    rows: Sequence[Row],
    fields: Sequence[Field] = (),
    ending_fields: Sequence[Field] = (),
    chart: Chart | None = None,
    delivery: Delivery = Delivery.REPLACE,
    public: bool = False,
    shared: SharedCard | None = None,
    language: Language | None = None,
) -> Screen:
    """Return the card for an outcome: the scene while the game goes on, and its result and figures once it is over.

    The caller's `rows` go under the scene's own, and its `fields` after the scene's. `ending_fields` follow the result.
    `chart` is a map that stays open, which gives way to one that the outcome has. The rest are as in `Screen`.
    """
    session, scene = outcome.session, page.scene
    if session.playing:
        own_fields, own_rows, tone = scene.fields, outcome.rows or scene.rows, scene.tone
    else:
        stats = session.game.stats(session.content, session.state)
        own_fields = (result_field(session), *ending_fields, *stats, *_debrief_fields(session))
        own_rows, tone = outcome.rows, ending_tone(session)
    return Screen(
        title=scene.title,
        notice=outcome.notice,
        happened=tuple(outcome.happened),
        text=page.text,
        styled=scene.styled,
        pictures=scene.pictures if page.is_first else (),
        fields=(*own_fields, *badge_fields(outcome.badges), *outcome.fields, *fields),
        footer=footer,
        tone=tone,
        rows=(*fitted_rows(own_rows, MAX_ROWS - len(rows)), *rows),
        turn_ref=session.turn_ref,
        literal=session.takes_raw_lines,
        chart=outcome.chart or chart,
        poster=outcome.is_cheat or outcome.is_whole_map,
        delivery=Delivery.PRIVATE if outcome.is_cheat else delivery,
        public=public and not outcome.refused,
        shared=shared,
        language=language,
    )


def fitted_rows(rows: Sequence[Row], most: int) -> Sequence[Row]:
    """Return a game's controls in at most so many rows. If they do not fit as they are, the last ones go into menus.

    Raise `ValueError` if there are too many even for that, since a control must never be left out unnoticed.
    """
    rows = [row for row in rows if not isinstance(row, Menu) or row.options]
    for kept in range(len(rows), -1, -1):
        rest = button_rows([it for it in buttons_in(rows[kept:]) if it.enabled], MAX_OPTIONS)
        fitted = [*rows[:kept], *(Menu(_("More…"), options) for options in rest)]
        if len(fitted) <= most and all(map(_fits, fitted)):
            return fitted
    raise ValueError(f"a card has room for {most} rows of a game's controls, each a menu of at most {MAX_OPTIONS}")


def _fits(row: Row) -> bool:
    return len(row.options) <= MAX_OPTIONS if isinstance(row, Menu) else len(row) <= MAX_BUTTONS


def tool_buttons(**offered: object) -> tuple[Button, ...]:
    """Return a button for each tool whose value is true, in the order given, as in `tool_buttons(log=True)`."""
    return tuple(Button(_(_LABELS[verb]), Action(verb)) for verb, wanted in offered.items() if wanted)


def back_button() -> Button:
    return Button(_("Back to the game"), Action("look"), tone=Tone.LEAD)


def start_action(about: About, map_name: str = "") -> Action:
    return Action("play.start", f"{about.name} {about.mode} {map_name}".strip())


def map_button(session: GameSession, is_open: bool = False) -> tuple[Button, ...]:
    offered = tool_buttons(map=session.game.has_map(session.content))
    return (Button(_("Hide map"), HIDE_MAP),) if offered and is_open else offered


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
    elif session.save.is_shared:  # which can still be rewound
        value = _("Quit: {cause}", cause=_("This game is over."))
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
