"""Answers `/help`, with one short page by task, and a page for each game."""

from bot.engine import N_, About, Action, Button, Field, Tone, _, button_rows
from bot.engine.i18n import with_semicolons
from bot.features.play import menus
from bot.features.preferences import plain
from bot.host.card import fitted_rows, start_action
from bot.host.request import Request
from bot.host.screen import Screen, menu_button

# Each task, its commands, and the games or features that it needs.
_TASKS = (
    (N_("Start or go on"), N_("/play has the games. /look brings back your card, and /saves has all your games."), ()),
    (N_("In a game"), N_("Press the buttons, or type with /do. /map, /hint and /quit cost no turn."), ()),
    (N_("Every day"), N_("/daily is the same game for everyone, with one attempt."), ("daily",)),
    (N_("See who leads"), N_("/leaderboard ranks this server’s players."), ("leaderboard",)),
    (N_("Play together"), N_("/party start opens a game for the whole channel."), ("parties",)),
    (N_("Find stories"), N_("/stories searches thousands of them."), ("stories", "story")),
    (N_("Your own choices"), N_("/language sets your language, and /privacy has your data."), ()),
)


async def show_help(request: Request, words: str = "") -> Screen:
    """Show the tasks. In the middle of a game, its own rules come first."""
    games, more = await menus.page_of_games(request, "menu.help", words)
    current, text = await menus.under_way(request), _("Choose a game below for its rules.")
    if current and not words:
        about = request.catalog.by_key[current.game, current.mode].about
        text = f"{_(about.title)}\n{_rules(about)}"
    off = request.settings.off
    fields = [Field(_(task), _(how), wide=True) for task, how, needed in _TASKS if off.isdisjoint(needed)]
    if request.manages_maps:
        fields.append(
            Field(
                _("For admins"),
                _("/loadmap adds a quiz, a story or a map, /report shows how it went, and /settings has the rest."),
                wide=True,
            )
        )
    pages = [Button(_(it.about.title), Action("menu.game", it.about.name), emoji=it.about.emoji) for it in games]
    last = *menus.continue_buttons(request, current), menu_button(), plain.switch(bool(request.player.plain)), *more
    rows = *button_rows(pages, menus.GAMES_PER_ROW), last
    return Screen(title=_("How to play"), text=text, fields=tuple(fields), tone=Tone.LEAD, rows=rows)


async def show_game(request: Request, name: str) -> Screen:
    """Show a game's page: the rules of each of its modes, and a button that starts each."""
    usual = request.catalog.find(name).about
    abouts = [game.about for game in request.catalog.games if game.about.name == usual.name]
    starts = [Button(_(about.title), start_action(about), tone=Tone.GOOD, emoji=about.emoji) for about in abouts]
    return Screen(
        title=_("How to play"),
        fields=tuple(Field(_(about.title), _rules(about), wide=True) for about in abouts),
        tone=Tone.LEAD,
        rows=(*fitted_rows(button_rows(starts), 4), (Button(_("Help"), Action("menu.help", "1")), menu_button())),
    )


def _rules(about: About) -> str:
    commands = _("Typed commands: {commands}.", commands=with_semicolons(map(_, about.commands)))
    return f"{_(about.how_to_play)}\n{commands}"
