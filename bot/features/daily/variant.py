"""Describes how a daily hunt or siege differs from an ordinary solo game."""

from datetime import date, datetime, time

from msgspec.structs import replace

from bot.engine import Action, Button, Field, Row, Tone, _, number
from bot.features.daily import reminders, share, siege_share
from bot.features.daily.boards import TODAY, TODAYS_SIEGE, days_in_words
from bot.features.daily.days import DAILIES
from bot.features.leaderboard.boards import leaderboard_button
from bot.features.leaderboard.endings import best_and_place
from bot.features.leaderboard.rankings import Scope, place_of
from bot.features.solo.variant import ORDINARY, SoloVariant, solo_footer
from bot.features.tools.call import ToolCall
from bot.features.tools.coaching import ask_to_give_up_rank
from bot.host import card
from bot.host.request import Request
from bot.host.screen import CONFIRMED, Screen, menu_button
from bot.host.session import GameSession
from bot.storage.tables import results, streaks
from bot.storage.tables.results import HUNT
from bot.storage.tables.saves import Save, Status
from bot.storage.tables.streaks import DAY


def variant_of(save: Save) -> SoloVariant:
    """Return the kind of solo game that a save is."""
    return ORDINARY if not save.daily else _HUNT if save.game == HUNT else _SIEGE


def _footer(session: GameSession) -> str:
    return solo_footer(session, _(DAILIES[session.save.game].dated, date=session.save.daily))


async def _ask_before_hint_or_cheat(call: ToolCall, verb: str) -> Screen | None:
    """Ask first, even for a typed command. There is no second attempt, so nobody should lose their rank by accident."""
    save = call.session.save
    is_at_stake = call.session.playing or (verb == "cheat" and save.status is Status.QUIT)
    if not is_at_stake or save.aided or call.words == CONFIRMED:
        return None
    if save.game != HUNT:
        text = _("A cheat keeps this siege off the leaderboard, and there is no second attempt.")
    elif verb == "hint":
        text = _("A hint keeps this hunt off the leaderboard and out of your streak, and there is no second attempt.")
    else:
        text = _("A cheat keeps this hunt off the leaderboard and out of your streak, and there is no second attempt.")
    return ask_to_give_up_rank(call, verb, text)


def _resume_notice(request: Request, session: GameSession) -> str:
    if session.save.seeded or not session.save.is_overdue(request.today):
        return ""
    return _("This game is from before yesterday. You can finish it, but it no longer ranks.")


async def _ending_fields(request: Request, session: GameSession) -> list[Field]:
    today = request.today
    midnight = datetime.combine(today + DAY, time(), request.services.zone_called(request.zone_name))
    streak = await streaks.find(request.db, request.caller.id)
    return [
        Field(_("Place"), await _place(request, session.save)),
        *([Field(_("Streak"), days_in_words(streak.on(today)))] if session.save.game == HUNT else []),
        Field(_(DAILIES[session.save.game].next_one), "", moment=int(midnight.timestamp())),
        *await best_and_place(request, session),
    ]


async def _ending_rows(request: Request, session: GameSession, reading: tuple[Button, ...]) -> tuple[Row, ...]:
    day, was_quit, is_hunt = session.save.daily or "", session.save.status is Status.QUIT, session.save.game == HUNT
    first = [*card.tool_buttons(resume=was_quit, share=True)]
    if request.caller.guild:
        first.append(leaderboard_button(DAILIES[session.save.game].board))
    if is_hunt:
        first += (*card.tool_buttons(review=True), await reminders.button(request))
    second = [Button(_("Play again"), Action("again"), tone=Tone.LEAD)]
    if day < request.today.isoformat() and not was_quit:
        label, verb = (_("Hunt it again"), "daily.again") if is_hunt else (_("Fight it again"), "daily.siege-again")
        second.append(Button(label, Action(verb, day)))
    second += (button for button in reading if button.action.verb in ("map", card.HIDE_MAP.verb))
    return tuple(first), (*second, *card.tool_buttons(log=True), menu_button())


async def _place(request: Request, save: Save) -> str:
    """Return a daily game's place in this server. Outside one, a hunt has its place among all the bot's hunters."""
    result, place, total = await results.find(request.db, save.id), None, 0
    if result and result.daily and request.caller.guild:
        board = TODAY if save.game == HUNT else TODAYS_SIEGE
        entries = await board.entries(replace(Scope.of(request), today=date.fromisoformat(result.daily)))
        place, total = place_of(entries, request.caller.id), len(entries)
    elif result and result.is_daily_win:
        place, total = await results.daily_place(request.db.long_reads, result)
    return _("{place} of {total}", place=number(place), total=number(total)) if place else _("Unranked")


_HUNT = SoloVariant(
    footer=_footer,
    before_hint_or_cheat=_ask_before_hint_or_cheat,
    ending_fields=_ending_fields,
    ending_rows=_ending_rows,
    share_screen=share.screen,
    resume_notice=_resume_notice,
    can_be_public=False,  # everyone has the same cave
    confirms=("shoot",),  # it lies under Move
)
_SIEGE = replace(_HUNT, share_screen=siege_share.screen)
