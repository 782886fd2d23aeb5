"""Records who has seen the map of an open race outside that race. Whoever has is unranked if they join it.

A mark is a keyed hash of the player's id. It names nobody, so it can stay when they delete their games or their data.
"""

from msgspec import Struct

from bot.storage.database import Connection, Write, columns, insert
from bot.storage.tables import installation

_ADD = insert("race_marks", columns(party_id=int, mark=str))


class OpenRace(Struct, frozen=True):
    id: int
    is_racing: int  # the player who asked is in it, and has not finished


async def open_races(
    db: Connection, player_id: int, game: str, world_hash: str, map_name: str, map_guild_id: int | None
) -> list[OpenRace]:
    """Return the open races of a game on a map, in any of its versions and in any server."""
    rows = await db.query(
        "SELECT parties.id, EXISTS (SELECT 1 FROM party_members WHERE party_members.party_id = parties.id"
        " AND party_members.player_id = ? AND presence = 'in' AND outcome = 'playing')"
        " FROM parties CROSS JOIN saves WHERE parties.mode = 'race' AND ended = 0 AND saves.id = parties.id"
        " AND game = ? AND (world_hash = ? OR map_name = ? AND coalesce(map_guild_id, -1) = ?)",
        player_id, game, world_hash, map_name, -1 if map_guild_id is None else map_guild_id,
    )  # fmt: skip
    return [OpenRace(*row) for row in rows]


async def is_marked(db: Connection, party_id: int, player_id: int) -> bool:
    sql = "SELECT 1 FROM race_marks WHERE party_id = ? AND mark = ?"
    return bool(await db.query(sql, party_id, await _mark(db, player_id)))


async def missing(db: Connection, party_ids: list[int], player_id: int) -> list[Write]:
    """Return the writes that mark a player in those of these races that have no mark of theirs yet."""
    mark = await _mark(db, player_id)
    sql = "SELECT party_id FROM race_marks WHERE (party_id, mark) IN (SELECT id, mark FROM batch)"
    rows = await db.query_batch(sql, columns(id=int, mark=str), [(party_id, mark) for party_id in party_ids])
    marked = {party_id for (party_id,) in rows}
    return [Write(_ADD, (party_id, mark)) for party_id in party_ids if party_id not in marked]


async def mark_attempts(tx: Connection, player_id: int) -> None:
    """Mark a player in the open races whose deal they have seen. Call it before their rows as a member are deleted."""
    await tx.query(
        "INSERT INTO race_marks (party_id, mark) SELECT id, CAST(? AS TEXT) FROM party_members JOIN parties"
        " ON id = party_id WHERE party_members.player_id = ? AND mode = 'race' AND ended = 0"
        " AND (save_id IS NOT NULL OR unranked = 1) ON CONFLICT DO NOTHING",
        await _mark(tx, player_id), player_id,
    )  # fmt: skip


async def prune(tx: Connection) -> None:
    """Delete the marks of the races that have ended."""
    await tx.query("DELETE FROM race_marks WHERE party_id IN (SELECT id FROM parties WHERE ended = 1)")


async def _mark(db: Connection, player_id: int) -> str:
    return await installation.keyed_hash(db, f"race {player_id}")
