"""Lets a manager download a map, go back to an earlier version of it, or remove it."""

import re
from contextlib import suppress

from msgspec.structs import replace

from bot.engine import Action, Refused, World, _
from bot.features.library.browse import list_maps, show_map
from bot.games.quest.definition import QuestWorld
from bot.games.quest.file.starter import starter
from bot.games.quest.sheet.starter import as_xlsx
from bot.host.request import Request, Services
from bot.host.screen import Delivery, Download, Screen, question
from bot.storage.tables import guilds, installation, maps, worlds
from bot.workers.pool import SHARED


def may_manage(request: Request) -> bool:
    """Return whether the caller may add and remove maps and stories. Whoever plays in a terminal owns its shelf."""
    return request.caller.guild is not None and (request.manages_maps or request.caller.in_terminal)


def managed_guild(request: Request) -> int:
    """Return the server's id, or raise `Refused` unless the caller manages its maps. Call it for every press too."""
    if request.caller.guild is None:
        raise Refused(_("Maps belong to servers. Use this in a server that has added the bot."))
    if not may_manage(request):
        raise Refused(_("Managing maps takes the Manage Server permission, or the role chosen in /settings."))
    return request.caller.guild


async def download(request: Request, name: str) -> Screen:
    managed_guild(request)
    where, version = await request.maps.find(name), (await request.maps.uploaded()).get(name)
    filename = version.filename if version else request.catalog.bundled[name].path.name
    original = await worlds.original(request.db.long_reads, where.world_hash)
    return _file(name, _("The file, exactly as it was loaded."), filename, original)


async def quest_starter(request: Request, name: str) -> Screen:
    """Send a quest file to start writing from. Given a map's name, it has that map's rooms."""
    content = None
    if name:
        managed_guild(request)
        content = await request.services.contents.get((await request.maps.find(name)).world_hash)
    if isinstance(content, QuestWorld) and content.toml:
        text = _("Edit this in any text editor, and load it with /loadmap under the name {map}.", map=name)
        return _file(name, text, f"{name}.toml", content.toml.encode())
    quest = await request.run(starter, content if isinstance(content, World) else None)
    text = _("Edit this in any text editor, and try it with /loadmap draft:True. Its comments explain it.")
    return _file(_("A quest to start from"), text, "my-quest.toml", quest.encode())


async def sheet_starter(request: Request, words: str) -> Screen:
    text = _("Write a question in each row, and load the sheet with /loadmap. Leave Wrong empty for a typed answer.")
    return _file(_("A quiz to start from"), text, "my-quiz.xlsx", await request.run(as_xlsx))


async def go_back(request: Request, words: str) -> Screen:
    guild = managed_guild(request)
    version, _space, name = words.partition(" ")
    async with request.db.transaction() as tx:
        await tx.lock(guild)
        found = [each for each in await maps.versions(tx, guild, name) if each.version == int(version)]
        if not found:
            raise Refused(_("That version is no longer kept. /maps shows those that are."))
        await maps.use(tx, found[0])
    notice = _("New games use version {version}. Those under way keep their own.", version=version)
    return replace(await show_map(request, name), notice=notice)


async def ask_to_remove(request: Request, name: str) -> Screen:
    managed_guild(request)
    text = _("All versions of {map} will go. Games under way on it can still be finished.", map=name)
    confirm, cancel = Action("maps.remove", f"{request.now} {name}"), Action("maps.show", name)
    return question(_("Remove this map?"), text, confirm, cancel)


async def remove(request: Request, words: str) -> Screen:
    guild = managed_guild(request)
    asked_at, _space, name = words.partition(" ")
    async with request.db.transaction() as tx:
        await tx.lock(guild)
        removed = await maps.remove(tx, guild, name, int(asked_at))
        if removed and (chosen := request.settings.featured) and chosen.map_name == name:
            ended = chosen.ended_by(request.now)
            await guilds.change_settings(tx, guild, lambda settings: replace(settings, featured=ended))
    changed = _("Nothing was removed: {map} has changed since you were asked.", map=name)
    return replace(await list_maps(request), notice=_("Removed {map}.", map=name) if removed else changed)


async def update_suits(services: Services) -> None:
    """Work out again which games suit each uploaded map, if a game has been installed or removed since."""
    db, games = services.db, " ".join(services.catalog.names)
    if await installation.get(db, "games") == games:
        return
    for world_hash in await maps.world_hashes(db.long_reads):
        with suppress(ValueError):  # its format is not installed now
            if content := await services.contents.get(world_hash):
                suited = await services.workers.run(SHARED, services.catalog.suited_games, content)
                async with db.transaction() as tx:
                    await maps.set_suits(tx, world_hash, suited)
    async with db.transaction() as tx:
        await installation.put(tx, "games", games)


def _file(title: str, text: str, filename: str, content: bytes) -> Screen:
    download = Download(re.sub(r"[^\w.-]", "_", filename).lstrip(".") or "map.txt", content)
    return Screen(title=title, text=text, download=download, delivery=Delivery.PRIVATE)


ROUTES = {
    "maps.page": list_maps,
    "maps.show": show_map,
    "maps.file": download,
    "maps.starter": quest_starter,
    "maps.sheet": sheet_starter,
    "maps.use": go_back,
    "maps.ask": ask_to_remove,
    "maps.remove": remove,
}
