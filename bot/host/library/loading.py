"""`/loadmap`: admit the upload, read it away from everyone's play, then store it and report."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from bot.engine.action import Refused
from bot.engine.screen import Download, Screen, Tone
from bot.engine.text import printable, shortened
from bot.engine.world import World
from bot.formats import FORMATS as FORMATS
from bot.formats import Options
from bot.formats.limits import MAX_BYTES
from bot.host.bundled import BUNDLED
from bot.host.catalog import map_key
from bot.host.crowd import RateLimit
from bot.host.host import Host
from bot.host.inspection import Report, inspect_apart, report_lines
from bot.host.library.browsing import play_buttons, whole_chart
from bot.host.library.keeping import managed_guild
from bot.host.notices import notice
from bot.host.visit import Visit, Visitor
from bot.storage.database import Connection
from bot.storage.tables import maps, worlds

MAX_MAPS = 100
MAX_MAP_NAME = 40  # in UTF-16 units; it travels in a button's id
VERSIONS_KEPT = 20
UPLOADS, UPLOAD_SECONDS = 120, 600  # for each person
READERS = 2  # child processes at once
PATIENCE = 60.0
SHOWN_REPORT = 1800  # characters; a longer report is attached

_ADMITTED = "Admitted"


class Upload(Struct, frozen=True, kw_only=True):
    filename: str
    size: int
    fetch: Callable[[], Awaitable[bytes | None]]  # None if the download fails
    name: str | None = None
    wrap: bool = False
    width: int | None = None
    format: str | None = None
    draft: bool = False

    @property
    def map_name(self) -> str:
        return map_key(self.name or PurePosixPath(self.filename).stem)


class Loader:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._rate = RateLimit(UPLOADS, UPLOADS / UPLOAD_SECONDS, time.monotonic)
        self._readers = asyncio.Semaphore(READERS)

    async def load(self, visitor: Visitor, upload: Upload) -> Screen:
        """Two short visits, so that the slow part between them holds up none of the admin's own turns."""
        answer = await self._host.serve(visitor, lambda visit: self._admit(visit, upload))
        if answer.title != _ADMITTED:
            return answer
        try:
            async with asyncio.timeout(2 * PATIENCE), self._readers:
                data = await upload.fetch()
                if data is None:
                    return notice("Not loaded", "Discord would not hand over the file. Upload it again.")
                options = Options(upload.width, upload.wrap, upload.format)
                report = await inspect_apart(data, upload.filename, options, PATIENCE)
        except TimeoutError:
            return notice("Not loaded", "Too many maps are being checked just now. Try again in a minute.")
        return await self._host.serve(visitor, lambda visit: _answer(visit, upload, data, report))

    async def _admit(self, visit: Visit, upload: Upload) -> Screen:
        guild, name = managed_guild(visit), upload.map_name
        if upload.size > MAX_BYTES:
            raise Refused(
                f"The file is {upload.size:,} bytes, and the limit is {MAX_BYTES >> 20} MiB. Make it smaller."
            )
        if not 0 < len(name.encode("utf-16-le")) // 2 <= MAX_MAP_NAME:
            raise Refused(f"A map's name has 1 to {MAX_MAP_NAME} characters. Give one with the name option.")
        if name in BUNDLED and not await maps.versions(visit.db, guild, name):
            raise Refused(f"{name} is a bundled map, which cannot be replaced. Choose another with the name option.")
        await _require_room(visit.db, guild, name)
        if not self._rate.allows(visit.visitor.id):
            raise Refused(f"The limit is {UPLOADS} uploads in {UPLOAD_SECONDS // 60} minutes. Wait a little.")
        return Screen(title=_ADMITTED)


async def _answer(visit: Visit, upload: Upload, data: bytes, report: Report) -> Screen:
    world, name = report.world, upload.map_name
    if world is None or not (report.playable or upload.draft):
        advice = " To try it as it is, load it with draft:True." if world else ""
        return _reported(f"{name} was not loaded", f"Nothing has changed.{advice}", report, Tone.BAD)
    number = await _store(visit, upload, data, report, world)
    if upload.draft:
        said = f"This is draft {number}. Only those who manage maps can play it."
    else:
        said = f"This is version {number}. Games under way finish on the version that they began on." * (number > 1)
    screen = _reported(f"Loaded {name}", said, report, Tone.WARY if report.warnings or report.errors else Tone.GOOD)
    return replace(screen, chart=whole_chart(world), rows=(play_buttons(name, report.suits),) if report.suits else ())


async def _store(visit: Visit, upload: Upload, data: bytes, report: Report, world: World) -> int:
    guild, name, packed = managed_guild(visit), upload.map_name, worlds.pack(world, data)
    async with visit.db.transaction() as tx:
        await tx.lock(guild)
        await _require_room(tx, guild, name)
        number = 1 + max((each.version for each in await maps.versions(tx, guild, name)), default=0)
        version = maps.Version(
            guild_id=guild,
            name=name,
            version=number,
            world_hash=packed.hash,
            filename=printable(shortened(upload.filename, 255)),
            format=report.format,
            rooms=len(world.rooms),
            suits=" ".join(report.suits),
            draft=int(upload.draft),
            loaded_at=visit.now,
        )
        await worlds.put(tx, packed)
        await maps.add(tx, version, VERSIONS_KEPT)
    return number


async def _require_room(db: Connection, guild: int, name: str) -> None:
    names = {version.name for version in await maps.playable(db, guild, drafts=True)}
    if name not in names and len(names) >= MAX_MAPS:
        raise Refused(f"This server has {MAX_MAPS} maps, which is the limit. Remove one in /maps first.")


def _reported(title: str, said: str, report: Report, tone: Tone) -> Screen:
    text = "\n".join(report_lines(report))
    if len(text) <= SHOWN_REPORT:
        return Screen(title=title, notice=said, text=text, tone=tone)
    opening = text[:SHOWN_REPORT].rpartition("\n")[0] + "\n\nThe whole report is in the attached file."
    whole = Download("report.txt", printable(text).encode())
    return Screen(title=title, notice=said, text=opening, tone=tone, download=whole)
