"""`/leaderboard`, over the boards that games and other features declare."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from datetime import date
from functools import partial
from typing import Any

from msgspec import Struct

from bot.engine import Action, Board, Field, Refused, _, isolated, listed, sentences, shortened
from bot.host.catalog import Catalog
from bot.host.paging import Page, number_in
from bot.host.request import Request
from bot.host.router import Feature
from bot.host.screen import Screen, tabs
from bot.storage.database import Connection
from bot.storage.tables import totals

PLACES_PER_PAGE = 10


class Entry(Struct, frozen=True, gc=False):
    player_id: int
    name: str
    value: Any  # equal values share a place


class Ranking(Struct, frozen=True):
    title: str
    entries: Callable[[Connection, int, date], Awaitable[list[Entry]]]  # of a server on a day, the best first
    figure: Callable[[Any], str]  # a value in words

    def lines(self, entries: Sequence[Entry], indices: Iterable[int]) -> list[str]:
        return [f"#{place(entries, n)} {isolated(entries[n].name)}: {self.figure(entries[n].value)}" for n in indices]


class Leaderboard:
    def __init__(self, catalog: Catalog, others: dict[str, Ranking]) -> None:
        self.rankings = dict(others)
        for game in catalog.games:
            modes = [mode for name, mode in catalog.by_key if name == game.about.name]
            for board in game.boards:
                entries = partial(_totals, game.about.name, board.modes or modes, board)
                self.rankings.setdefault(board.key, Ranking(board.title, entries, board.figure))
        self.feature = Feature(routes={"leaderboard.page": self.show}, typed={"leaderboard": self.show})

    async def show(self, request: Request, words: str = "") -> Screen:
        """`words` are a board's key, and perhaps a page."""
        if request.caller.guild is None:
            text = _("Leaderboards belong to servers that have added the bot. Your own record is in /stats.")
            return Screen(title=_("Leaderboard"), text=text)
        keys = list(self.rankings)
        key, _space, wanted = (words or keys[0]).partition(" ")
        if key not in keys:
            unknown = _("There is no board called “{name}”.", name=shortened(key))
            raise Refused(sentences(unknown, _("Choose {choices}.", choices=listed(keys, "or"))))
        board = self.rankings[key]
        entries = await board.entries(request.db.long_reads, request.caller.guild, request.today)
        page = Page.of(len(entries), PLACES_PER_PAGE, number_in(wanted, 1))
        own = board.lines(entries, (at for at, entry in enumerate(entries) if entry.player_id == request.caller.id))
        choices = [(_(ranking.title), Action("leaderboard.page", each)) for each, ranking in self.rankings.items()]
        return Screen(
            title=_("Leaderboard: {board}", board=_(board.title)),
            text="\n".join(board.lines(entries, page.cut(range(len(entries))))) or _("Nobody is on this board yet."),
            fields=(Field(_("Your place"), own[0] if own else _("Not on this board yet."), wide=True),),
            footer=f"{page} · " + _("solo games on the default maps, with no hint, cheat or chosen seed"),
            rows=(tabs(choices, keys.index(key)), *page.rows("leaderboard.page", key)),
        )


def place(entries: Sequence[Entry], index: int) -> int:
    return next(at for at, entry in enumerate(entries, 1) if entry.value == entries[index].value)


async def _totals(game: str, modes: Sequence[str], board: Board, db: Connection, guild: int, day: date) -> list[Entry]:
    rows = await totals.ranking(db, guild, game, modes, totals.ALL_TIME, of_wins=not board.sums_scores)
    return [Entry(*row) for row in rows]
