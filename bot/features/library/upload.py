"""`/loadmap`: check the upload's limits, read it in another process, then store it and report."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import N_, Content, ReadOptions, Refused, Tone, _, length, number, printable, sentences, shortened
from bot.features.library.browse import play_rows, room_count, whole_chart
from bot.features.library.check import Report, check_in_process, report_lines
from bot.features.library.manage import managed_guild
from bot.formats.limits import MAX_BYTES
from bot.host.host import Host
from bot.host.limits import RateLimit
from bot.host.maps import map_key
from bot.host.request import Caller, Request
from bot.host.screen import Download, Screen, notice
from bot.storage.database import Connection
from bot.storage.tables import maps, worlds

MAX_MAPS = 100
MAX_MAP_NAME = 40  # in UTF-16 units; it is part of a button's id
VERSIONS_KEPT = 20
UPLOADS, UPLOAD_SECONDS = 120, 600  # for each person
READERS = 2  # child processes at once
TIMEOUT = 60.0
SHOWN_REPORT = 1800  # characters; a longer report is attached

_ADMITTED = Screen(title="")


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


class Uploader:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._rate = RateLimit(UPLOADS, UPLOADS / UPLOAD_SECONDS, time.monotonic)
        self._readers = asyncio.Semaphore(READERS)

    async def load(self, caller: Caller, upload: Upload) -> Screen:
        """Two short requests, so that the slow part between them delays none of the admin's own turns."""
        answer = await self._host.serve(caller, lambda request: self._admit(request, upload))
        if replace(answer, plain=False) != _ADMITTED:
            return answer
        try:
            async with asyncio.timeout(2 * TIMEOUT), self._readers:
                data = await upload.fetch()
                if data is None:
                    return notice(_("Not loaded"), _("Discord would not hand over the file. Upload it again."))
                options = ReadOptions(upload.width, upload.wrap, upload.format)
                report = await check_in_process(data, upload.filename, options, TIMEOUT)
        except TimeoutError:
            return notice(_("Not loaded"), _("Too many maps are being checked just now. Try again in a minute."))
        return await self._host.serve(caller, lambda request: _answer(request, upload, data, report))

    async def _admit(self, request: Request, upload: Upload) -> Screen:
        guild, name = managed_guild(request), upload.map_name
        if upload.size > MAX_BYTES:
            large = N_("The file is {size} bytes, and the limit is {most} MiB. Make it smaller.")
            raise Refused(_(large, size=number(upload.size), most=MAX_BYTES >> 20))
        if not 0 < length(name) <= MAX_MAP_NAME:
            raise Refused(
                _("A map's name has 1 to {most} characters. Give one with the name option.", most=MAX_MAP_NAME)
            )
        if name in request.catalog.bundled and not await maps.versions(request.db, guild, name):
            taken = _(
                "{map} is a bundled map, which cannot be replaced. Choose another with the name option.", map=name
            )
            raise Refused(taken)
        await _require_room(request.db, guild, name)
        if not self._rate.allows(request.caller.id):
            raise Refused(_("The limit is {most} uploads in 10 minutes. Wait a little.", most=UPLOADS))
        return _ADMITTED


async def _answer(request: Request, upload: Upload, data: bytes, report: Report) -> Screen:
    content, name = report.content, upload.map_name
    if content is None or not (report.playable or upload.draft):
        said = sentences(
            _("Nothing has changed."), _("To try it as it is, load it with draft:True.") if content else ""
        )
        return _reported(_("{map} was not loaded", map=name), said, report, Tone.BAD)
    version, said = await _store(request, upload, data, report, content), ""
    if upload.draft:
        said = _("This is draft {version}. Only those who manage maps can play it.", version=version)
    elif version > 1:
        said = _(
            "This is version {version}. Games under way finish on the version that they began on.", version=version
        )
    screen = _reported(
        _("Loaded {map}", map=name), said, report, Tone.WARY if report.warnings or report.errors else Tone.GOOD
    )
    return replace(screen, chart=whole_chart(content), rows=play_rows(request.catalog, name, report.suits))


async def _store(request: Request, upload: Upload, data: bytes, report: Report, content: Content) -> int:
    guild, name, packed = managed_guild(request), upload.map_name, worlds.pack(content, data)
    async with request.db.transaction() as tx:
        await tx.lock(guild)
        await _require_room(tx, guild, name)
        latest = 1 + max((each.version for each in await maps.versions(tx, guild, name)), default=0)
        version = maps.Version(
            guild_id=guild,
            name=name,
            version=latest,
            world_hash=packed.hash,
            filename=printable(shortened(upload.filename, 255)),
            format=report.format,
            rooms=room_count(content),
            suits=" ".join(report.suits),
            draft=int(upload.draft),
            loaded_at=request.now,
        )
        await worlds.put(tx, packed)
        await maps.add(tx, version, VERSIONS_KEPT)
    return latest


async def _require_room(db: Connection, guild: int, name: str) -> None:
    names = {version.name for version in await maps.playable(db, guild, drafts=True)}
    if name not in names and len(names) >= MAX_MAPS:
        raise Refused(_("This server has {most} maps, which is the limit. Remove one in /maps first.", most=MAX_MAPS))


def _reported(title: str, said: str, report: Report, tone: Tone) -> Screen:
    text = "\n".join(report_lines(report))
    if len(text) <= SHOWN_REPORT:
        return Screen(title=title, notice=said, text=text, tone=tone)
    opening = text[:SHOWN_REPORT].rpartition("\n")[0] + "\n\n" + _("The whole report is in the attached file.")
    whole = Download("report.txt", printable(text).encode())
    return Screen(title=title, notice=said, text=opening, tone=tone, download=whole)
