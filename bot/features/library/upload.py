"""Answers `/loadmap`. It checks the upload's limits, reads it in a worker, stores it and reports on it."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from functools import partial

from cachetools import TTLCache
from msgspec import Struct
from msgspec.structs import replace

from bot.content.maps import STORY, map_key
from bot.engine import (
    MAX_OPTIONS,
    MAX_ROWS,
    N_,
    Action,
    Button,
    Credits,
    Menu,
    ReadOptions,
    Refused,
    Tone,
    _,
    button_rows,
    length,
    number,
    printable,
    sentences,
    shortened,
)
from bot.features.library import naming
from bot.features.library.browse import cover_of, play_rows, story_buttons, whole_chart
from bot.features.library.check import Verdict, check_upload
from bot.features.library.manage import managed_guild
from bot.features.library.naming import MAX_MAP_NAME, RESERVED_NAMES
from bot.formats.limits import MAX_BYTES
from bot.host.request import Request, Route
from bot.host.screen import Download, Screen, question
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
MAX_WAITING, WAITING_SECONDS = 8, 900  # of the uploads that wait for an answer
SHOWN_REPORT = 1800  # characters; a longer report is attached
_NOT_WAITING = N_("That upload is no longer waiting. If /maps does not have it, load it again.")


class Upload(Struct, frozen=True, kw_only=True):
    filename: str
    size: int
    fetch: Callable[[], Awaitable[bytes]]  # it raises `Refused` if the download fails
    name: str | None = None
    wrap: bool = False
    width: int | None = None
    format: str | None = None
    draft: bool = False
    inside: str | None = None  # which story, in a zip that has several
    source: str = ""  # where in a catalogue it was found
    credits: Credits = Credits()  # as the catalogue has them, which win over the file's own

    def credited(self, verdict: Verdict) -> Verdict:
        """Return the verdict on this upload, with what its catalogue says of it."""
        given = self.credits
        return replace(
            verdict,
            title=given.title or verdict.title,
            author=given.author or verdict.author,
            blurb=given.blurb or verdict.blurb,
            source=self.source,
        )


class _Checked(Struct, frozen=True):
    """Holds an upload that has been read, and the name that it will have."""

    name: str
    filename: str
    draft: bool
    verdict: Verdict


class _Unchosen(Struct, frozen=True):
    """Holds a zip with several stories, until its uploader has chosen one."""

    upload: Upload
    choices: tuple[str, ...]


class Uploader:
    """Checks and stores uploads. One that needs an answer from its uploader waits in memory."""

    def __init__(self) -> None:
        self._servers = KeyedLock()  # so that no server has more than one file being checked
        self._waiting: TTLCache[tuple[int, str], _Checked | _Unchosen] = TTLCache(MAX_WAITING, WAITING_SECONDS)
        self.routes: dict[str, Route] = {"maps.replace": self._confirm, "maps.pick": self._pick}

    async def load(self, request: Request, upload: Upload) -> Screen:
        """Check an upload and store it, and return the report on it or a question about it."""
        await self._admit(request, upload)
        try:
            async with request.slow_work(), asyncio.timeout(TIMEOUT), self._servers[request.caller.guild]:
                data = await upload.fetch()
                verdict = upload.credited(await _check(request, upload, data))
        except TimeoutError:
            raise Busy("that server has too many uploads waiting") from None
        if verdict.choices:
            in_memory = replace(upload, fetch=partial(asyncio.sleep, 0, data))
            return _ask_which(self._keep(request, _Unchosen(in_memory, verdict.choices)), verdict.choices)
        in_use = await request.maps.uploaded()
        name = naming.choose_name(upload.name, upload.inside or upload.filename, verdict, in_use, request.catalog)
        checked = _Checked(name, upload.filename, upload.draft, verdict)
        if verdict.packed is None or not (verdict.playable or upload.draft):
            return _not_loaded(checked)
        _require_usable_name(name)
        if other := naming.other_work(name, verdict, in_use, request.catalog, was_named=bool(upload.name)):
            return _ask_to_replace(self._keep(request, checked), name, other)
        return await _loaded(request, checked)

    def _keep(self, request: Request, waiting: _Checked | _Unchosen) -> str:
        token = secrets.token_hex(8)
        self._waiting[managed_guild(request), token] = waiting
        return token

    async def _confirm(self, request: Request, token: str) -> Screen:
        checked = self._waiting.pop((managed_guild(request), token), None)
        if not isinstance(checked, _Checked):
            raise Refused(_(_NOT_WAITING))
        return await _loaded(request, checked)

    async def _pick(self, request: Request, words: str) -> Screen:
        token, _space, index = words.partition(" ")
        unchosen = self._waiting.pop((managed_guild(request), token), None)
        if not isinstance(unchosen, _Unchosen):
            raise Refused(_(_NOT_WAITING))
        return await self.load(request, replace(unchosen.upload, inside=unchosen.choices[int(index)]))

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


async def _check(request: Request, upload: Upload, data: bytes) -> Verdict:
    options = ReadOptions(upload.width, upload.wrap, upload.format, upload.inside)
    limits = LIMITS if len(data) > SMALL_FILE else replace(LIMITS, long=False)
    try:
        return await request.run(check_upload, request.catalog, data, upload.filename, options, limits=limits)
    except (TooSlow, TooLarge):
        raise Refused(_("Checking the file took too much time or memory. Make it smaller.")) from None
    except JobFailed as failure:
        log.error("Checking %r broke off: %s", upload.filename, failure)
        raise Refused(_("The check of the file broke off. Try again in a moment.")) from None


def _ask_which(token: str, paths: tuple[str, ...]) -> Screen:
    options = [
        Button(printable(path.rpartition("/")[2]), Action("maps.pick", f"{token} {index}"), detail=printable(path))
        for index, path in enumerate(paths[: MAX_ROWS * MAX_OPTIONS])
    ]
    rows = tuple(Menu(_("Which story?"), some) for some in button_rows(options, MAX_OPTIONS))
    return Screen(title=_("Which story?"), text=_("This zip has several. Choose the one to add."), rows=rows)


def _ask_to_replace(token: str, name: str, other_work: str) -> Screen:
    text = _(
        "The name {map} belongs to “{other}”, and this file seems to be a different work. "
        "To keep both, cancel, and load it again with the name option.",
        map=name, other=other_work,
    )  # fmt: skip
    return question(_("Replace it?"), text, Action("maps.replace", token), Action("maps.page", "1"))


def _not_loaded(checked: _Checked) -> Screen:
    may_try = checked.verdict.packed and STORY not in checked.verdict.suits  # a story with errors cannot begin
    as_draft = _("To try it as it is, load it with draft:True.") if may_try else ""
    said = sentences(_("Nothing has changed."), as_draft)
    return _reported(_("{map} was not loaded", map=checked.name), said, checked.verdict, Tone.BAD)


async def _loaded(request: Request, upload: _Checked) -> Screen:
    """Store an upload, and return the report on it."""
    name, verdict = upload.name, upload.verdict
    assert verdict.packed
    stored = await _store(request, upload)
    version, said = stored.version, ""
    if upload.draft:
        said = _("This is draft {version}. Only those who manage maps can play it.", version=version)
    elif version > 1:
        said = _(
            "This is version {version}. Games under way finish on the version that they began on.", version=version
        )
    screen = _reported(_("Loaded {map}", map=name), said, verdict, Tone.GOOD if verdict.clean else Tone.WARY)
    content = await request.services.contents.get(verdict.packed.hash)
    rows = (story_buttons(request, stored),) if STORY in verdict.suits else play_rows(request, name, verdict.suits)
    return replace(screen, chart=whole_chart(content), pictures=cover_of(content), rows=rows)


async def _store(request: Request, upload: _Checked) -> maps.Version:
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
) -> maps.Version:
    """Store a checked file as a map's next version, and return that version."""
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
        blurb=verdict.blurb,
        source=verdict.source,
    )
    await worlds.put(tx, verdict.packed)
    await maps.add(tx, version, VERSIONS_KEPT)
    return version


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
