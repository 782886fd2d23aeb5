"""Enters a player in a day's hunt or siege: today's for a rank, or a past day's without one."""

from contextlib import suppress
from datetime import date
from functools import partial

from bot.engine import MAX_OPTIONS, Refused, _, sentences
from bot.engine.typed import tidy
from bot.features.daily import days, reminders
from bot.features.daily.days import DAILIES, Daily
from bot.features.daily.tables import attempts, daily_posts
from bot.features.daily.variant import variant_of
from bot.features.leaderboard.boards import leaderboard_button
from bot.features.solo.card import solo_card
from bot.features.solo.commands import resume_game
from bot.features.solo.visibility import alias_for
from bot.host.card import Outcome
from bot.host.request import Request, Route
from bot.host.screen import Screen, menu_button
from bot.host.session import PendingTurn
from bot.host.suggestions import Suggestion, among
from bot.host.turn import start_game
from bot.storage.database import Write
from bot.storage.tables import players, saves
from bot.storage.tables.results import HUNT, SIEGE
from bot.storage.tables.saves import Save, Status
from bot.storage.tables.streaks import DAY

FIRST_DAY = date(2020, 1, 1)


async def play(request: Request, words: str = "", game: str = HUNT) -> Screen:
    """Start or resume a day's hunt or siege, by default today's."""
    request.require_play_channel()
    day, daily = _day(request, words), DAILIES[game]
    save = await saves.daily(request.db, request.caller.id, day.isoformat(), game)
    if not save and (day < request.today or not await has_entered(request, day, game)):
        return await _enter(request, daily, day)
    if enrolment := _enrolment(request):
        await request.services.commit(*enrolment)
    if save:
        return await resume_game(request, save, variant_of(save))
    board = [leaderboard_button(daily.board)] if request.caller.guild else []
    return Screen(title=_(daily.title), text=_(daily.used_up), rows=((*board, menu_button()),))


async def play_again(request: Request, words: str, game: str = HUNT) -> Screen:
    """Replace a past day's finished game with a new one. Its result stays."""
    day = _day(request, words)
    save = await saves.daily(request.db, request.caller.id, day.isoformat(), game)
    if save and _is_over(save) and day < request.today:
        async with request.db.transaction() as tx:
            await saves.delete(tx, save.id, request.caller.id)
    return await play(request, words, game)


async def has_entered(request: Request, day: date, game: str) -> bool:
    """Return whether the caller has used their attempt at a day's game, even if they have deleted it since."""
    mark = await days.attempt_mark(request.services, day, request.caller.id, game)
    return await attempts.taken(request.db, day.isoformat(), mark)


async def suggest_days(request: Request, typed: str) -> list[Suggestion]:
    return among((str(request.today - back * DAY) for back in range(1, 8 * MAX_OPTIONS)), typed)


def _day(request: Request, words: str) -> date:
    today = request.today
    with suppress(ValueError):
        if FIRST_DAY <= (day := date.fromisoformat(tidy(words)) if words.strip() else today) <= today:
            return day
    wrong = _("Give a past day as year, month and day, as in {example}. Leave it out for today.", example=today - DAY)
    raise Refused(wrong)


def _is_over(save: Save) -> bool:
    return save.status not in (Status.PLAYING, Status.QUIT)


def _enrolment(request: Request) -> list[Write]:
    caller = request.caller
    if caller.guild is None:
        return []
    zone = players.put(caller.id, "time_zone", request.zone_name)
    return [attempts.enrol(caller.guild, caller.id, caller.name), zone, daily_posts.stale_in(caller.guild)]


async def _enter(request: Request, daily: Daily, day: date) -> Screen:
    """Start a day's game. A past day uses up that date's attempt too, since it may still be today in another server."""
    request.require_on("daily")
    caller, past = request.caller, day < request.today
    where, setup = await days.game_of(request.services, daily.game, day)
    game = request.catalog.find(daily.game, daily.mode)
    request.require_on(daily.game)
    columns = {"name": caller.name, "daily": day.isoformat(), "seeded": int(past)}
    turn = await start_game(request, game, where, setup, alias_for(request, None), **columns)
    notice = sentences(_(daily.past if past else daily.rule), days.twist_in_words(day) if daily.game == SIEGE else "")
    yesterday = None if past else await saves.daily(request.db, caller.id, (day - DAY).isoformat(), daily.game)
    if yesterday and yesterday.status is Status.PLAYING:
        notice = sentences(notice, _("You can still finish yesterday’s game, from /saves."))
    mark = await days.attempt_mark(request.services, day, caller.id, daily.game)
    make_current = players.make_current(caller.id, turn.session.save.id)
    await request.services.commit(
        *turn.writes, attempts.claim(day.isoformat(), mark), make_current, *_enrolment(request)
    )
    return await solo_card(request, Outcome.of(turn, notice), variant_of(turn.session.save))


async def refresh_posts(request: Request, turn: PendingTurn) -> PendingTurn:
    """Have the daily posts of a player's servers drawn again when their daily game begins or ends."""
    save = turn.session.save
    if save.daily and (save.revision == 0 or not turn.session.playing):
        return turn.with_writes(daily_posts.stale_for_hunter(request.caller.id))
    return turn


ROUTES: dict[str, Route] = {
    "daily.play": play,
    "daily.again": play_again,
    "daily.siege": partial(play, game=SIEGE),
    "daily.siege-again": partial(play_again, game=SIEGE),
    "daily.remind": reminders.choose,
}
