"""Reads the player, the server and the save together, in the one query that starts every request."""

from collections.abc import Sequence

from msgspec import Struct

from bot.storage.database import Connection, Row, columns
from bot.storage.tables import players, saves
from bot.storage.tables.guilds import GuildSettings, decode_settings

RECENT_TURNS = 20  # how far back a repeated request is recognised


class ContextKey(Struct, frozen=True):
    player_id: int
    guild_id: int | None
    save_id: int | None  # None for the player's current save
    request: int


class PlayerContext(Struct, frozen=True):
    player: players.Player
    settings: GuildSettings
    repeated: bool  # this request has already played a turn in the save
    save_row: Row

    def save(self) -> saves.Save | None:
        """Return the save. It is decoded here, so that a damaged one fails its own request and not its batch."""
        return None if self.save_row[0] is None else saves.from_row(self.save_row)


_KEY = columns(position=int, player_id=int, guild_id=int, save_id=int, request=int)
_SAVE_AT = 3 + len(players.FIELDS)
_FIND = f"""
    SELECT batch.position, guilds.settings,
        CASE WHEN batch.save_id IS NULL AND batch.request <> 0 THEN EXISTS (
            SELECT 1 FROM turns WHERE turns.save_id = saves.id
                AND turns.number > saves.turn - {RECENT_TURNS} AND turns.request = batch.request
        ) END,
        {", ".join(f"players.{name}" for name in players.FIELDS)}, {saves.SELECTED}
    FROM batch
    LEFT JOIN players ON players.id = batch.player_id
    LEFT JOIN guilds ON guilds.id = batch.guild_id
    LEFT JOIN saves ON saves.id = coalesce(batch.save_id, players.current_save)
"""


async def find(db: Connection, keys: Sequence[ContextKey]) -> list[PlayerContext]:
    batch = [(position, key.player_id, key.guild_id, key.save_id, key.request) for position, key in enumerate(keys)]
    rows = sorted(await db.query_batch(_FIND, _KEY, batch), key=lambda row: row[0])
    return [
        PlayerContext(_player(row[3:_SAVE_AT]), decode_settings(row[1]), bool(row[2]), row[_SAVE_AT:]) for row in rows
    ]


def _player(row: Row) -> players.Player:
    return players.NEW if row[-1] is None else players.Player(*row)
