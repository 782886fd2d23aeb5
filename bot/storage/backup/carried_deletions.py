"""Carries people's deletions over from a database that is being replaced to the backup that replaces it.

A deletion came after the backup if the backup has no record of it, so nothing depends on when the backup was made.
"""

from collections.abc import Awaitable, Callable, Sequence

import msgspec
from msgspec import Struct

from bot.storage import migrate
from bot.storage.backends.snapshots import Snapshot
from bot.storage.backup import schema
from bot.storage.database import CannotOpen, Connection, Transaction, columns
from bot.storage.tables import deletions
from bot.storage.tables.deletions import Deletion

# It deletes all of one player's data, given their id and the two lists of games that a `Deletion` keeps.
Forget = Callable[[Connection, int, Sequence[str], Sequence[str]], Awaitable[None]]


class History(Struct, frozen=True):
    """Holds what one database knows of past deletions."""

    records: frozenset[Deletion] = frozenset()
    expired_up_to: int = 0


class Carried(Struct, frozen=True):
    """Holds the deletions that a backup lacks, and what is known of any others."""

    records: list[Deletion] = []
    expired_up_to: int = 0  # set if records that the backup lacks have expired, so that a second restore knows too
    gap: str = ""  # why there may be deletions that are not among the records

    @property
    def changes_backup(self) -> bool:
        return bool(self.records or self.expired_up_to)


async def read_history(db: Snapshot) -> History | None:
    """Return a database's records of deletions, even if it is a newer release's, or None if it keeps none."""
    if not {"deletions", "installation"} <= set(await db.tables()):
        return None
    rows = await db.query(deletions.SELECT_ALL)
    expired = await db.query("SELECT value FROM installation WHERE key = ?", deletions.EXPIRED_UP_TO)
    try:
        return History(msgspec.convert(rows, frozenset[Deletion]), int(expired[0][0]) if expired else 0)
    except ValueError:
        raise CannotOpen(f"In {db.location}, the record of deletions is damaged.") from None


def compare(replaced: History | None, backup: History | None) -> Carried:
    """Return the deletions that the replaced database knows of and the backup does not."""
    if replaced is None:
        return Carried(gap="there was no earlier database with a readable record of deletions")
    known = backup or History()
    # A record that has expired from the backup took effect there, and its player may have played again since.
    records = [record for record in replaced.records - known.records if record.id > known.expired_up_to]
    gap = ""
    if replaced.expired_up_to > max([known.expired_up_to, *(record.id for record in known.records)]):
        gap = "the backup is older than the records of deletions that are still kept"
    elif backup is None:
        gap = "the backup is from a release that kept no record of deletions, so only those since the upgrade are known"
    return Carried(records, replaced.expired_up_to if gap else 0, gap)


async def apply(tx: Transaction, carried: Carried, applied: list[int], forget: Forget) -> None:
    """Make the deletions in a restored database that has the `applied` migrations, and keep their records there."""
    await migrate.upgrade(tx, applied)  # the code that deletes knows only the latest format
    save_ids = [(record.save_id,) for record in carried.records if record.save_id]
    await tx.query_batch("DELETE FROM saves WHERE id IN (SELECT id FROM batch)", columns(id=int), save_ids)
    if keys := {record.hash_key for record in carried.records if record.hash_key}:
        by_hash = {record.player_hash: record for record in carried.records}
        for player_id in await _player_ids(tx):
            for key in keys:
                if record := by_hash.get(deletions.hash_player(key, player_id)):
                    await forget(tx, player_id, record.replayed_games.split(), record.quoting_games.split())
    await deletions.add(tx, carried.records)
    await deletions.note_expired(tx, carried.expired_up_to)


async def _player_ids(db: Connection) -> list[int]:
    """Return the id of everyone who has a row. A member of a party, for one, need have none in `players`."""
    tables = schema.tables(list(migrate.scripts()))
    selects = ["SELECT id FROM players", "SELECT owner_id FROM files"]
    selects += [f"SELECT player_id FROM {table.name}" for table in tables if "player_id" in table.columns]
    return [player_id for (player_id,) in await db.query(" UNION ".join(selects)) if player_id is not None]
