"""Stores what each player has chosen for themselves."""

import msgspec
from msgspec import Struct

from bot.storage.database import Connection, Write, columns, columns_of, upsert


class Player(Struct, frozen=True, array_like=True):
    current_save: int | None = None  # where commands go; it may have been deleted since
    party_id: int | None = None  # where they go instead, if the player chose so and is still in it
    plain: int = 0
    map_open: int = 0
    things_on: int = 0
    hidden: int = 0  # their profile
    time_zone: str = ""  # of the server where they last hunted, for direct messages
    language: str = ""  # the one that they chose
    discord_language: str = ""  # at their last turn
    badges_checked: int = 0  # their results from before there were badges


NEW = Player()
FIELDS = Player.__struct_fields__
_SET_CURRENT = upsert("players", columns(id=int, current_save=int, party_id=int))
_SET = {column[0]: upsert("players", (("id", int), column)) for column in columns_of(Player)}


def put(player_id: int, column: str, value: int | str | None) -> Write:
    return Write(_SET[column], (player_id, value))


def make_current(player_id: int, save_id: int) -> Write:
    """Return the write that sends a player's commands to this save, and no longer to a party."""
    return Write(_SET_CURRENT, (player_id, save_id, None))


async def find(db: Connection, player_id: int) -> Player:
    rows = await db.query(f"SELECT {', '.join(FIELDS)} FROM players WHERE id = ?", player_id)
    return msgspec.convert(tuple(rows[0]), Player) if rows else NEW
