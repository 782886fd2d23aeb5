"""Answers `/leaderboard`, with the boards that games and other features declare."""

from collections.abc import Iterable
from datetime import date, timedelta

from babel import dates
from msgspec.structs import replace

from bot.content.catalog import Catalog
from bot.engine import N_, Action, Button, Field, Refused, _, listed, sentences, shortened
from bot.engine.languages import current_language, using
from bot.features.leaderboard import featured, rankings
from bot.features.leaderboard.rankings import Ranking, Scope
from bot.features.leaderboard.tables import standings
from bot.host.paging import Page, number_in
from bot.host.request import Request, Route
from bot.host.screen import Delivery, Screen, tabs
from bot.storage.tables.totals import ALL_TIME

PLACES_PER_PAGE, MONTHS_PER_PAGE, MAX_TIED = 10, 12, 3
MONTH, PAST = "month", "past"
_PERIODS = {ALL_TIME: N_("All time"), MONTH: N_("This month"), PAST: N_("Past winners")}


class Leaderboard:
    def __init__(self, catalog: Catalog, others: Iterable[Ranking]) -> None:
        self._rankings = {ranking.key: ranking for ranking in others}
        for game in catalog.games:
            for ranking in rankings.of_game(catalog, game):
                self._rankings.setdefault(ranking.key, ranking)
        self.keys = [*self._rankings, featured.KEY]
        self.routes: dict[str, Route] = {"leaderboard.page": self.pressed, **featured.ROUTES}

    def available(self, request: Request) -> dict[str, Ranking]:
        of_map = featured.ranking(request)
        shown = {key: it for key, it in self._rankings.items() if request.settings.off.isdisjoint(it.needs)}
        return (shown or self._rankings) | ({of_map.key: of_map} if of_map else {})

    def find(self, request: Request, key: str) -> Ranking:
        if found := self.available(request).get(key) or self._rankings.get(key):
            return found
        if key == featured.KEY and request.settings.featured:
            raise Refused(_("This game does not say who did best, so it cannot have a board."))
        if key == featured.KEY:
            raise Refused(_("No map is featured here yet. An admin can feature one from its page in /maps."))
        unknown = _("There is no board called “{name}”.", name=shortened(key))
        raise Refused(sentences(unknown, _("Choose {choices}.", choices=listed(self.keys, "or"))))

    async def pressed(self, request: Request, words: str = "") -> Screen:
        """Show the board that a button names. Its words are the board's key, and perhaps a period and a page."""
        key, *rest = words.split() or [""]
        period = next((word for word in rest if word in _PERIODS), ALL_TIME)
        return await self.show(request, key, period, number_in(rest[-1] if rest else "", 1))

    async def show(self, request: Request, key: str | None, period: str = ALL_TIME, wanted: int = 1) -> Screen:
        """Show a page of a board. With no key, it is the first board that has this period."""
        if request.caller.guild is None:
            text = _("Leaderboards belong to servers that have added the bot. Your own record is in /profile.")
            return Screen(title=_("Leaderboard"), text=text)
        request.require_on("leaderboard")
        boards = self.available(request)
        board = self.find(
            request, key or next((it.key for it in boards.values() if it.summed or period == ALL_TIME), "today")
        )
        boards[board.key] = board
        shown = period if board.summed else ALL_TIME
        show = _past_winners if shown == PAST else _places
        screen, page = await show(request, board if shown == ALL_TIME else board.season or board, shown, wanted)
        choices = [(_(it.title), Action("leaderboard.page", f"{it.key} {period}")) for it in boards.values()]
        periods = [(_(label), Action("leaderboard.page", f"{board.key} {it}")) for it, label in _PERIODS.items()]
        rows = (
            tabs(choices, list(boards).index(board.key)),
            *([tabs(periods, list(_PERIODS).index(shown))] if board.summed else []),
            *page.rows("leaderboard.page", f"{board.key} {shown}"),
        )
        if board.key == featured.KEY:
            screen = featured.with_details(request, screen)
        return replace(screen, rows=(*rows, *screen.rows))

    async def post(self, request: Request, key: str | None, period: str) -> Screen:
        """Show a board to the whole channel. A press on it opens the board in private."""
        request.require_admin()
        self.find(request, key or self.keys[0])  # a refusal is for the admin alone
        with using(request.shared_language):
            screen = await self.show(request, key, period)
        fields = tuple(field for field in screen.fields if field.moment)
        return replace(screen, fields=fields, delivery=Delivery.PUBLIC, language=request.shared_language)


def leaderboard_button(key: str) -> Button:
    return Button(_("Leaderboard"), Action("leaderboard.page", key))


async def _places(request: Request, board: Ranking, period: str, wanted: int) -> tuple[Screen, Page]:
    scope = Scope.of(request).this_month if period == MONTH else Scope.of(request)
    entries = await board.entries(scope)
    page = Page.of(len(entries), PLACES_PER_PAGE, wanted)
    own = board.lines(entries, (at for at, entry in enumerate(entries) if entry.player_id == request.caller.id))
    title = _("Leaderboard: {board}", board=_(board.title))
    screen = Screen(
        title=f"{title} · {month_in_words(scope.period)}" if period == MONTH else title,
        text="\n".join(board.lines(entries, page.cut(range(len(entries))))) or _("Nobody is on this board yet."),
        fields=(Field(_("Your place"), own[0] if own else _("Not on this board yet."), wide=True),),
        footer=f"{page} · " + _(board.rule),
    )
    return screen, page


async def _past_winners(request: Request, board: Ranking, period: str, wanted: int) -> tuple[Screen, Page]:
    assert board.summed
    scope = Scope.of(request)
    found = {*await standings.months(scope.db, scope.guild_id, board.summed), last_month(scope.today)}
    months = sorted((month for month in found if month < scope.this_month.period), reverse=True)
    page, fields = Page.of(len(months), MONTHS_PER_PAGE, wanted), []
    for month in page.cut(months):
        entries = await board.entries(replace(scope, period=month))
        winners = [at for at, entry in enumerate(entries[:MAX_TIED]) if entry.value == entries[0].value]
        if winners:
            fields.append(Field(month_in_words(month), "\n".join(board.lines(entries, winners)), wide=True))
    screen = Screen(
        title=_("Past winners: {board}", board=_(board.title)),
        text="" if fields else _("No season has been won here yet. Each is a calendar month."),
        fields=tuple(fields),
        footer=str(page),
    )
    return screen, page


def last_month(today: date) -> str:
    return f"{today.replace(day=1) - timedelta(days=1):%Y-%m}"


def month_in_words(month: str) -> str:
    return dates.format_skeleton("yMMMM", date.fromisoformat(f"{month}-01"), locale=current_language.get().locale)
