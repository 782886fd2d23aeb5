"""Stores each solo game's result, and shows a player their record."""

from datetime import date

from bot.engine import About, Action, Button, Field, _, ngettext, number
from bot.engine.i18n import labelled, with_commas
from bot.features.profile import awards
from bot.features.tools.call import ToolCall
from bot.host.card import back_button, tool_buttons
from bot.host.request import Request
from bot.host.screen import Screen, menu_button
from bot.host.session import PendingTurn
from bot.storage.tables import results, streaks, totals
from bot.storage.tables.maps import LIBRARY


async def store_result(request: Request, turn: PendingTurn) -> PendingTurn:
    """Add a solo game's result to the commit that ends it, with the totals, streak and badges that follow."""
    session, save = turn.session, turn.session.save
    if session.playing or save.player_id is None:
        return turn
    on_default_map = save.map_guild_id is None and save.map_name == session.game.about.default_map
    result = results.Result(
        save_id=save.id,
        player_id=save.player_id,
        player_name=request.caller.name,
        guild_id=request.caller.guild,
        game=save.game,
        mode=save.mode,
        outcome=save.status,
        score=session.game.score(session.content, session.state),
        actions=save.turn,
        ranked=int(bool(on_default_map or save.daily) and not save.aided and not save.is_overdue(request.today)),
        daily=save.daily,
        par=session.debrief.par,
        lucky=int(session.is_lucky),
        ended_at=request.now,
        map_name=save.map_name if save.map_guild_id in (None, LIBRARY, request.caller.guild) else "",
        aided=int(save.aided),
    )
    writes = [results.put(result), *totals.changes(result)]
    if earlier := await results.find(request.db, save.id):  # the game was quit and resumed, or its end undone
        writes += totals.changes(earlier, -1)
    longest = 0
    if result.daily and result.is_daily_win:
        streak = await _streak_after_win(request, result.daily)
        writes, longest = [*writes, streaks.put(streak)], streak.longest
    return await awards.award_for_result(request, turn.with_writes(*writes), result, longest)


async def _streak_after_win(request: Request, day: str) -> streaks.Streak:
    player = request.caller.id
    streak = await streaks.find(request.db, player)
    if day > streak.last_won.isoformat():
        return streak.after_win(date.fromisoformat(day))
    return streaks.from_wins(player, [day, *await results.days_won(request.db.long_reads, player)])


def profile_button() -> Button:
    return Button(_("Profile"), Action("profile.show"))


async def show_stats(call: ToolCall) -> Screen:
    session = call.session
    figures = session.game.stats(session.content, session.state)
    return Screen(
        title=_("Stats for {name}", name=session.name),
        fields=(Field(_("Name"), session.name), *figures, await _record(call.request)),
        footer=call.footer,
        rows=((back_button(), *tool_buttons(log=True, rename=True, rules=True), profile_button()),),
        turn_ref=session.turn_ref,
    )


async def show_record(request: Request) -> Screen:
    return Screen(
        title=_("Stats for {name}", name=request.caller.name),
        text=_("You have no game open. Start one with /play."),
        fields=(await _record(request),),
        rows=((profile_button(), menu_button()),),
    )


async def _record(request: Request) -> Field:
    record = await totals.of_player(request.db, request.caller.id)
    lines = [_line(game.about, record[key]) for key, game in request.catalog.by_key.items() if key in record]
    if daily := record.get((totals.DAILY, "")):
        hunts = ngettext(
            "Daily hunts: {won} won, a streak of {count} day", "Daily hunts: {won} won, a streak of {count} days",
            (await streaks.find(request.db, request.caller.id)).on(request.today), won=number(daily.won),
        )  # fmt: skip
        lines.append(hunts)
    return Field(_("Record"), "\n".join(lines) or _("No game finished yet."), wide=True)


def played_and_won(total: totals.Total) -> list[str]:
    played = ngettext("{count} played", "{count} played", total.played)
    return [played, ngettext("{count} won", "{count} won", total.won)] if total.won else [played]


def _line(about: About, total: totals.Total) -> str:
    figures = played_and_won(total)
    if not about.low_score_leads:
        figures.append(_("best score {score}", score=number(total.highest)))
    elif total.lowest_win:
        figures.append(ngettext("the quickest in {count} action", "the quickest in {count} actions", total.lowest_win))
    return labelled(_(about.title), with_commas(figures))
