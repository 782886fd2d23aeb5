"""The main menu and help. Both start a game, or go back to the last one, in one press."""

from collections.abc import Sequence
from contextlib import suppress

from bot.engine import About, Action, AnyGame, Button, Field, Row, Tone, _, button_rows
from bot.features.settings import plain
from bot.host.paging import Page, number_in
from bot.host.request import Request
from bot.host.screen import Screen
from bot.storage.tables.saves import DamagedSave, Save, Status

GAMES_PER_PAGE = 9
_ROWS_OF_GAMES = 3  # of five, so that few share a row on a phone


async def main(request: Request, words: str = "") -> Screen:
    games, more = _page_of_games(request, "menu.main", words)
    return Screen(
        title="Lamplighter",
        text=_("Pick a game. Every turn is saved, so you can leave and come back whenever you like."),
        fields=tuple(Field(_(game.about.title), _(game.about.pitch), wide=True) for game in games),
        tone=Tone.LEAD,
        rows=_rows(request, games, Button(_("Help"), Action("menu.help")), *more),
    )


async def help_menu(request: Request, words: str = "") -> Screen:
    games, more = _page_of_games(request, "menu.help", words)
    abouts = [request.catalog.find(name).about for name in dict.fromkeys(game.about.name for game in games)]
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
        "/daily is one cave a day for everyone, ranked on /leaderboard. /party start plays together. "
        "/maps lists the worlds here; admins add more with /loadmap, and have /settings. /privacy has your data."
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
        rows=_rows(request, games, plain.switch(request.context.plain), *more),
    )


def start_action(about: About, map_name: str = "") -> Action:
    return Action("play.start", f"{about.name} {about.mode} {map_name}".strip())


def _page_of_games(request: Request, verb: str, words: str) -> tuple[Sequence[AnyGame], list[Button]]:
    """The games to show, and the button for the next page if there is one."""
    page = Page.of(len(request.catalog.games), GAMES_PER_PAGE, number_in(words, 1))
    more = Button(_("More games"), Action(verb, str(page.number % page.count + 1)))
    return page.cut(request.catalog.games), [more] if page.count > 1 else []


def _how_to_play(about: About) -> Field:
    commands = _("Typed commands: {commands}.", commands="; ".join(map(_, about.commands)))
    return Field(_(about.title), f"{_(about.how_to_play)}\n{commands}", wide=True)


def _rows(request: Request, games: Sequence[AnyGame], *last: Button) -> tuple[Row, ...]:
    back = _way_back(request)
    lead = None if back else games[0]
    starts = (
        Button(_(it.about.title), start_action(it.about), True, Tone.GOOD if it is lead else Tone.PLAIN, it.about.emoji)
        for it in games
    )
    daily = Button(_("Daily hunt"), Action("daily.play"), emoji="📅")
    saves = Button(_("My games"), Action("saves.page", "1"))
    return *back, *button_rows(starts, -(-len(games) // _ROWS_OF_GAMES)), (daily, saves, *last)


def _way_back(request: Request) -> tuple[Row, ...]:
    if current := _under_way(request):
        label = _("Resume {game}", game=_(current[1].about.title))
        return ((Button(label, Action("saves.resume", str(current[0].id)), tone=Tone.GOOD),),)
    return ()


def _under_way(request: Request) -> tuple[Save, AnyGame] | None:
    with suppress(DamagedSave):
        save = request.context.save()
        if save and save.status is Status.PLAYING and (game := request.catalog.by_key.get((save.game, save.mode))):
            return (save, game) if save.player_id else None
    return None
