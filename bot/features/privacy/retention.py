"""Deletes what is past its time. It works in batches with a pause after each, so no turn waits for more than one."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence, Set
from datetime import UTC, datetime

from cachetools import LRUCache

from bot.features.daily.tables import attempts
from bot.features.party.tables import parties
from bot.features.privacy.clock import trusted_time
from bot.features.privacy.tables import erasures, retention
from bot.features.spoilers.tables import race_marks
from bot.host.host import REQUEST_TIMEOUT
from bot.host.request import Services
from bot.storage.tables import guilds, installation

log = logging.getLogger(__name__)

INTERVAL = 600
SERVER_SECONDS = 30 * 86_400  # after the bot has left it
TURN_SECONDS = 30 * 86_400  # after their game has ended
UNUSED_SERVER_SECONDS = 365 * 86_400  # after its last command, where a server has added only the commands
PARTY_SECONDS = 30 * 86_400  # after it has ended
ATTEMPT_SECONDS = 2 * 86_400  # after its day, which by then has ended in every time zone
BATCHES_PER_RUN = 10
BATCH_PAUSE = 0.02
_PRUNED_TO = "turns_swept_to"


class Retention:
    def __init__(self, services: Services, grace: float = REQUEST_TIMEOUT) -> None:
        """Take `grace`, the seconds for which a request may go on using a map that has just been removed."""
        self._services, self._db, self._grace = services, services.db, grace
        self._asked_at: float | None = None
        self._noted_on: LRUCache[int, int] = LRUCache(10_000)  # by server: the day of its last noted use

    async def note_use(self, guild_id: int) -> None:
        """Record that a server without the bot has used one of its commands. Once a day is enough."""
        today = self._now // 86_400
        if self._noted_on.get(guild_id) != today:
            await self._services.commit(guilds.used(guild_id, self._now))
            self._noted_on[guild_id] = today

    async def note_presence(self, guild_id: int, *, present: bool) -> None:
        await self._store_presence([(guild_id, None if present else self._now)])

    async def sync_servers(self, present: Set[int], has_left: Callable[[int], bool]) -> None:
        """Record the servers joined and left, and delete the servers left long ago.

        A server that is not `present` may be another process's, or cut off: `has_left` must be sure.
        """
        known, now = await guilds.presence(self._db.long_reads), self._now
        here = [(guild, None) for guild in present if guild not in known or known[guild] is not None]
        gone = [(guild, now) for guild, left_at in known.items() if left_at is None and has_left(guild)]
        await self._store_presence([*here, *gone])
        left_by = await self._trusted_now() - SERVER_SECONDS
        for guild, left_at in known.items():
            if left_at is not None and left_at <= left_by and has_left(guild):
                await self._forget_server(guild, left_by)

    async def prune(self) -> None:
        """Delete all that is past its time, but for the servers that the bot has left. Any process may run it."""
        now = await self._trusted_now()
        async with self._db.transaction() as tx:
            await attempts.forget_before(tx, datetime.fromtimestamp(now - ATTEMPT_SECONDS, UTC).date().isoformat())
            await parties.prune(tx, now - PARTY_SECONDS)
            await race_marks.prune(tx)
            unused = await guilds.unused_since(tx, now - UNUSED_SERVER_SECONDS, self._now)
        for guild_id in unused:
            await self._forget_server(guild_id, now - UNUSED_SERVER_SECONDS)
        await self._prune_turns(now - TURN_SECONDS)
        await self._drop_unused_worlds()
        if await erasures.overdue(self._db, self._now):
            log.info("Running VACUUM, to erase deleted data")
            await erasures.run_pending(self._db)

    @property
    def _now(self) -> int:
        return int(self._services.clock())

    async def _trusted_now(self) -> int:
        asked_at = time.monotonic()
        running_for, self._asked_at = round(asked_at - (self._asked_at or asked_at)), asked_at
        async with self._db.transaction() as tx:
            return await trusted_time(tx, self._now, running_for)

    async def _store_presence(self, left_at: Sequence[tuple[int, int | None]]) -> None:
        for start in range(0, len(left_at), retention.ROWS_PER_BATCH):
            async with self._db.transaction() as tx:
                await guilds.set_presence(tx, left_at[start : start + retention.ROWS_PER_BATCH])

    async def _forget_server(self, guild_id: int, since: int) -> None:
        more = True
        while more:
            async with self._db.transaction() as tx:
                more = await retention.forget_guild(tx, guild_id, since)
            await asyncio.sleep(BATCH_PAUSE)

    async def _prune_turns(self, ended_before: int) -> None:
        """Go on through the saves from where the last run stopped, and start again after the newest."""
        db = self._db
        after = began = int(await installation.get(db, _PRUNED_TO) or 0)
        for _ in range(BATCHES_PER_RUN):
            last = await retention.end_of_batch(db.long_reads, after)
            if last is None:
                after = 0
                break
            while await retention.has_old_turns(db.long_reads, after, last, ended_before):
                async with db.transaction() as tx:
                    await retention.prune_turns(tx, after, last, ended_before)
                await asyncio.sleep(BATCH_PAUSE)
            after = last
        if after != began:
            async with db.transaction() as tx:
                await installation.put(tx, _PRUNED_TO, str(after))

    async def _drop_unused_worlds(self) -> None:
        if unused := await retention.unused_worlds(self._db.long_reads):
            await asyncio.sleep(self._grace)
        for world_hash in unused:
            async with self._db.transaction() as tx:
                await retention.drop_if_unused(tx, world_hash)
            await asyncio.sleep(BATCH_PAUSE)
