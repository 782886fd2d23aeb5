"""Shows a story that IFDB lists, and adds it to a server from the IF Archive."""

from collections.abc import Awaitable, Callable
from functools import partial
from hashlib import sha256
from pathlib import PurePosixPath

from cachetools import LRUCache
from msgspec.structs import replace

from bot.engine import N_, Action, Button, Credits, Field, Refused, Tone, _, length, ngettext, number
from bot.features.library.manage import managed_guild, may_manage
from bot.features.library.upload import Upload, Uploader
from bot.features.stories import shelf
from bot.features.stories.addresses import Source, source_at
from bot.features.stories.listings import Listing
from bot.features.stories.sites import Sites
from bot.host.request import Request, Route
from bot.host.screen import Screen, question
from bot.storage.tables.maps import Version
from bot.timing.limits import KeyedLock

TERMS = N_(
    "This downloads the story from the IF Archive. It stays its author’s work. If it has no licence of its own, it is "
    "for personal use only, so add it only where its author would be content to have it played."
)
_MAX_SOURCE = 52  # characters that fit in a button's id, beside its verb

SourceHandler = Callable[[Request, Source], Awaitable[Screen]]


class StoryAdder:
    """Takes a manager from a story's listing, past the terms, to its page on the server's shelf."""

    def __init__(self, sites: Sites, uploader: Uploader) -> None:
        self._sites, self._uploader = sites, uploader
        self._long_sources: LRUCache[str, Source] = LRUCache(1000)
        self._servers = KeyedLock()  # so that a double press adds a story once
        self.routes: dict[str, Route] = {
            "stories.view": partial(self._by_words, self.show),
            "stories.terms": partial(self._by_words, self._ask),
            "stories.add": partial(self._by_words, self._add),
        }

    async def show_address(self, request: Request, address: str) -> Screen:
        return await self.show(request, require_source(address))

    async def show(self, request: Request, source: Source) -> Screen:
        """Show a story's listing with an Add button or the reason for none, or its own page if it is here already."""
        listing = await self._listing(request, source)
        if version := await added_from(request, listing.source):
            return await shelf.show_story(request, version.name)
        obstacle = listing.why_unplayable() or ("" if may_manage(request) else _who_can_add(request))
        add = Button(_("Add"), Action("stories.terms", self._words_for(listing.source)), tone=Tone.GOOD)
        back = Button(_("All stories"), Action("stories.page", "1"))
        author = (Field(_("Author"), listing.author),) if listing.author else ()
        return Screen(
            title=listing.title,
            notice=obstacle,
            text=listing.blurb,
            links=shelf.credit_links(listing.source),
            fields=(*author, *figures(listing)),
            footer=shelf.credit_footer(listing.source),
            tone=Tone.WARY if obstacle else Tone.LEAD,
            rows=((add, back) if listing.file else (back,),),
        )

    async def fetch(self, request: Request, source: Source, inside: str | None = None) -> Version | Screen:
        """Download a story, check it as `/loadmap` would and store it, unless it is here already.

        Return the story, or else the screen that says what is wrong with its file or asks which one is meant.
        """
        async with request.slow_work(), self._servers[_adding_guild(request)]:
            listing = await self._sites.listing(request.caller.id, source)
            if version := await added_from(request, listing.source):
                return version
            upload = as_upload(self._sites, request.caller.id, listing)
            report = await self._uploader.load(request, replace(upload, inside=inside or upload.inside))
            return await added_from(request, listing.source) or report

    async def _add(self, request: Request, source: Source) -> Screen:
        added = await self.fetch(request, source)
        if isinstance(added, Screen):
            return added
        return await shelf.show_story(request, added.name, _("Added. It is ready to play."))

    async def _ask(self, request: Request, source: Source) -> Screen:
        _adding_guild(request)
        listing, words = await self._listing(request, source), self._words_for(source)
        title = _("Add {title}?", title=listing.title)
        asked = question(title, _(TERMS), Action("stories.add", words), Action("stories.view", words))
        return replace(asked, links=shelf.credit_links(listing.file))

    async def _listing(self, request: Request, source: Source) -> Listing:
        async with request.slow_work():
            return await self._sites.listing(request.caller.id, source)

    def _words_for(self, source: Source) -> str:
        """Return a source as the words of a button. One that is too long for that is remembered under its hash."""
        if length(str(source)) <= _MAX_SOURCE:
            return str(source)
        key = sha256(str(source).encode()).hexdigest()[:16]
        self._long_sources[key] = source
        return key

    async def _by_words(self, handler: SourceHandler, request: Request, words: str) -> Screen:
        source = Source.parse(words) or self._long_sources.get(words)
        if source is None:
            raise Refused(_("That page is out of date. Search for the story again."))
        return await handler(request, source)


def require_source(address: str) -> Source:
    """Return the story at a pasted address, or raise `Refused` if that is not at one of the two sites."""
    if source := source_at(address):
        return source
    raise Refused(
        _(
            "I open only a story’s page on IFDB, or a file in the IF Archive. From anywhere else, download the file "
            "and attach it to /loadmap."
        )
    )


async def added_from(request: Request, source: Source) -> Version | None:
    return next((it for it in await shelf.stories_here(request) if it.source == str(source)), None)


def as_upload(sites: Sites, person: int, listing: Listing) -> Upload:
    """Return a listed story as an upload that fetches it, or raise `Refused` if it has no file that we can play."""
    if listing.file is None:
        raise Refused(listing.why_unplayable())
    is_listed = listing.source != listing.file
    return Upload(
        filename=PurePosixPath(listing.file.key).name,
        size=0,  # it is checked while it is read
        fetch=partial(sites.download, person, listing.file),
        inside=listing.inside or None,
        source=str(listing.source),
        credits=Credits(listing.title, listing.author, blurb=listing.blurb) if is_listed else Credits(),
    )


def figures(listing: Listing) -> list[Field]:
    """Return a story's rating and its length, where IFDB knows them."""
    fields = []
    if listing.rating:
        stars = _("{rating} of 5", rating=number(round(listing.rating, 1)))
        fields.append(Field(_("Rating"), f"{stars} ({number(listing.ratings)})" if listing.ratings else stars))
    if listing.minutes >= 120:
        fields.append(Field(_("Length"), ngettext("{count} hour", "{count} hours", round(listing.minutes / 60))))
    elif listing.minutes:
        fields.append(Field(_("Length"), ngettext("{count} minute", "{count} minutes", listing.minutes)))
    return fields


def _adding_guild(request: Request) -> int:
    if not may_manage(request):
        raise Refused(_who_can_add(request))
    return managed_guild(request)


def _who_can_add(request: Request) -> str:
    if request.caller.guild is None:
        return _("Stories are added in a server, by someone who has Manage Server there.")
    return _("Ask someone with Manage Server, or with the role chosen in /settings, to add this story.")
