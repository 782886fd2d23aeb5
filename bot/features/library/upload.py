"""Answers `/loadmap`. It checks the upload's limits, reads it in a worker, stores it and reports on it."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from functools import partial

from cachetools import TTLCache
from msgspec import Struct
from msgspec.structs import replace

from bot.content.maps import map_key
from bot.engine import N_, Action, ReadOptions, Refused, Tone, _, length, number, printable, sentences, shortened
from bot.features.library import naming
from bot.features.library.browse import cover_of, play_rows, whole_chart
from bot.features.library.check import Verdict, check_upload
from bot.features.library.manage import managed_guild
from bot.features.library.naming import MAX_MAP_NAME, RESERVED_NAMES
from bot.formats.limits import MAX_BYTES
from bot.host.host import Host
from bot.host.request import Caller, Request
from bot.host.screen import Download, Screen, notice, question
from bot.storage.database import Connection
from bot.storage.tables import maps, worlds
from bot.timing.limits import KeyedLock, Rate
from bot.workers.jobs import Busy, JobFailed, Limits, TooLarge, TooSlow

log = logging.getLogger(__name__)

MAX_MAPS = 100
QUOTA = 200 << 20  # bytes of one server's files in a binary format
VERSIONS_KEPT = 20
UPLOADS = Rate("upload", burst=120, seconds_each=5)  # for each person
LIMITS = Limits(seconds=60, memory_mib=1024, wait=120, long=True)
SMALL_FILE = 32 << 10  # bytes: its check need not queue behind the large ones
TIMEOUT = 600.0  # for all of it, within the 15 minutes in which Discord takes an answer
MAX_UNCONFIRMED, CONFIRM_SECONDS = 8, 900  # of the uploads that wait for Confirm
SHOWN_REPORT = 1800  # characters; a longer report is attached


class Upload(Struct, frozen=True, kw_only=True):
    filename: str
    size: int
    fetch: Callable[[], Awaitable[bytes | None]]  # None if the download fails
    name: str | None = None
    wrap: bool = False
    width: int | None = None
    format: str | None = None
    draft: bool = False


class _Checked(Struct, frozen=True):
    """Holds an upload that has been read, and the name that it will have."""

    name: str
    filename: str
    draft: bool
    verdict: Verdict


class Uploader:
    def __init__(self) -> None:
        self._servers = KeyedLock()  # so that no server has more than one file in memory
        self._unconfirmed: TTLCache[tuple[int, str], _Checked] = TTLCache(MAX_UNCONFIRMED, CONFIRM_SECONDS)

    async def load(self, host: Host, caller: Caller, upload: Upload) -> Screen:
        """Answer `/loadmap`. It does not queue with the admin's own turns, so that it delays none of them."""
        return await host.serve(caller, partial(self._load, upload), in_order=False)

    async def _load(self, upload: Upload, request: Request) -> Screen:
        await self._admit(request, upload)
        try:
            with request.deadline.paused():
                async with asyncio.timeout(TIMEOUT), self._servers[request.caller.guild]:
                    verdict = await _check(request, upload)
        except TimeoutError:
            raise Busy("that server has too many uploads waiting") from None
        if isinstance(verdict, Screen):
            return verdict
        in_use = await request.maps.uploaded()
        name = naming.choose_name(upload.name, upload.filename, verdict, in_use)
        checked = _Checked(name, upload.filename, upload.draft, verdict)
        if verdict.packed is None or not (verdict.playable or upload.draft):
            return _not_loaded(checked)
        _require_usable_name(name)
        other = naming.other_work(name, verdict, in_use, request.catalog, was_named=bool(upload.name))
        return self._ask(request, checked, other) if other else await _loaded(request, checked)

    def _ask(self, request: Request, checked: _Checked, other_work: str) -> Screen:
        """Ask before an upload takes the name of a different work. The file waits in memory for the answer."""
        token = secrets.token_hex(8)
        self._unconfirmed[managed_guild(request), token] = checked
        text = _(
            "The name {map} belongs to “{other}”, and this file seems to be a different work. "
            "To keep both, cancel, and load it again with the name option.",
            map=checked.name, other=other_work,
        )  # fmt: skip
        return question(_("Replace it?"), text, Action("maps.replace", token), Action("maps.page", "1"))

    async def confirm(self, request: Request, token: str) -> Screen:
        checked = self._unconfirmed.pop((managed_guild(request), token), None)
        if checked is None:
            raise Refused(_("That upload is no longer waiting. If /maps does not have it, load it again."))
        return await _loaded(request, checked)

    async def _admit(self, request: Request, upload: Upload) -> None:
        managed_guild(request)
        if upload.size > (most := request.catalog.max_bytes):
            large = N_("The file is {size} bytes, and the limit is {map} MiB for a map, or {story} MiB for a story.")
            raise Refused(_(large, size=number(upload.size), map=MAX_BYTES >> 20, story=most >> 20))
        if upload.name:
            _require_usable_name(map_key(upload.name))
        if not request.services.allows(UPLOADS, request.caller.id):
            raise Refused(_("The limit is {most} uploads in 10 minutes. Wait a little.", most=UPLOADS.burst))


def _require_usable_name(name: str) -> None:
    if not 0 < length(name) <= MAX_MAP_NAME:
        raise Refused(_("A map's name has 1 to {most} characters. Give one with the name option.", most=MAX_MAP_NAME))
    if name in RESERVED_NAMES:
        raise Refused(
            _("{map} is a bundled map, which cannot be replaced. Choose another with the name option.", map=name)
        )


async def _check(request: Request, upload: Upload) -> Verdict | Screen:
    data, options = await upload.fetch(), ReadOptions(upload.width, upload.wrap, upload.format)
    if data is None:
        return notice(_("Not loaded"), _("Discord would not hand over the file. Upload it again."))
    limits = LIMITS if len(data) > SMALL_FILE else replace(LIMITS, long=False)
    try:
        return await request.run(check_upload, request.catalog, data, upload.filename, options, limits=limits)
    except (TooSlow, TooLarge):
        return notice(_("Not loaded"), _("Checking the file took too much time or memory. Make it smaller."))
    except JobFailed as failure:
        log.error("Checking %r broke off: %s", upload.filename, failure)
        return notice(_("Not loaded"), _("The check of the file broke off. Try again in a moment."))


def _not_loaded(checked: _Checked) -> Screen:
    as_draft = _("To try it as it is, load it with draft:True.") if checked.verdict.packed else ""
    said = sentences(_("Nothing has changed."), as_draft)
    return _reported(_("{map} was not loaded", map=checked.name), said, checked.verdict, Tone.BAD)


async def _loaded(request: Request, upload: _Checked) -> Screen:
    """Store an upload, and return the report on it."""
    name, verdict = upload.name, upload.verdict
    assert verdict.packed
    version, said = await _store(request, upload), ""
    if upload.draft:
        said = _("This is draft {version}. Only those who manage maps can play it.", version=version)
    elif version > 1:
        said = _(
            "This is version {version}. Games under way finish on the version that they began on.", version=version
        )
    screen = _reported(_("Loaded {map}", map=name), said, verdict, Tone.GOOD if verdict.clean else Tone.WARY)
    content = await request.services.contents.get(verdict.packed.hash)
    rows = play_rows(request.catalog, name, verdict.suits)
    return replace(screen, chart=whole_chart(content), pictures=cover_of(content), rows=rows)


async def _store(request: Request, upload: _Checked) -> int:
    guild, name, verdict = managed_guild(request), upload.name, upload.verdict
    async with request.db.transaction() as tx:
        await tx.lock(guild)
        await _require_capacity(tx, guild, name)
        if verdict.quota_bytes and await maps.quota_used(tx, guild) + verdict.quota_bytes > QUOTA:
            full = N_(
                "This server’s stories may take {most} MiB, counting old versions, and removed ones that someone has a "
                "game of. Remove one in /maps first."
            )
            raise Refused(_(full, most=QUOTA >> 20))
        return await add_version(tx, guild, name, upload.filename, verdict, request.now, draft=upload.draft)


async def add_version(
    tx: Connection, guild: int, name: str, filename: str, verdict: Verdict, now: int, *, draft: bool = False
) -> int:
    """Store a checked file as a map's next version, and return the version's number."""
    assert verdict.packed
    version = maps.Version(
        guild_id=guild,
        name=name,
        version=1 + max((each.version for each in await maps.versions(tx, guild, name)), default=0),
        world_hash=verdict.packed.hash,
        filename=printable(shortened(filename, 255)),
        format=verdict.format,
        rooms=verdict.rooms,
        suits=" ".join(verdict.suits),
        draft=int(draft),
        loaded_at=now,
        title=verdict.title,
        author=verdict.author,
        quota_bytes=verdict.quota_bytes,
    )
    await worlds.put(tx, verdict.packed)
    await maps.add(tx, version, VERSIONS_KEPT)
    return version.version


async def _require_capacity(db: Connection, guild: int, name: str) -> None:
    names = {version.name for version in await maps.playable(db, guild, drafts=True) if version.guild_id == guild}
    if name not in names and len(names) >= MAX_MAPS:
        raise Refused(_("This server has {most} maps, which is the limit. Remove one in /maps first.", most=MAX_MAPS))


def _reported(title: str, said: str, verdict: Verdict, tone: Tone) -> Screen:
    text = verdict.text
    if len(text) <= SHOWN_REPORT:
        return Screen(title=title, notice=said, text=text, tone=tone)
    opening = text[:SHOWN_REPORT].rpartition("\n")[0] + "\n\n" + _("The whole report is in the attached file.")
    whole = Download("report.txt", printable(text).encode())
    return Screen(title=title, notice=said, text=opening, tone=tone, download=whole)
