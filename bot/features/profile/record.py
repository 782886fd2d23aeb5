"""Storing each solo game's result, and showing a player their record."""

from bot.engine import About, Field, _, ngettext, number
from bot.features.daily.hunt import is_lucky, is_overdue
from bot.features.daily.streaks import streak
from bot.host.card import back_button, tool_buttons
from bot.host.controller import Controller
from bot.host.request import Request
from bot.host.router import Feature
from bot.host.screen import Screen, menu_button
from bot.host.turn import PendingTurn
from bot.storage.tables import results


async def store_result(request: Request, turn: PendingTurn) -> PendingTurn:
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
        ranked=int(on_default_map and not save.aided and not is_overdue(save, request.today)),
        daily=save.daily,
        par=session.debrief.par,
        lucky=int(is_lucky(session)),
        ended_at=request.now,
    )
    return turn.with_writes(results.put(result))


async def show_stats(controller: Controller, words: str) -> Screen:
    session = controller.session
    figures = session.game.stats(session.content, session.state)
    return Screen(
        title=_("Stats for {name}", name=session.name),
        fields=(Field(_("Name"), session.name), *figures, await _record(controller.request)),
        footer=controller.footer(),
        rows=((back_button(), *tool_buttons(log=True, rename=True)),),
        ticket=session.ticket,
    )


async def show_record(request: Request, words: str) -> Screen:
    return Screen(
        title=_("Stats for {name}", name=request.caller.name),
        text=_("You have no game open. Start one with /play."),
        fields=(await _record(request),),
        rows=((menu_button(),),),
    )


async def _record(request: Request) -> Field:
    totals = {(each.game, each.mode): each for each in await results.totals_by_game(request.db, request.caller.id)}
    lines = [_line(game.about, totals[key]) for key, game in request.catalog.by_key.items() if key in totals]
    if days := await results.days_won(request.db, request.caller.id):
        hunts = ngettext(
            "Daily hunts: {won} won, a streak of {count} day", "Daily hunts: {won} won, a streak of {count} days",
            streak(days, request.today), won=number(len(days)),
        )  # fmt: skip
        lines.append(hunts)
    return Field(_("Record"), "\n".join(lines) or _("No game finished yet."), wide=True)


def _line(about: About, totals: results.Totals) -> str:
    figures = [_("{count} played", count=number(totals.played))]
    if totals.won:
        figures.append(_("{count} won", count=number(totals.won)))
    if not about.low_score_leads:
        figures.append(_("best score {score}", score=number(totals.highest)))
    elif totals.lowest_win:
        figures.append(ngettext("the quickest in {count} action", "the quickest in {count} actions", totals.lowest_win))
    return f"{_(about.title)}: {', '.join(figures)}"


FEATURE = Feature(tools={"stats": show_stats}, without_game={"stats": show_record}, turn_hook=store_result)
