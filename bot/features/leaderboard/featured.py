"""Lets an admin feature a map for a week, with a board of its own, or a story for four, as a book club's pick."""

from functools import partial

from msgspec.structs import replace

from bot.content.catalog import why_unsuited
from bot.content.maps import STORY
from bot.engine import MAX_OPTIONS, N_, Action, AnyGame, Button, Field, Menu, Refused, Tone, _, ngettext, number
from bot.engine.languages import using
from bot.features.leaderboard.rankings import Entry, Ranking, Scope, best_games
from bot.features.spoilers.checks import keeps_secrets
from bot.host.request import Request
from bot.host.screen import Delivery, Screen, notice
from bot.storage.tables.guilds import Featured

KEY = "featured"
SECONDS, STORY_SECONDS = 7 * 86_400, 28 * 86_400


def ranking(request: Request) -> Ranking | None:
    """Return the featured map's board, if there is one. It stays after its week, until another map is featured."""
    chosen = request.settings.featured
    game = request.catalog.by_key.get((chosen.game, chosen.mode)) if chosen else None
    if not (chosen and game and game.about.races):
        return None

    async def read(scope: Scope, since: int) -> list[Entry]:
        return await best_games(scope, game, chosen.map_name, (max(since, chosen.since), chosen.until))

    return Ranking(key=KEY, title=N_("Featured map"), read=read, figure=partial(_in_words, game))


def play_buttons(request: Request) -> tuple[Button, ...]:
    """Return a button that plays the featured map, or no button if none is featured now."""
    chosen = request.settings.featured
    game = request.catalog.by_key.get((chosen.game, chosen.mode)) if chosen else None
    if not (chosen and game and request.now < chosen.until) or chosen.game in request.settings.off:
        return ()
    return (play_button(chosen),)


def play_button(chosen: Featured) -> Button:
    """Return the button that begins a featured map afresh, or that goes on with a featured story."""
    start = Action("play.start", f"{chosen.game} {chosen.mode} {chosen.map_name}")
    action = Action("play.open", chosen.map_name) if chosen.game == STORY else start
    return Button(_("Featured: {map}", map=chosen.map_name), action, emoji="⭐")


def with_details(request: Request, board: Screen) -> Screen:
    chosen, play = request.settings.featured, play_buttons(request)
    assert chosen
    stop = (Button(_("End it now"), Action("featured.end")),) if play and request.caller.is_admin else ()
    return replace(
        board,
        title=_("Leaderboard: {board}", board=chosen.map_name),
        fields=(*board.fields, Field(_("Ends") if play else _("Ended"), "", moment=chosen.until)),
        footer=_("each player’s best solo game of the week, with no hint, cheat or chosen seed"),
        rows=((*play, *stop),) if play else (),
    )


async def ask(request: Request, map_name: str) -> Screen:
    request.require_admin()
    games = await _featurable_games(request, map_name)
    if any(button.action == Action("play.open", map_name) for button in play_buttons(request)):
        return notice(
            _("Featured: {map}", map=map_name),
            _("That is already featured."),
            Button(_("End it now"), Action("featured.end")),
        )
    options = tuple(
        Button(_(it.about.title), Action("featured.set", f"{it.about.name} {it.about.mode} {map_name}")) for it in games
    )
    text = _(
        "For a week it is on the menu, and has a board of each member’s best game. It takes the place of any other "
        "featured map, and I announce it in this channel."
    )
    if games[0].about.name == STORY:
        text = _(
            "For four weeks it is this server’s pick, on the menu and in the daily post. It takes the place of "
            "anything else that is featured, and I announce it in this channel."
        )
        options = (replace(options[0], label=_("Feature it")),)
    rows = (Menu(_("Choose the game"), options[:MAX_OPTIONS]),) if len(options) > 1 else (options,)
    return replace(notice(_("Feature {map}?", map=map_name), text, tone=Tone.LEAD), rows=rows)


async def feature(request: Request, words: str) -> Screen:
    request.require_admin()
    name, mode, map_name = words.split(" ", 2)
    game = request.catalog.find(name, mode)
    if game not in await _featurable_games(request, map_name):
        raise Refused(_("{game} cannot be played on {map}.", game=_(game.about.title), map=map_name))
    until = request.now + (STORY_SECONDS if name == STORY else SECONDS)
    chosen, old = Featured(name, mode, map_name, request.now, until), request.settings.featured
    if old and request.now < old.until and replace(old, since=chosen.since, until=chosen.until) == chosen:
        raise Refused(_("That is already featured."))
    await request.change_settings(lambda settings: replace(settings, featured=chosen))
    with using(request.shared_language):
        return replace(_announcement(game, chosen), language=request.shared_language)


def _announcement(game: AnyGame, chosen: Featured) -> Screen:
    map_name = chosen.map_name
    play = Button(_("Play"), play_button(chosen).action, tone=Tone.GOOD)
    if chosen.game == STORY:
        return Screen(
            title=_("This month’s story: {map}", map=map_name),
            text=_("Play it alone or together, and talk it over here."),
            fields=(Field(_("Ends"), "", moment=chosen.until),),
            tone=Tone.LEAD,
            rows=((play, Button(_("Play together"), Action("stories.together", map_name))),),
            delivery=Delivery.PUBLIC,
        )
    return Screen(
        title=_("Featured this week: {map}", map=map_name),
        text=_(
            "{game}, with a board of its own. Play as often as you like: your best counts.", game=_(game.about.title)
        ),
        fields=(Field(_("Ends"), "", moment=chosen.until),),
        tone=Tone.LEAD,
        rows=((play, Button(_("Leaderboard"), Action("leaderboard.page", KEY))),),
        delivery=Delivery.PUBLIC,
    )


async def end(request: Request, words: str) -> Screen:
    request.require_admin()
    if chosen := request.settings.featured:
        ended = chosen.ended_by(request.now)
        await request.change_settings(lambda settings: replace(settings, featured=ended))
    return notice(_("No map is featured now"), _("Its board stays until you feature another."), tone=Tone.PLAIN)


async def _featurable_games(request: Request, map_name: str) -> list[AnyGame]:
    as_member = request.as_plain_member()
    where = await as_member.maps.find(map_name)
    content = await request.services.contents.get(where.world_hash)
    games = [
        it
        for it in request.catalog.games
        if (it.about.races or it.about.name == STORY) and not why_unsuited(it, content)
    ]
    games = request.turned_on(games)
    if await keeps_secrets(as_member, content, where):
        games = [game for game in games if game.about.has_secrets]
    if not games:
        raise Refused(_("This game does not say who did best, so it cannot have a board."))
    return games


def _in_words(game: AnyGame, best: tuple[bool, int, int]) -> str:
    won, score, turns = best
    if game.about.low_score_leads:
        return ngettext("won in {count} action", "won in {count} actions", score)
    if won:
        return ngettext(
            "won with a score of {score}, in {count} turn", "won with a score of {score}, in {count} turns",
            turns, score=number(score),
        )  # fmt: skip
    return ngettext("score {score}, in {count} turn", "score {score}, in {count} turns", turns, score=number(score))


ROUTES = {"featured.ask": ask, "featured.set": feature, "featured.end": end}
