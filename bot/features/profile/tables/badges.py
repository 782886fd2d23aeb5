"""Stores the badges that players have earned."""

from collections import defaultdict
from collections.abc import Iterable

from bot.storage.database import Connection, Write, columns, insert

COLUMNS = columns(player_id=int, key=str, earned_at=int)
_ADD = insert("badges", COLUMNS)


def add(player_id: int, key: str, earned_at: int) -> Write:
    return Write(_ADD, (player_id, key, earned_at))


async def owned(db: Connection, player_ids: Iterable[int]) -> dict[int, set[str]]:
    sql = "SELECT player_id, key FROM badges WHERE player_id IN (SELECT id FROM batch)"
    found = defaultdict(set)
    for player_id, key in await db.query_batch(sql, columns(id=int), list(zip(player_ids))):
        found[player_id].add(key)
    return found
