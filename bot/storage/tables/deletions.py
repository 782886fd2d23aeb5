"""Records what people delete, so that a restore can delete it from an older backup too. No record names anybody."""

import hmac
import secrets
from collections.abc import Sequence

from msgspec import Struct, structs

from bot.storage.database import Connection, columns_of, insert
from bot.storage.tables import installation, saves

EXPIRED_UP_TO = "deletions_expired_up_to"  # a key in `installation`: the id of the latest record that has expired


class Deletion(Struct, frozen=True, array_like=True):
    """Describes the deletion of one game, or else of all of one person's data."""

    id: int  # the time and then random bits, as for a save
    save_id: int | None = None
    hash_key: str | None = None  # in each row, so that a record means the same in any database that it is copied to
    player_hash: str | None = None
    # The names that `privacy.forget` was given, between spaces, so that a restore need load no game.
    replayed_games: str = ""
    quoting_games: str = ""


SELECT_ALL = f"SELECT {', '.join(Deletion.__struct_fields__)} FROM deletions"
_ADD = insert("deletions", columns_of(Deletion))


def hash_player(key: str, player_id: int) -> str:
    return hmac.digest(key.encode(), str(player_id).encode(), "sha256")[:16].hex()


async def record_player(
    tx: Connection, player_id: int, replayed_games: Sequence[str], quoting_games: Sequence[str], now: float
) -> None:
    """Record that a person deleted all their data. Call it in the transaction that calls `privacy.forget`."""
    # Records share a key, so that a restore hashes each player once and not once for each record.
    keys = await tx.query("SELECT hash_key FROM deletions WHERE hash_key IS NOT NULL LIMIT 1")
    key = keys[0][0] if keys else secrets.token_hex(16)
    games = " ".join(replayed_games), " ".join(quoting_games)
    await add(tx, [Deletion(saves.new_id(now), None, key, hash_player(key, player_id), *games)])


async def record_save(tx: Connection, save_id: int, now: float) -> None:
    """Record that a player deleted one game. Call it in the deletion's own transaction."""
    await add(tx, [Deletion(saves.new_id(now), save_id)])


async def add(tx: Connection, records: list[Deletion]) -> None:
    await tx.query_batch(_ADD.sql, _ADD.columns, [structs.astuple(record) for record in records])


async def expire(tx: Connection, before: float) -> None:
    """Remove the records made before a time, and note the latest, so that a restore can tell that some are gone."""
    if removed := await tx.query("DELETE FROM deletions WHERE id < ? RETURNING id", saves.new_id(before)):
        await note_expired(tx, max(record_id for (record_id,) in removed))


async def note_expired(tx: Connection, record_id: int) -> None:
    """Note that the records up to this one may be gone, unless a later one is already noted."""
    if record_id > int(await installation.get(tx, EXPIRED_UP_TO) or 0):
        await installation.put(tx, EXPIRED_UP_TO, str(record_id))
