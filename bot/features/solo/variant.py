"""Describes an ordinary solo game, and what a daily game may do differently."""

from collections.abc import Awaitable, Callable

from bot.engine import Action, Button, Field, Row, Tone, _, isolated
from bot.features.leaderboard.endings import best_and_place
from bot.features.tools.call import ToolCall, Variant
from bot.features.tools.coaching import ask_to_give_up_rank
from bot.host import card
from bot.host.request import Request
from bot.host.screen import CONFIRMED, Delivery, Screen, menu_button
from bot.host.session import GameSession
from bot.storage.tables.saves import Status


class SoloVariant(Variant, frozen=True, kw_only=True):
    """Holds what differs between an ordinary solo game and a daily game."""

    ending_fields: Callable[[Request, GameSession], Awaitable[list[Field]]]
    # It is given the buttons for the map and for the log or the next page, to place among its own.
    ending_rows: Callable[[Request, GameSession, tuple[Button, ...]], Awaitable[tuple[Row, ...]]]
    share_screen: Callable[[Request, GameSession], Awaitable[Screen]]
    resume_notice: Callable[[Request, GameSession], str] = lambda request, session: ""
    can_be_public: bool = True
    confirms: tuple[str, ...] = ()  # the verbs of the buttons that ask before they play


def solo_footer(session: GameSession, heading: str = "") -> str:
    """Return a solo card's footer. Its heading is the game and the map, unless another is given."""
    save = session.save
    headings = [heading] if heading else [_(session.game.about.title), isolated(save.map_name)]
    parts = (
        session.name,
        *headings,
        _("turn {turn}", turn=save.turn),
        _("unranked") if save.aided and session.game.about.races else "",
    )
    return " · ".join(filter(None, parts))


async def _ask_before_first_hint(call: ToolCall, verb: str) -> Screen | None:
    """Ask before the Hint button costs a game its rank. Someone who types a command has meant it."""
    save, featured = call.session.save, call.request.settings.featured
    could_rank = save.map_guild_id is None or (featured is not None and featured.map_name == save.map_name)
    is_at_stake = call.session.playing and call.session.game.about.races and could_rank and not save.aided
    if verb != "hint" or not call.by_button or call.words == CONFIRMED or not is_at_stake:
        return None
    text = _("With a hint, this game is not ranked and earns no badges. Later hints in it will not ask.")
    return ask_to_give_up_rank(call, verb, text)


async def ending_rows(request: Request, session: GameSession, reading: tuple[Button, ...]) -> tuple[Row, ...]:
    """Return the buttons of an ordinary game's last card."""
    may_repeat = request.manages_maps or not session.game.has_one_attempt(session.content)
    onward = [Button(_("Play again"), Action("again"), tone=Tone.LEAD)] if may_repeat else []
    if mode := session.debrief.better_mode:
        onward.append(Button(_("Play a {mode} game", mode=_(mode)), Action("again", mode), tone=Tone.GOOD))
    was_quit = session.save.status is Status.QUIT
    onward += card.tool_buttons(
        resume=was_quit, undo=session.allows_undo and not was_quit, share=True, review=session.game.implements("review")
    )
    return tuple(onward), (*reading, menu_button())


async def _share_screen(request: Request, session: GameSession) -> Screen:
    play = Button(_("Play"), card.start_action(session.game.about, session.save.map_name), tone=Tone.GOOD)
    return Screen(
        title=_("{name} played {game}", name=request.caller.name, game=_(session.game.about.title)),
        fields=(card.result_field(session), *session.game.stats(session.content, session.state)),
        footer=solo_footer(session),
        tone=card.ending_tone(session),
        rows=((play,),),
        delivery=Delivery.PUBLIC,
        language=request.shared_language,
    )


ORDINARY = SoloVariant(
    footer=solo_footer,
    before_hint_or_cheat=_ask_before_first_hint,
    ending_fields=best_and_place,
    ending_rows=ending_rows,
    share_screen=_share_screen,
)
