"""Keeps maps, quests and stories in memory. Stored content never changes, so no copy here can be out of date."""

import asyncio

import msgspec
from cachetools import LRUCache

from bot.content.catalog import Catalog
from bot.engine import Content, World
from bot.engine.languages import ENGLISH, current_language
from bot.storage.database import Database
from bot.storage.tables import worlds
from bot.timing.limits import KeyedLock
from bot.workers.jobs import remember_hash
from bot.workers.pool import SHARED, WorkerPool

MAX_BYTES = 32 << 20  # counted as stored; in memory it takes a few times more


class ContentCache:
    def __init__(self, db: Database, catalog: Catalog, workers: WorkerPool) -> None:
        self.db, self.catalog, self._workers = db, catalog, workers
        self._cache: LRUCache[str, tuple[Content | None, int]] = LRUCache(MAX_BYTES, lambda entry: entry[1])
        self._bundled_hashes: dict[str, str] = {}
        self._bundled_suits: asyncio.Task[dict[str, tuple[str, ...]]] | None = None
        self._locks = KeyedLock()

    async def get(self, world_hash: str) -> Content | None:
        """Return the content with this hash. Raise `ValueError` if it is missing or cannot be decoded."""
        if world_hash not in self._cache:
            async with self._locks[world_hash]:
                if world_hash not in self._cache:
                    parsed = await worlds.parsed(self.db.long_reads, world_hash)
                    header = msgspec.json.decode(parsed, type=Content | None)
                    content = header and msgspec.json.decode(parsed, type=self.catalog.content_type(header.format))
                    if content:
                        remember_hash(content, world_hash)
                    self._cache[world_hash] = content, min(len(parsed), MAX_BYTES)
        return self._cache[world_hash][0]

    async def translated(self, world_hash: str, bundled_name: str = "") -> Content | None:
        """Return content in the reader's language. Only bundled prose and default room names have translations."""
        content, language = await self.get(world_hash), current_language.get()
        if language is ENGLISH or not isinstance(content, World):
            return content
        key = f"{world_hash} {language.code} {bundled_name}"
        if key not in self._cache:
            copy: Content = content.with_default_names_translated()
            if (bundled := self.catalog.bundled.get(bundled_name)) and bundled.translated:
                copy = bundled.translated(copy, language.prose.gettext)
            if copy is not content:
                remember_hash(copy, key)
            self._cache[key] = copy, self._cache[world_hash][1]
        return self._cache[key][0]

    async def bundled(self, name: str) -> str:
        """Store a bundled map, so that games on it outlast a release, and return its hash. No name means no content."""
        if name not in self._bundled_hashes:
            async with self._locks["bundled", name]:
                if name not in self._bundled_hashes:
                    stored = await self._workers.run(SHARED, self.catalog.pack_bundled, name)
                    async with self.db.transaction() as tx:
                        await worlds.put(tx, stored, bundled=True)
                    self._bundled_hashes[name] = stored.hash
        return self._bundled_hashes[name]

    async def bundled_suits(self) -> dict[str, tuple[str, ...]]:
        """Return the games that each bundled map suits.

        The work goes on if the caller gives up, as autocomplete does.
        """
        task = self._bundled_suits
        if task is None or (task.done() and (task.cancelled() or task.exception())):
            task = self._bundled_suits = asyncio.create_task(self._workers.run(SHARED, self.catalog.bundled_suits))
        return await asyncio.shield(task)
