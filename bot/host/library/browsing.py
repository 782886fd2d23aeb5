"""`/maps`: the list, and one map's page."""

from collections.abc import Iterable
from datetime import UTC, datetime

from bot.engine.action import Action
from bot.engine.chart import Chart
from bot.engine.screen import Button, Field, Menu, Row, Screen, Tone
from bot.engine.text import counted, listed
from bot.engine.world import World
from bot.host import catalog
from bot.host.bundled import BUNDLED
from bot.host.menus import start_action
from bot.host.paging import Page, number_in
from bot.host.visit import Visit
from bot.storage.tables import maps
from bot.storage.tables.maps import Version

MAPS_A_PAGE = 12
ALL_MAPS = Button("All maps", Action("maps.page", "1"))


async def list_maps(visit: Visit, words: str = "") -> Screen:
    own = await catalog.uploaded(visit)
    about = {name: f"{_facts(version)}, for {listed(version.suits.split())}" for name, version in own.items()}
    about |= {name: f"{entry.blurb}, for {listed(entry.suits)}" for name, entry in BUNDLED.items() if name not in own}
    page = Page.of(len(about), MAPS_A_PAGE, number_in(words, 1))
    shown = list(about.items())[page.offset : page.offset + page.size]
    options = tuple(Button(name, Action("maps.show", name), detail=facts) for name, facts in shown)
    paging: tuple[Row, ...] = (page.buttons("maps.page"),) if page.count > 1 else ()
    return Screen(
        title="Maps",
        text="\n".join(f"{name}: {facts}" for name, facts in shown),
        footer=f"{str(page).capitalize()} · admins add maps with /loadmap",
        rows=(Menu("Open a map", options), *paging, (Button("Quest starter", Action("maps.starter")),)),
    )


async def show_map(visit: Visit, name: str, *, notice: str = "") -> Screen:
    """Anyone can play from here. Only a manager sees the picture, which would spoil the map."""
    where = await catalog.find_map(visit, name)
    world = await visit.services.shelf.world(where.world_hash)
    version = (await catalog.uploaded(visit)).get(name)
    rows: list[Row] = [play_buttons(name, version.suits.split() if version else BUNDLED[name].suits)]
    tools = [ALL_MAPS]
    if visit.manages_maps:
        tools.append(Button("Original file", Action("maps.file", name)))
        if world.quest is None:
            tools.append(Button("Make it a quest", Action("maps.starter", name)))
        if version:
            tools.append(Button("Remove", Action("maps.ask", name), tone=Tone.BAD))
            rows.append(await _other_versions(visit, version))
    return Screen(
        title=name,
        notice=notice,
        text=world.title if version else BUNDLED[name].blurb,
        fields=(Field("Version", _facts(version) if version else f"Bundled, {counted(len(world.rooms), 'room')}"),),
        chart=whole_chart(world) if visit.manages_maps else None,
        rows=(*filter(None, rows), tuple(tools)),
    )


def play_buttons(name: str, games: Iterable[str]) -> tuple[Button, ...]:
    """The game that the map was most likely made for comes first."""
    ordered = sorted(games, key=lambda game: game != "quest")
    return tuple(Button(f"Play {game}", start_action(catalog.about(game), name), tone=Tone.LEAD) for game in ordered)


def whole_chart(world: World) -> Chart:
    return Chart(world=world, here=world.start, whole=True)


async def _other_versions(visit: Visit, current: Version) -> Menu:
    options = [
        Button(
            f"Version {each.version}",
            Action("maps.use", f"{each.version} {each.name}"),
            detail=f"{_facts(each)}, {datetime.fromtimestamp(each.loaded_at, UTC):%Y-%m-%d}, from {each.filename}",
        )
        for each in await maps.versions(visit.db, current.guild_id, current.name)
        if each != current
    ]
    return Menu("Go back to a version", tuple(options))


def _facts(version: Version) -> str:
    return f"{'Draft' if version.draft else 'Version'} {version.version}, {counted(version.rooms, 'room')}"
