"""Answers `/maps`, with the list of maps and a page for each."""

from collections.abc import Iterable
from datetime import UTC, datetime

from bot.content.maps import STORY, credited
from bot.engine import Action, Chart, Content, Credits, Picture, World, _, isolated, listed, ngettext
from bot.engine.i18n import labelled
from bot.engine.screen import MAX_BUTTONS, MAX_OPTIONS, Button, Field, Menu, Row, Tone, button_rows
from bot.features.library.check import room_count
from bot.features.spoilers.checks import keeps_secrets
from bot.games.quest.definition import QuestWorld
from bot.host.card import start_action
from bot.host.paging import Page, number_in
from bot.host.request import Request
from bot.host.screen import Screen
from bot.storage.tables import maps
from bot.storage.tables.maps import Version

MAPS_PER_PAGE = 12
_ROWS_OF_GAMES = 3


async def list_maps(request: Request, words: str = "") -> Screen:
    found = {name: _described(it) for name, it in (await request.maps.uploaded()).items()}
    for name, games in (await request.services.contents.bundled_suits()).items():
        found.setdefault(name, _for_games(_(request.catalog.bundled[name].blurb), games))
    page = Page.of(len(found), MAPS_PER_PAGE, number_in(words, 1))
    shown = {name: found[name] for name in page.cut([*found])}
    options = tuple(Button(name, Action("maps.show", name), detail=facts) for name, facts in shown.items())
    starters = Button(_("Quiz starter"), Action("maps.sheet")), Button(_("Quest starter"), Action("maps.starter"))
    return Screen(
        title=_("Maps, quests and stories"),
        text="\n".join(labelled(isolated(name), facts) for name, facts in shown.items()),
        footer=f"{page} · " + _("admins add more with /loadmap and /stories"),
        rows=(Menu(_("Open one"), options), *page.rows("maps.page"), starters),
    )


async def show_map(request: Request, name: str) -> Screen:
    """Show a map's page. Anyone can play from it, but only a manager sees the picture, which would spoil the map."""
    where = await request.maps.find(name)
    content = await where.content(request.services.contents)
    version = (await request.maps.uploaded()).get(name)
    games = version.suits.split() if version else (await request.services.contents.bundled_suits())[name]
    if await keeps_secrets(request, content, where):
        games = [
            game for game in games if game in request.catalog.names and request.catalog.find(game).about.has_secrets
        ]
    rows = list(play_rows(request, name, games))
    tools = [Button(_("All maps"), Action("maps.page", "1"))]
    if request.manages_maps:
        tools.append(Button(_("Original file"), Action("maps.file", name)))
        if type(content) is World:
            tools.append(Button(_("Make it a quest"), Action("maps.starter", name)))
        if isinstance(content, QuestWorld) and content.toml:
            tools.append(Button(_("As TOML"), Action("maps.starter", name)))
        if version and version.guild_id != maps.LIBRARY:
            tools.append(Button(_("Remove"), Action("maps.ask", name), tone=Tone.BAD))
            rows.append(await _other_versions(request, version))
    if request.caller.is_admin and not (version and version.draft):
        tools.append(
            Button(_("Feature it") if STORY in games else _("Feature for a week"), Action("featured.ask", name))
        )
    facts = version_in_words(version) if version else _with_rooms(_("Bundled"), room_count(content))
    credits = content.credits() if content else Credits()
    author = (Field(_("Author"), credits.author),) if credits.author else ()
    return Screen(
        title=name,
        text=credits.title if version else _(request.catalog.bundled[name].blurb),
        fields=(*author, Field(_("Version"), facts)),
        pictures=cover_of(content),
        chart=whole_chart(content) if request.manages_maps else None,
        rows=(*rows, tuple(tools)),
    )


def play_rows(request: Request, name: str, names: Iterable[str]) -> tuple[Row, ...]:
    """Return a Play button for each game. One with its own kind of content is first: the file was made for it."""
    offered = (it for it in names if it in request.catalog.names and it not in request.settings.off)
    games = sorted(map(request.catalog.find, offered), key=lambda it: it.content_type is World)
    buttons = [
        Button(_("Play {game}", game=_(it.about.name)), start_action(it.about, name), tone=Tone.LEAD) for it in games
    ]
    if len(buttons) <= _ROWS_OF_GAMES * MAX_BUTTONS:
        return button_rows(buttons)
    return tuple(Menu(_("Play"), options) for options in button_rows(buttons, MAX_OPTIONS)[:_ROWS_OF_GAMES])


def story_buttons(request: Request, story: Version) -> tuple[Button, ...]:
    """Return Play, and where they can work Play together and Announce."""
    if STORY in request.settings.off:
        return ()
    buttons = [Button(_("Play"), Action("play.open", story.name), tone=Tone.GOOD)]
    if request.caller.guild and not request.caller.in_terminal and not story.draft:
        if "parties" not in request.settings.off:
            buttons.append(Button(_("Play together"), Action("stories.together", story.name), tone=Tone.LEAD))
        if request.manages_maps:
            buttons.append(Button(_("Announce"), Action("stories.announce", story.name)))
    return tuple(buttons)


def whole_chart(content: Content | None) -> Chart | None:
    if isinstance(content, World) and content.directions:
        return Chart(world=content, here=content.start, whole=True)
    return None


def cover_of(content: Content | None) -> tuple[Picture, ...]:
    cover = content.credits().cover if content else None
    return (cover,) if cover else ()


async def _other_versions(request: Request, current: Version) -> Menu:
    options = []
    for each in await maps.versions(request.db, current.guild_id, current.name):
        if each != current:
            day = datetime.fromtimestamp(each.loaded_at, UTC).date()
            detail = _("{map}, {date}, from {file}", map=version_in_words(each), date=day, file=each.filename)
            label = _("Version {version}", version=each.version)
            options.append(Button(label, Action("maps.use", f"{each.version} {each.name}"), detail=detail))
    return Menu(_("Go back to a version"), tuple(options))


def _described(it: Version) -> str:
    if it.suits_game(STORY) and not it.draft:
        return _("{title} ({details})", title=credited(it), details=_("story")) if it.title else _("story")
    details = version_in_words(it)
    named = _("{title} ({details})", title=credited(it), details=details) if it.title else details
    return _for_games(named, it.suits.split())


def _for_games(described: str, games: Iterable[str]) -> str:
    return _("{map}, for {games}", map=described, games=listed(map(_, games)))


def version_in_words(it: Version) -> str:
    if it.guild_id == maps.LIBRARY:
        return _with_rooms(_("In the bot’s library"), it.rooms)
    name = _("Draft {version}", version=it.version) if it.draft else _("Version {version}", version=it.version)
    return _with_rooms(name, it.rooms)


def _with_rooms(text: str, rooms: int) -> str:
    return ngettext("{map}, {count} room", "{map}, {count} rooms", rooms, map=text) if rooms else text
