"""Worlds kept in memory. They never change, so no copy here can go stale."""

import asyncio
from collections import OrderedDict

from bot.engine.world import World
from bot.host.bundled import BUNDLED, bundled_world
from bot.storage.database import Database
from bot.storage.tables import worlds

MAX_BYTES = 32 << 20  # counted as stored; in memory they take a few times more


class Shelf:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._worlds: OrderedDict[str, tuple[World, int]] = OrderedDict()
        self._bundled: dict[str, str] = {}
        self._fetching, self._storing = asyncio.Lock(), asyncio.Lock()

    async def world(self, world_hash: str) -> World:
        if world_hash not in self._worlds:
            async with self._fetching:
                if world_hash not in self._worlds:
                    parsed = await worlds.parsed(self._db, world_hash)
                    self._worlds[world_hash] = worlds.unpack(parsed), len(parsed)
                    self._make_room()
        self._worlds.move_to_end(world_hash)
        return self._worlds[world_hash][0]

    async def bundled(self, name: str) -> str:
        """The hash of a bundled map, which is stored like any other so that its games survive a new release."""
        if name not in self._bundled:
            async with self._storing:
                if name not in self._bundled:
                    packed = worlds.pack(await asyncio.to_thread(bundled_world, name), BUNDLED[name].original())
                    async with self._db.transaction() as tx:
                        await worlds.put(tx, packed, bundled=True)
                    self._bundled[name] = packed.hash
        return self._bundled[name]

    def _make_room(self) -> None:
        while len(self._worlds) > 1 and sum(size for _, size in self._worlds.values()) > MAX_BYTES:
            self._worlds.popitem(last=False)
