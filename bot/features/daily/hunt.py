"""Enters a player in a day's hunt: today's for a rank, or a past day's without one."""

from contextlib import suppress
from datetime import date

from bot.engine import MAX_OPTIONS, Refused, _, sentences
from bot.engine.typed import tidy
from bot.features.daily import caves, reminders
from bot.features.daily.tables import attempts, daily_posts
from bot.features.daily.variant import DAILY
from bot.features.leaderboard.boards import leaderboard_button
from bot.features.solo.card import solo_card
from bot.features.solo.commands import resume_game
from bot.features.solo.visibility import alias_for
from bot.host.card import Outcome
from bot.host.request import Request
from bot.host.screen import Screen, menu_button
from bot.host.session import PendingTurn
from bot.host.suggestions import Suggestion, among
from bot.host.turn import start_game
from bot.storage.database import Write
from bot.storage.tables import players, saves
from bot.storage.tables.saves import Save, Status
from bot.storage.tables.streaks import DAY

FIRST_DAY = date(2020, 1, 1)


async def play(request: Request, words: str = "") -> Screen:
    """Start or resume a day's hunt, by default today's."""
    request.require_play_channel()
    day = _day(request, words)
    save = await saves.daily(request.db, request.caller.id, day.isoformat())
    mark = await caves.attempt_mark(request.services, day, request.caller.id)
    if not save and (day < request.today or not await attempts.taken(request.db, day.isoformat(), mark)):
        return await _enter(request, day, mark)
    if enrolment := _enrolment(request):
        await request.services.commit(*enrolment)
    if save:
        return await resume_game(request, save, DAILY)
    text = _("You have had today’s attempt. There is a new cave tomorrow, and /play has others now.")
    board = [leaderboard_button("today")] if request.caller.guild else []
    return Screen(title=_("Daily hunt"), text=text, rows=((*board, menu_button()),))


async def play_again(request: Request, words: str) -> Screen:
    """Replace a past day's finished hunt with a new one. Its result stays."""
    day = _day(request, words)
    save = await saves.daily(request.db, request.caller.id, day.isoformat())
    if save and _is_over(save) and day < request.today:
        async with request.db.transaction() as tx:
            await saves.delete(tx, save.id, request.caller.id)
    return await play(request, words)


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


async def _enter(request: Request, day: date, mark: str) -> Screen:
    """Start a day's hunt. A past day uses up that date's attempt too, since it may still be today in another server."""
    caller, past = request.caller, day < request.today
    where, setup = await caves.cave_of(request.services, day)
    game = request.catalog.find(caves.GAME, caves.MODE)
    columns = {"name": caller.name, "daily": day.isoformat(), "seeded": int(past)}
    turn = await start_game(request, game, where, setup, alias_for(request, None), **columns)
    if past:
        notice = _("This is a past day’s cave, so it is not ranked.")
    else:
        notice = _("Everyone hunts in this cave today, once. Win in few actions, with no step left to luck.")
        yesterday = await saves.daily(request.db, caller.id, (day - DAY).isoformat())
        if yesterday and yesterday.status is Status.PLAYING:
            notice = sentences(notice, _("You can still finish yesterday’s hunt, from /saves."))
    make_current = players.make_current(caller.id, turn.session.save.id)
    await request.services.commit(
        *turn.writes, attempts.claim(day.isoformat(), mark), make_current, *_enrolment(request)
    )
    return await solo_card(request, Outcome.of(turn, notice), DAILY)


async def refresh_posts(request: Request, turn: PendingTurn) -> PendingTurn:
    """Have the daily posts of a player's servers drawn again when their hunt begins or ends."""
    save = turn.session.save
    if save.daily and (save.revision == 0 or not turn.session.playing):
        return turn.with_writes(daily_posts.stale_for_hunter(request.caller.id))
    return turn


ROUTES = {"daily.play": play, "daily.again": play_again, "daily.remind": reminders.choose}
