"""What a manager can do with a map: take its file, go back a version, remove it."""

import asyncio
import re

from msgspec.structs import replace

from bot.engine.action import Action, Refused
from bot.engine.screen import Delivery, Download, Screen
from bot.host import catalog
from bot.host.bundled import BUNDLED
from bot.host.library.browsing import list_maps, show_map
from bot.host.notices import question
from bot.host.visit import Visit
from bot.storage.tables import maps, worlds


def managed_guild(visit: Visit) -> int:
    """Checked on every press too, since Discord's own permission for a command is only a default."""
    if visit.visitor.guild is None:
        raise Refused("Maps belong to servers. Use this in a server that has added the bot.")
    if not visit.manages_maps:
        raise Refused("Managing maps takes the Manage Server permission, or the role chosen in /settings.")
    return visit.visitor.guild


async def download(visit: Visit, name: str) -> Screen:
    managed_guild(visit)
    where, version = await catalog.find_map(visit, name), (await catalog.uploaded(visit)).get(name)
    filename = version.filename if version else BUNDLED[name].filename
    return _file(
        name, "The file, exactly as it was loaded.", filename, await worlds.original(visit.db, where.world_hash)
    )


async def quest_starter(visit: Visit, name: str) -> Screen:
    """With a map's name, it starts from that map's rooms."""
    from bot.games.quest.file.reader import starter  # the readers are of no use until someone loads or plays a map

    world = None
    if name:
        managed_guild(visit)
        world = await visit.services.shelf.world((await catalog.find_map(visit, name)).world_hash)
    text = "Edit this in any text editor, and try it with /loadmap draft:True. Its comments explain it."
    return _file("A quest to start from", text, "my-quest.toml", (await asyncio.to_thread(starter, world)).encode())


async def go_back(visit: Visit, words: str) -> Screen:
    guild = managed_guild(visit)
    number, _, name = words.partition(" ")
    async with visit.db.transaction() as tx:
        await tx.lock(guild)
        found = [each for each in await maps.versions(tx, guild, name) if each.version == int(number)]
        if not found:
            raise Refused("That version is no longer kept. /maps shows those that are.")
        await maps.use(tx, found[0])
    return await show_map(visit, name, notice=f"New games use version {number}. Those under way keep their own.")


async def ask_to_remove(visit: Visit, name: str) -> Screen:
    managed_guild(visit)
    text = f"All versions of {name} will go. Games under way on it can still be finished."
    return question("Remove this map?", text, Action("maps.remove", f"{visit.now} {name}"), Action("maps.show", name))


async def remove(visit: Visit, words: str) -> Screen:
    guild = managed_guild(visit)
    asked_at, _, name = words.partition(" ")
    async with visit.db.transaction() as tx:
        await tx.lock(guild)
        removed = await maps.remove(tx, guild, name, int(asked_at))
    notice = f"Removed {name}." if removed else f"Nothing was removed: {name} has changed since you were asked."
    return replace(await list_maps(visit), notice=notice)


def _file(title: str, text: str, filename: str, content: bytes) -> Screen:
    download = Download(re.sub(r"[^\w.-]", "_", filename).lstrip(".") or "map.txt", content)
    return Screen(title=title, text=text, download=download, delivery=Delivery.PRIVATE)
