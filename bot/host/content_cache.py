"""Content kept in memory. It never changes, so no copy here can go stale."""

import asyncio

import msgspec
from cachetools import LRUCache

from bot.engine import Content
from bot.host.catalog import Catalog
from bot.storage.database import Database
from bot.storage.tables import worlds

MAX_BYTES = 32 << 20  # counted as stored; in memory it takes a few times more


class ContentCache:
    def __init__(self, db: Database, catalog: Catalog) -> None:
        self._db, self._catalog = db, catalog
        self._cache: LRUCache[str, tuple[Content | None, int]] = LRUCache(MAX_BYTES, lambda entry: entry[1])
        self._bundled_hashes: dict[str, str] = {}
        self._bundled_suits: dict[str, tuple[str, ...]] | None = None
        self._loading, self._storing = asyncio.Lock(), asyncio.Lock()

    async def get(self, world_hash: str) -> Content | None:
        """Raises `ValueError` if it is missing or cannot be decoded."""
        if world_hash not in self._cache:
            async with self._loading:
                if world_hash not in self._cache:
                    parsed = await worlds.parsed(self._db, world_hash)
                    header = msgspec.json.decode(parsed, type=Content | None)
                    content = header and msgspec.json.decode(parsed, type=self._catalog.content_type(header.format))
                    self._cache[world_hash] = content, min(len(parsed), MAX_BYTES)
        return self._cache[world_hash][0]

    async def bundled(self, name: str) -> str:
        """The hash of a bundled map, or with no name of no content. It is stored, so that games survive a release."""
        if name not in self._bundled_hashes:
            async with self._storing:
                if name not in self._bundled_hashes:
                    stored = await asyncio.to_thread(self._pack, name)
                    async with self._db.transaction() as tx:
                        await worlds.put(tx, stored, bundled=True)
                    self._bundled_hashes[name] = stored.hash
        return self._bundled_hashes[name]

    async def bundled_suits(self) -> dict[str, tuple[str, ...]]:
        if self._bundled_suits is None:
            self._bundled_suits = await asyncio.to_thread(self._catalog.bundled_suits)
        return self._bundled_suits

    def _pack(self, name: str) -> worlds.StoredContent:
        if not name:
            return worlds.pack(None, b"")
        return worlds.pack(self._catalog.read_bundled(name), self._catalog.bundled[name].path.read_bytes())
