"""Shows the main menu and help. Both start a game, or go back to the last one, in one press."""

from collections.abc import Sequence
from contextlib import suppress

from bot.content.maps import STORY, title_of
from bot.engine import MAX_OPTIONS, About, Action, AnyGame, Button, Field, Menu, Row, Tone, _, button_rows
from bot.engine.i18n import with_semicolons
from bot.features.leaderboard import featured
from bot.features.preferences import plain
from bot.features.profile.record import profile_button
from bot.host.card import start_action
from bot.host.paging import Page, number_in
from bot.host.request import Request
from bot.host.screen import Screen
from bot.storage.tables import totals
from bot.storage.tables.maps import Version
from bot.storage.tables.saves import DamagedSave, Save, Status

GAMES_PER_PAGE = 6
_GAMES_PER_ROW = 3  # so that they fit a phone


async def main(request: Request, words: str = "", notice: str = "") -> Screen:
    games, more = await _page_of_games(request, "menu.main", words)
    added = sorted((await request.maps.uploaded()).values(), key=lambda version: -version.loaded_at)
    return Screen(
        title="Lamplighter",
        notice=notice,
        text=_("Pick a game. Every turn is saved, so you can leave and come back whenever you like."),
        fields=tuple(Field(_(game.about.title), _(game.about.pitch), wide=True) for game in games),
        tone=Tone.LEAD,
        rows=_rows(request, games, added, profile_button(), Button(_("Help"), Action("menu.help")), *more),
    )


async def help_menu(request: Request, words: str = "") -> Screen:
    games, more = await _page_of_games(request, "menu.help", words)
    abouts = [game.about for game in games]
    text = _("Press a button below to start, or use /play. Then play by button, or by command.")
    if not words and (current := _under_way(request)):
        about = current[1].about
        text = f"{_(about.title)}\n{_how_to_play(about).value}"
        abouts = [other for other in abouts if other.name != about.name]
    any_game = _(
        "/look brings back your card, /map draws what you know, and /stats gives your figures. /cheat shows "
        "everything. /quit stops, and /saves has all your games. /do takes any typed command. None of these costs a "
        "turn, and every turn is saved."
    )
    others = _(
        "/daily is one cave a day for everyone, ranked on /leaderboard. /profile has your badges. "
        "/party start plays together. /stories finds stories, and /maps lists all that is here. "
        "Admins add more with /loadmap, and have /settings. "
        "/privacy has your data."
    )
    fields = (
        *map(_how_to_play, abouts),
        Field(_("Any game"), any_game, wide=True),
        Field(_("More"), others, wide=True),
    )
    return Screen(
        title=_("How to play"),
        text=text,
        fields=fields,
        tone=Tone.LEAD,
        rows=_rows(request, games, (), plain.switch(bool(request.player.plain)), *more),
    )


async def _page_of_games(request: Request, verb: str, words: str) -> tuple[Sequence[AnyGame], list[Button]]:
    """Return one page of games, and a button for the next.

    Each game is in the mode that the player last finished, or else in its featured one.
    """
    catalog, played = request.catalog, await totals.of_player(request.db, request.caller.id)

    def preference(game: AnyGame) -> tuple[int, bool]:
        total = played.get((game.about.name, game.about.mode))
        return total.latest if total else 0, game.about.featured

    games = [max((it for it in catalog.games if it.about.name == name), key=preference) for name in catalog.names]
    page = Page.of(len(games), GAMES_PER_PAGE, number_in(words, 1))
    more = Button(_("More games"), Action(verb, str(page.number % page.count + 1)))
    return page.cut(games), [more] if page.count > 1 else []


def _how_to_play(about: About) -> Field:
    commands = _("Typed commands: {commands}.", commands=with_semicolons(map(_, about.commands)))
    return Field(_(about.title), f"{_(about.how_to_play)}\n{commands}", wide=True)


def _rows(request: Request, games: Sequence[AnyGame], added: Sequence[Version], *last: Button) -> tuple[Row, ...]:
    first = [Button(_("Daily hunt"), Action("daily.play"), tone=Tone.LEAD, emoji="📅"), *featured.play_buttons(request)]
    if current := _under_way(request):
        label = _("Continue: {game}", game=_(current[1].about.title))
        first.insert(0, Button(label, Action("saves.resume", str(current[0].id)), tone=Tone.GOOD))
    first.append(Button(_("Find stories"), Action("stories.page", "1"), emoji="🔎"))
    works = (Button(title_of(it), Action("play.open", it.name), detail=it.author) for it in added[:MAX_OPTIONS])
    has_stories = any(version.suits_game(STORY) for version in added)
    starts = [
        Button(
            _(it.title),
            Action("stories.page", "1") if it.name == STORY and has_stories else start_action(it),
            emoji=it.emoji,
        )
        for it in (game.about for game in games)
    ]
    mine = Button(_("My games"), Action("saves.page", "1"))
    return (
        tuple(first),
        *([Menu(_("Added here"), tuple(works))] if added else []),
        *button_rows(starts, _GAMES_PER_ROW),
        (mine, *last),
    )


def _under_way(request: Request) -> tuple[Save, AnyGame] | None:
    with suppress(DamagedSave):
        save = request.context.save()
        if save and save.status is Status.PLAYING and (game := request.catalog.by_key.get((save.game, save.mode))):
            return (save, game) if save.player_id else None
    return None
