"""Makes every request to IFDB and the IF Archive. Each is one that a person asked for, within limits."""

import asyncio
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import PurePosixPath
from typing import Any, TypeVar

import aiohttp
import msgspec
from cachetools import LRUCache, TTLCache
from yarl import URL

from bot.engine import N_, Refused, _, sentences
from bot.features.stories.addresses import Source
from bot.features.stories.listings import Listing, read_listing, read_search
from bot.timing.limits import KeyedLock, RateLimit

T = TypeVar("T")

MAX_ANSWER, ANSWER_SECONDS = 2 << 20, 15.0
MAX_DOWNLOAD, DOWNLOAD_SECONDS = 10 << 20, 120.0
MAX_REDIRECTS = 5
CACHE_SECONDS = 3600
PERSON_BURST, PERSON_RATE = 30, 0.2  # requests at once, and then each second
BOT_BURST, BOT_RATE = 120, 1.0

Progress = Callable[[int, int], None]  # told the bytes so far, and the total or 0

_CAUSES = {
    403: N_("{site} refused the request (403). It may be blocking this bot’s address."),
    404: N_("{site} does not have that (404). It may have moved."),
    429: N_("{site} asks for fewer requests (429). Try again in a few minutes."),
    451: N_("{site} does not offer that in the country where this bot runs, for legal reasons (451)."),
    503: N_("{site} is down for maintenance (503). Try again later."),
}


class SiteFailure(Refused):
    """Signals that a site gave no usable answer. Its message names the site and the cause."""

    def __init__(self, site: str, cause: str, status: int = 0, **details: object) -> None:
        super().__init__(sentences(_(cause, site=site, status=status, **details), _("Nothing has changed.")))
        self.status = status


class Sites:
    """Searches IFDB and downloads from the IF Archive. A site whose address is empty is turned off."""

    def __init__(self, ifdb_url: str = "", archive_url: str = "", progress: Progress | None = None) -> None:
        self.ifdb_url = ifdb_url.rstrip("/")
        self.archive_url = archive_url.rstrip("/").removesuffix("/if-archive")
        self._progress = progress
        self._answers: TTLCache[URL, Any] = TTLCache(128, CACHE_SECONDS)
        self._seen: LRUCache[Source, Listing] = LRUCache(2000)  # only a search says what a story was made with
        self._locks = KeyedLock()  # so that equal requests share one answer
        self._of_person = RateLimit(PERSON_BURST, PERSON_RATE, time.monotonic)
        self._of_bot = RateLimit(BOT_BURST, BOT_RATE, time.monotonic)

    async def search(self, person: int, terms: str, order: str = "") -> list[Listing]:
        """Return IFDB's first page of stories for these terms, which may have its operators in them."""
        query = {"json": "", "game": "", "searchfor": terms} | ({"sortby": order} if order else {})
        found = await self._ask_ifdb(person, "search", query, read_search)
        self._seen.update({listing.source: listing for listing in found})
        return found

    async def listing(self, person: int, source: Source) -> Listing:
        """Return all that is known of a story. Of a file in the IF Archive, that is only its name."""
        if source.kind == "path":
            return Listing(source=source, title=PurePosixPath(source.key).name, file=source)
        query = {"json": "", source.kind: source.key}
        return await self._ask_ifdb(person, "viewgame", query, lambda answer: read_listing(answer, self._seen))

    async def download(self, person: int, file: Source) -> bytes:
        if not self.archive_url:
            raise Refused(_("Downloads from the IF Archive are turned off here. Attach the file to /loadmap instead."))
        self._count_request(person)
        root = URL(self.archive_url) / "if-archive"
        return await _get("IF Archive", root, root / file.key, MAX_DOWNLOAD, DOWNLOAD_SECONDS, self._progress)

    async def _ask_ifdb(self, person: int, page: str, query: dict[str, str], read: Callable[[Any], T]) -> T:
        if not self.ifdb_url:
            raise Refused(_("Searching IFDB is turned off here."))
        root = URL(self.ifdb_url)
        url = (root / page).with_query(query)
        async with self._locks[url]:
            answer: T | None = self._answers.get(url)
            if answer is None:
                self._count_request(person)
                body = await _get("IFDB", root, url, MAX_ANSWER, ANSWER_SECONDS)
                try:
                    answer = self._answers[url] = read(msgspec.json.decode(body))
                except (ValueError, msgspec.DecodeError, RecursionError):
                    raise SiteFailure("IFDB", N_("{site} gave an answer that I cannot read.")) from None
        return answer

    def _count_request(self, person: int) -> None:
        if not (self._of_person.allows(person) and self._of_bot.allows(None)):
            raise Refused(_("That is more searches and downloads than these sites should get. Wait a minute."))


async def _get(site: str, root: URL, url: URL, most: int, seconds: float, progress: Progress | None = None) -> bytes:
    """Return the body at an address, following only the redirects that stay under `root`."""
    headers = {"User-Agent": f"Lamplighter/{version('lamplighter')} (a Discord bot for text adventures)"}
    try:
        async with asyncio.timeout(seconds), aiohttp.ClientSession(headers=headers) as session:
            for _redirect in range(MAX_REDIRECTS + 1):
                async with session.get(url, allow_redirects=False) as response:
                    if response.status not in (301, 302, 303, 307, 308):
                        return await _body(site, response, most, progress)
                    url = url.join(URL(response.headers.get("Location", "")))
                if not _is_under(root, url):
                    raise SiteFailure(site, N_("{site} sent me to another site, and I do not follow."))
            raise SiteFailure(site, N_("{site} sent me from one address to another too many times."))
    except TimeoutError:
        raise SiteFailure(site, N_("{site} took too long to answer. Try again later.")) from None
    except (aiohttp.ClientError, OSError, ValueError):
        raise SiteFailure(site, N_("{site} could not be reached, or broke off. Try again later.")) from None


async def _body(site: str, response: aiohttp.ClientResponse, most: int, progress: Progress | None) -> bytes:
    if response.status != 200:
        cause = _CAUSES.get(response.status, N_("{site} answered with error {status}. Try again later."))
        raise SiteFailure(site, cause, status=response.status)
    body, total = bytearray(), response.content_length or 0
    async for chunk in response.content.iter_chunked(1 << 16):
        body += chunk
        if max(total, len(body)) > most:
            raise SiteFailure(site, N_("That is larger than the limit of {most} MiB."), most=most >> 20)
        if progress:
            progress(len(body), total)
    return bytes(body)


def _is_under(root: URL, url: URL) -> bool:
    """Return whether an address is under a site's root. The IF Archive keeps some files on a subdomain."""
    host = (root.host or "").removeprefix("www.")
    is_same_site = f".{url.host}".endswith(f".{host}") and (url.scheme, url.port) in (
        (root.scheme, root.port),
        ("https", 443),
    )
    is_plain = url.user is None and ".." not in url.path.split("/")
    return is_same_site and is_plain and url.path.startswith(root.path.rstrip("/") + "/")
