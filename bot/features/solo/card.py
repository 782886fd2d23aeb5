"""Builds the card of a solo game."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine import MAX_ROWS, Button, Field, Row
from bot.features.solo import versions
from bot.features.solo.variant import SoloVariant, ending_rows
from bot.features.solo.visibility import is_public
from bot.features.tools.charts import is_map_open, open_map
from bot.features.tools.things import with_things
from bot.host import card
from bot.host.card import Outcome
from bot.host.request import Request
from bot.host.screen import Screen
from bot.host.session import GameSession
from bot.storage.tables import results


async def solo_card(request: Request, outcome: Outcome, variant: SoloVariant) -> Screen:
    """Return the card that shows a command's outcome. It commits nothing, and goes without what it cannot read."""
    outcome = await with_things(request, outcome)
    session = outcome.session
    is_unpaged = request.caller.in_terminal and session.game.about.literal
    page = card.scene_page(outcome, None if is_unpaged else card.PAGE_SIZE)
    map_button = card.map_button(session, is_map_open(request, outcome))
    reading = page.more or card.tool_buttons(log=session.save.turn, rename=not session.save.turn)
    fields: list[Field] = []
    ending_fields: list[Field] = []
    rows: Sequence[Row]
    if session.playing:
        rows = [_tools(session, map_button, reading)]
        if map_button and is_map_open(request, outcome) and session.game.implements("marked") and not outcome.rows:
            outcome = replace(outcome, rows=(*page.scene.rows, session.game.mark_menu(session.content, session.state)))
        async with request.best_effort():
            if await versions.should_offer(request, session):
                fields.append(versions.offer_field())
                rows = _with_button(rows[0], versions.offer_button(), len(outcome.rows or page.scene.rows))
            fields += await rules_for_newcomer(request, session)
    else:
        rows = await ending_rows(request, session, (*map_button, *reading))
        async with request.best_effort():
            ending_fields = await variant.ending_fields(request, session)
            rows = await variant.ending_rows(request, session, (*map_button, *reading))
    return card.game_card(
        outcome,
        page,
        footer=variant.footer(session),
        rows=rows,
        fields=fields,
        ending_fields=ending_fields,
        chart=await open_map(request, outcome, variant),
        public=variant.can_be_public and is_public(request, session.save.public_in),
    )


async def rules_for_newcomer(request: Request, session: GameSession) -> list[Field]:
    """Return the rules as a field, on the first card of a game that the player has never finished before."""
    if session.save.turn or (session.content and session.content.is_for_one_game):  # a quiz explains itself
        return []
    about, can_end = session.game.about, session.game.implements("ending")
    has_played = await results.has_any(request.db, request.caller.id, about.name, about.mode, finished=can_end)
    return [] if has_played else [card.rules_field(session)]


def _tools(session: GameSession, map_button: tuple[Button, ...], reading: tuple[Button, ...]) -> tuple[Button, ...]:
    """Return the row of tools for a game under way, with only those that the game has."""
    turn = session.save.turn
    help_buttons = card.tool_buttons(
        hint=session.game.gives_hints(session.content), undo=session.allows_undo and turn, rules=not turn
    )
    return (*map_button, *help_buttons, *reading, *card.tool_buttons(stats=len(help_buttons) < 2, quit=True))


def _with_button(tools: Row, button: Button, scene_rows: int) -> list[Row]:
    """Return the row of tools and one more button: in a row of its own if there is room, or else in place of Quit."""
    assert isinstance(tools, tuple)
    return [tools, (button,)] if scene_rows + 1 < MAX_ROWS else [(*tools[:-1], button)]
