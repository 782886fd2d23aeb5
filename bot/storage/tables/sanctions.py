"""Stores what a server's admins have struck, reset or barred. No result is changed, so deleting a row undoes it."""

from collections.abc import Sequence
from enum import StrEnum

import msgspec
from msgspec import Struct, structs

from bot.storage.database import Connection, Write, columns_of, insert


class Kind(StrEnum):
    STRIKE = "strike"
    RESET = "reset"
    BAR = "bar"


class Sanction(Struct, frozen=True, kw_only=True, array_like=True):
    id: int
    guild_id: int
    kind: Kind
    made_at: int
    subject: str = ""  # the key of the board that was reset, or the `guilds.bar_mark` of who is barred
    player_id: int | None = None  # None for a reset, and once a barred member has deleted their data
    name: str = ""
    save_id: int | None = None  # of the struck result


# A condition on a row of `results`, which takes the server's id.
NOT_STRUCK = "NOT EXISTS (SELECT 1 FROM sanctions WHERE sanctions.guild_id = ? AND sanctions.save_id = results.save_id)"
_ADD = insert("sanctions", columns_of(Sanction))


def add(sanction: Sanction) -> Write:
    return Write(_ADD, structs.astuple(structs.replace(sanction, kind=sanction.kind.value)))


async def of_guild(db: Connection, guild_id: int) -> Sequence[Sanction]:
    """Return a server's sanctions, the latest first."""
    sql = f"SELECT {', '.join(Sanction.__struct_fields__)} FROM sanctions WHERE guild_id = ? ORDER BY id DESC"
    return msgspec.convert([tuple(row) for row in await db.query(sql, guild_id)], list[Sanction])


async def last_reset(db: Connection, guild_id: int, board: str, before: int) -> int:
    """Return the first second whose results count on a board, which is 0 if it was never reset."""
    sql = "SELECT max(made_at) FROM sanctions WHERE guild_id = ? AND kind = 'reset' AND subject = ? AND made_at < ?"
    [(made_at,)] = await db.query(sql, guild_id, board, before)
    return 0 if made_at is None else int(made_at) + 1


async def delete(tx: Connection, sanction_id: int) -> None:
    await tx.query("DELETE FROM sanctions WHERE id = ?", sanction_id)


async def forget(tx: Connection, player_id: int) -> None:
    """Delete a person's sanctions. A bar stays under its hash alone, or anyone could lift their own."""
    await tx.query("UPDATE sanctions SET player_id = NULL, name = '' WHERE player_id = ? AND kind = 'bar'", player_id)
    await tx.query("DELETE FROM sanctions WHERE player_id = ?", player_id)
