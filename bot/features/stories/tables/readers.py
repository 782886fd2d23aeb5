"""Reads who has played a server's stories, and how far a reader is in each."""

from msgspec import Struct

from bot.storage.database import Connection
from bot.storage.tables.maps import LIBRARY
from bot.storage.tables.saves import Status

MAX_READERS = 500


class Progress(Struct, frozen=True):
    save_id: int
    status: str
    turn: int


async def progress(db: Connection, player_id: int) -> dict[tuple[int, str], Progress]:
    """Return how far a player is in each story, by its server and name: in a game under way, or else in the latest."""
    rows = await db.query(
        "SELECT map_guild_id, map_name, id, status, turn FROM saves WHERE player_id = ? AND game = 'story'"
        f" AND map_guild_id >= {LIBRARY} AND status <> '{Status.DAMAGED}' ORDER BY status = 'playing', played_at",
        player_id,
    )
    return {(guild_id, name): Progress(*rest) for guild_id, name, *rest in rows}


async def names(db: Connection, guild_id: int, map_name: str) -> dict[int, str]:
    """Return who has played a story in a server, by id, the latest first. A party has no name.

    It has only those who were told that others would see it, and whose profile is not hidden.
    """
    rows = await db.query(
        "SELECT player_id, name FROM reported_games WHERE guild_id = ? AND map_name = ? AND NOT EXISTS"
        " (SELECT 1 FROM players WHERE players.id = player_id AND hidden = 1) ORDER BY save_id DESC LIMIT ?",
        guild_id, map_name, MAX_READERS,
    )  # fmt: skip
    return {row[0]: row[1] for row in rows}
