"""Answers `/moderate`. A strike, a reset or a bar is one row, and deleting the row undoes it."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import partial
from typing import Any

from msgspec.structs import replace

from bot.engine import MAX_OPTIONS, Action, Button, Menu, Refused, Tone, _, isolated, number
from bot.engine.i18n import pgettext
from bot.features.daily.days import DAILIES
from bot.features.daily.tables import daily_posts
from bot.features.leaderboard.boards import Leaderboard
from bot.features.party import membership
from bot.features.party.tables.parties import joined_by
from bot.features.party.updates import Parties
from bot.host.paging import Page, number_in
from bot.host.request import Request, Route
from bot.host.screen import Screen, question
from bot.storage.database import Transaction
from bot.storage.tables import guilds, results, sanctions, saves
from bot.storage.tables.results import Result
from bot.storage.tables.sanctions import Kind, Sanction
from bot.storage.tables.saves import DamagedSave

MAX_SANCTIONS, MAX_BARRED = 5000, 500  # in a server
SANCTIONS_PER_PAGE = 15


class Moderation:
    def __init__(self, leaderboard: Leaderboard, parties: Parties) -> None:
        self._leaderboard, self._parties = leaderboard, parties
        self.routes: dict[str, Route] = {
            "moderate.strike": self._strike_chosen,
            "moderate.reset": self._reset,
            "moderate.list": self.show_list,
            "moderate.undo": self._undo,
        }

    async def strike(self, request: Request, player_id: int, name: str) -> Screen:
        """Strike a member's daily result of today, if they have one. The answer offers their other results."""
        found = await results.on_boards(request.db.long_reads, request.require_admin(), player_id, MAX_OPTIONS)
        if todays := [it for it in found if it.daily == request.today.isoformat()]:
            return await self._strike(request, max(todays, key=lambda result: result.is_daily_win))
        text = _("{name} has no result of today’s hunt on this server’s boards.", name=isolated(name))
        return Screen(title=_("Nothing was struck"), text=text, rows=(_strike_menu(request, found),))

    async def ask_to_reset(self, request: Request, key: str) -> Screen:
        request.require_admin()
        text = _(
            "{board} starts again from nothing, for this month and for all time. Past winners and players’ own records "
            "stay, and you can undo it.",
            board=_(self._leaderboard.find(request, key).title),
        )
        return question(_("Reset this board?"), text, Action("moderate.reset", key), Action("moderate.list"))

    async def bar(self, request: Request, player_id: int, name: str) -> Screen:
        guild = request.require_admin()
        mark = guilds.bar_mark(guild, player_id)
        if mark in request.settings.barred:
            raise Refused(_("{name} is already barred. /moderate unbar lifts it.", name=name))
        if len(request.settings.barred) >= MAX_BARRED:
            raise Refused(_("{most} members are barred, which is the limit. Unbar one first.", most=MAX_BARRED))
        for party_id in await joined_by(request.db, player_id, guild):
            with suppress(Refused, DamagedSave):
                await self._parties.apply_if_open(party_id, partial(membership.take_out, request, player_id))
        sanction = await _add(request, Kind.BAR, subject=mark, player_id=player_id, name=name)
        text = _(
            "{name} is off this server’s boards, parties and public cards, and can still play in private.",
            name=isolated(name),
        )
        return _done(_("Barred"), text, sanction)

    async def unbar(self, request: Request, player_id: int, name: str) -> Screen:
        guild = request.require_admin()
        mark = guilds.bar_mark(guild, player_id)
        bar = next((it for it in await sanctions.of_guild(request.db.long_reads, guild) if it.subject == mark), None)
        if bar is None:
            raise Refused(_("{name} is not barred here. /moderate list shows who is.", name=name))
        return await self._undo(request, str(bar.id))

    async def show_list(self, request: Request, words: str = "") -> Screen:
        found = await sanctions.of_guild(request.db.long_reads, request.require_admin())
        page = Page.of(len(found), SANCTIONS_PER_PAGE, number_in(words, 1))
        shown = [(self._describe(request, it), _day(it.made_at), it) for it in page.cut(found)]
        options = (Button(text, Action("moderate.undo", str(it.id)), detail=str(day)) for text, day, it in shown)
        return Screen(
            title=_("Moderation"),
            text="\n".join(f"{day} · {text}" for text, day, _it in shown) or _("Nothing is struck, reset or barred."),
            footer=str(page),
            rows=(Menu(pgettext("moderation", "Undo"), tuple(options)), *page.rows("moderate.list")),
        )

    async def _strike_chosen(self, request: Request, words: str) -> Screen:
        guild, result = request.require_admin(), await results.find(request.db, number_in(words, 0))
        if not result or result not in await results.on_boards(
            request.db.long_reads, guild, result.player_id, MAX_SANCTIONS
        ):
            raise Refused(_("That result is no longer on this server’s boards."))
        return await self._strike(request, result)

    async def _strike(self, request: Request, result: Result) -> Screen:
        whose = {"player_id": result.player_id, "name": result.player_name, "save_id": result.save_id}
        sanction = await _add(request, Kind.STRIKE, **whose)
        text = _(
            "This result of {name} is off this server’s boards: {result}.",
            name=isolated(result.player_name), result=_result_in_words(request, result),
        )  # fmt: skip
        screen = _done(_("Struck"), text, sanction)
        others = await results.on_boards(request.db.long_reads, sanction.guild_id, result.player_id, MAX_OPTIONS)
        return replace(screen, rows=(*screen.rows, _strike_menu(request, others)))

    async def _reset(self, request: Request, key: str) -> Screen:
        request.require_admin()
        board = _(self._leaderboard.find(request, key).title)
        sanction = await _add(request, Kind.RESET, subject=key)
        return _done(_("Board reset"), _("{board} starts again from now.", board=board), sanction)

    async def _undo(self, request: Request, words: str) -> Screen:
        guild = request.require_admin()
        async with request.db.transaction() as tx:
            await tx.lock(guild)
            found = next((it for it in await sanctions.of_guild(tx, guild) if str(it.id) == words), None)
            if found:
                await sanctions.delete(tx, found.id)
                await _apply_sanctions(tx, guild)
        undone = _("Undone: {what}.", what=self._describe(request, found)) if found else _("That was already undone.")
        return replace(await self.show_list(request), notice=undone)

    def _describe(self, request: Request, sanction: Sanction) -> str:
        name = isolated(sanction.name)
        if sanction.kind is Kind.STRIKE:
            return _("Struck a result of {name}", name=name)
        if sanction.kind is Kind.BAR:
            return _("Barred {name}", name=name) if name else _("Barred a member who has since deleted their data")
        board = self._leaderboard.available(request).get(sanction.subject)
        return _("Reset the board {board}", board=_(board.title) if board else sanction.subject)


async def _add(request: Request, kind: Kind, **columns: Any) -> Sanction:
    """Store a sanction and return it. If the same one is there already, as after a double press, return that."""
    guild, sanction_id = request.require_admin(), saves.new_id(request.services.clock())
    new = Sanction(id=sanction_id, guild_id=guild, kind=kind, made_at=request.now, **columns)
    async with request.db.transaction() as tx:
        await tx.lock(guild)
        earlier = await sanctions.of_guild(tx, guild)
        for old in earlier:
            recent = kind is not Kind.RESET or request.now - old.made_at < 5
            if recent and (old.kind, old.subject, old.save_id) == (kind, new.subject, new.save_id):
                return old
        if len(earlier) >= MAX_SANCTIONS:
            raise Refused(_("This server’s list of moderation is full. Undo an old entry in /moderate list first."))
        await sanctions.add(new).run(tx)
        await _apply_sanctions(tx, guild)
    return new


async def _apply_sanctions(tx: Transaction, guild: int) -> None:
    """Bring up to date what depends on a server's sanctions."""
    marks = frozenset(it.subject for it in await sanctions.of_guild(tx, guild) if it.kind is Kind.BAR)
    await guilds.change_settings(tx, guild, lambda old: replace(old, barred=marks))
    await daily_posts.stale_in(guild).run(tx)


def _done(title: str, text: str, sanction: Sanction) -> Screen:
    undo = Button(pgettext("moderation", "Undo"), Action("moderate.undo", str(sanction.id)))
    return Screen(title=title, text=text, tone=Tone.GOOD, rows=((undo,),))


def _strike_menu(request: Request, found: Sequence[Result]) -> Menu:
    options = (Button(_result_in_words(request, it), Action("moderate.strike", str(it.save_id))) for it in found)
    return Menu(_("Strike another of their results"), tuple(options))


def _result_in_words(request: Request, result: Result) -> str:
    if result.daily:
        return _(DAILIES[result.game].dated, date=result.daily)
    game = request.catalog.by_key.get((result.game, result.mode))
    return _(
        "{game} on {map}, score {score}, {date}",
        game=_(game.about.title) if game else result.game, map=result.map_name,
        score=number(result.score), date=_day(result.ended_at),
    )  # fmt: skip


def _day(moment: int) -> date:
    return datetime.fromtimestamp(moment, UTC).date()
