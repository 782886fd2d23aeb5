"""Reads boards as lists of players in order, with a server's strikes, resets and bars applied."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from datetime import date, tzinfo
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from bot.content.catalog import Catalog
from bot.engine import N_, AnyGame, Board, _, isolated
from bot.features.leaderboard.tables import standings
from bot.host.request import Request, Services
from bot.storage.database import Connection
from bot.storage.tables import sanctions
from bot.storage.tables.guilds import GuildSettings
from bot.storage.tables.totals import ALL_TIME, span_of


class Entry(Struct, frozen=True):
    player_id: int
    name: str
    value: Any  # equal values share a place


class Scope(Struct, frozen=True):
    """Says which server's board is wanted, and for which period."""

    db: Connection
    guild_id: int
    settings: GuildSettings
    today: date
    zone: tzinfo  # in which the server's days and seasons begin
    period: str = ALL_TIME  # or a month, as 2026-01

    @classmethod
    def of(cls, request: Request) -> "Scope":
        return replace(cls.in_guild(request.services, request.caller.guild or 0, request.settings), today=request.today)

    @classmethod
    def in_guild(cls, services: Services, guild_id: int, settings: GuildSettings) -> "Scope":
        zone = services.zone_called(settings.time_zone)
        return cls(services.db.long_reads, guild_id, settings, services.today(settings.time_zone), zone)

    @property
    def this_month(self) -> "Scope":
        return replace(self, period=f"{self.today:%Y-%m}")

    @property
    def span(self) -> tuple[int, int]:
        return span_of(self.period, self.zone)

    def without_barred(self, entries: Iterable[Entry]) -> list[Entry]:
        return [entry for entry in entries if not self.settings.bars(self.guild_id, entry.player_id)]


class Ranking(Struct, frozen=True, kw_only=True):
    key: str
    title: str
    read: Callable[[Scope, int], Awaitable[Iterable[Entry]]]  # from results that ended since a time, the best first
    figure: Callable[[Any], str]  # a value in words
    summed: standings.Summed | None = None  # only such a board has seasons
    season: "Ranking | None" = None  # how a month is ranked, if not as all time is
    rule: str = N_("solo games on the default maps, with no hint, cheat or chosen seed")
    needs: tuple[str, ...] = ()  # the games and features without which it is hidden

    async def entries(self, scope: Scope) -> list[Entry]:
        since = await sanctions.last_reset(scope.db, scope.guild_id, self.key, scope.span[1])
        return scope.without_barred(await self.read(scope, since))

    def lines(self, entries: Sequence[Entry], indices: Iterable[int]) -> list[str]:
        return [
            _(
                "#{place} {name}: {result}",
                place=place(entries, at),
                name=isolated(entries[at].name),
                result=self.figure(entries[at].value),
            )
            for at in indices
        ]


def place(entries: Sequence[Entry], index: int) -> int:
    return next(at for at, entry in enumerate(entries, 1) if entry.value == entries[index].value)


def place_of(entries: Sequence[Entry], player_id: int) -> int | None:
    return next((place(entries, at) for at, entry in enumerate(entries) if entry.player_id == player_id), None)


def summed(board: Board, what: standings.Summed) -> Ranking:
    async def read(scope: Scope, since: int) -> list[Entry]:
        span = None if scope.period == ALL_TIME else scope.span
        return [Entry(*row) for row in await standings.sums(scope.db, scope.guild_id, what, span, since)]

    return Ranking(key=board.key, title=board.title, read=read, figure=board.figure, summed=what)


def of_game(catalog: Catalog, game: AnyGame) -> list[Ranking]:
    """Return the boards that this mode of a game declares."""
    name = game.about.name
    modes = [mode for each, mode in catalog.by_key if each == name]
    boards = (summed(it, standings.Summed(name, it.modes or modes, not it.sums_scores)) for it in game.boards)
    return [replace(board, needs=(name,)) for board in boards]


async def best_games(scope: Scope, game: AnyGame, map_name: str, span: tuple[int, int]) -> list[Entry]:
    """Return each player's best game on one map. An entry's value is whether it was won, its score and its turns."""
    where, low = (game.about.name, game.about.mode, map_name), game.about.low_score_leads
    rows = await standings.bests(scope.db, scope.guild_id, where, span, low_score_leads=low)
    return scope.without_barred(Entry(row[0], row[1], (row[2] == "won", row[3], row[4])) for row in rows)
