"""Shows the main menu. It leads with what the member most likely wants, and starts any game in one press."""

from collections.abc import Sequence

from bot.content.maps import STORY, credited, title_of
from bot.engine import MAX_OPTIONS, Action, AnyGame, Button, Field, Menu, Tone, _, button_rows
from bot.engine.i18n import labelled
from bot.features.daily.days import DAILIES
from bot.features.daily.entering import has_entered
from bot.features.leaderboard import featured
from bot.features.play.saved_games import title_of_save
from bot.features.profile.record import profile_button
from bot.host.card import start_action
from bot.host.paging import Page, number_in
from bot.host.request import Request
from bot.host.screen import Screen
from bot.storage.tables import saves, totals
from bot.storage.tables.maps import Version
from bot.storage.tables.results import HUNT
from bot.storage.tables.saves import Listing, Status

GAMES_PER_PAGE = 6
GAMES_PER_ROW = 3  # so that they fit a phone
MAX_NAMED = 3  # of the works that were added


async def main(request: Request, words: str = "", notice: str = "") -> Screen:
    games, more = await page_of_games(request, "menu.main", words)
    uploaded = sorted((await request.maps.uploaded()).values(), key=lambda version: -version.loaded_at)
    added = [it for it in uploaded if not request.settings.off.issuperset(it.suits.split())]
    current, (dailies, daily_buttons) = await under_way(request), await _dailies(request)
    turn = _("turn {turn}", turn=current.turn) if current else ""
    leading = {
        _("Under way"): labelled(title_of_save(request, current), turn) if current else "",
        _("Today"): "\n".join(dailies),
        _("Added here"): "\n".join(credited(version) for version in added[:MAX_NAMED]),
    }
    first = [*continue_buttons(request, current), *daily_buttons, *featured.play_buttons(request)]
    if STORY not in request.settings.off:
        first.append(Button(_("Find stories"), Action("stories.page", "1"), emoji="🔎"))
    works = tuple(Button(title_of(it), Action("play.open", it.name), detail=it.author) for it in added[:MAX_OPTIONS])
    last = Button(_("My games"), Action("saves.page", "1")), profile_button(), Button(_("Help"), Action("menu.help"))
    return Screen(
        title="Lamplighter",
        notice=notice,
        text=_("Pick a game. Every turn is saved, so you can leave and come back whenever you like."),
        fields=(
            *(Field(name, value, wide=True) for name, value in leading.items() if value),
            *(Field(_(game.about.title), _(game.about.pitch), wide=True) for game in games),
        ),
        tone=Tone.LEAD,
        rows=(
            *button_rows(first),
            *([Menu(_("Added here"), works)] if works else []),
            *button_rows([_start_button(request, game, added) for game in games], GAMES_PER_ROW),
            (*last, *more),
        ),
    )


async def page_of_games(request: Request, verb: str, words: str) -> tuple[Sequence[AnyGame], list[Button]]:
    """Return one page of the games that are turned on, and a button for the next.

    Each game is in the mode that the player last finished, or else in its featured one.
    """
    catalog, played = request.catalog, await totals.of_player(request.db, request.caller.id)

    def preference(game: AnyGame) -> tuple[int, bool]:
        total = played.get((game.about.name, game.about.mode))
        return total.latest if total else 0, game.about.featured

    names = [name for name in catalog.names if name not in request.settings.off]
    games = [max((it for it in catalog.games if it.about.name == name), key=preference) for name in names]
    page = Page.of(len(games), GAMES_PER_PAGE, number_in(words, 1))
    more = Button(_("More games"), Action(verb, str(page.number % page.count + 1)))
    return page.cut(games), [more] if page.count > 1 else []


async def under_way(request: Request) -> Listing | None:
    """Return the player's current game if it is under way, or else the one of those that they played last."""
    current = await saves.listing(request.db, request.caller.id, request.player.current_save or 0)
    found = (
        [current]
        if current and current.status == Status.PLAYING
        else await saves.listings(request.db, request.caller.id, 0, 1)
    )
    return next(
        (it for it in found if it.status == Status.PLAYING and (it.game, it.mode) in request.catalog.by_key), None
    )


def continue_buttons(request: Request, current: Listing | None) -> list[Button]:
    if current is None:
        return []
    label = _("Continue: {game}", game=_(request.catalog.by_key[current.game, current.mode].about.title))
    return [Button(label, Action("saves.resume", str(current.id)), tone=Tone.GOOD)]


async def _dailies(request: Request) -> tuple[list[str], list[Button]]:
    """Return a line and a button for each daily game. Only one that is still to be played stands out."""
    lines, buttons = [], []
    for game, daily in DAILIES.items():
        if request.settings.off.isdisjoint(("daily", game)) and game in request.catalog.names:
            status = await saves.daily_status(request.db, request.caller.id, request.today.isoformat(), game)
            if status is None and await has_entered(request, request.today, game):  # and has deleted the game
                status = Status.CLOSED
            is_open = status in (None, Status.PLAYING, Status.QUIT)
            state = _("not begun") if status is None else _("under way") if is_open else _("played")
            lines.append(labelled(_(daily.title), state))
            action = Action("daily.play" if game == HUNT else "daily.siege")
            buttons.append(Button(_(daily.title), action, tone=Tone.LEAD if is_open else Tone.PLAIN, emoji="📅"))
    return lines, buttons


def _start_button(request: Request, game: AnyGame, added: Sequence[Version]) -> Button:
    about = game.about
    has_shelf = (
        about.name == STORY and "stories" not in request.settings.off and any(it.suits_game(STORY) for it in added)
    )
    return Button(_(about.title), Action("stories.page", "1") if has_shelf else start_action(about), emoji=about.emoji)
