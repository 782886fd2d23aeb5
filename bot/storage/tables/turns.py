"""Stores each game's history, with a row for each turn. Row 0 is the opening."""

from collections.abc import Sequence

from msgspec import Struct, structs

from bot.storage.database import Connection, Statement, Write, columns, columns_of, insert, upsert


class TurnRow(Struct, frozen=True, array_like=True):
    save_id: int
    number: int
    actor_id: int | None
    request: int
    action: str
    events: str
    state_before: str | None = None  # only while undo or a rewind can return to it
    state_format: int = 1  # of `state_before`
    undone: int = 0  # Undo passes over it: it was taken back, or is itself an undo


_SELECT = f"SELECT {', '.join(TurnRow.__struct_fields__)} FROM turns WHERE save_id = ?"
_UNDOABLE = "state_before IS NOT NULL AND undone = 0"
_UNDONE = Statement(
    "UPDATE turns SET undone = 1, state_before = CASE WHEN batch.keeps_state = 1 THEN state_before END FROM batch"
    " WHERE turns.save_id = batch.id AND turns.number >= batch.since AND turns.number <= batch.until",
    columns(id=int, since=int, until=int, keeps_state=int),
)
_ADD = insert("turns", columns_of(TurnRow))
_REWRITE = upsert("turns", columns_of(TurnRow), keys=2)


def add(turn: TurnRow) -> Write:
    return Write(_ADD, structs.astuple(turn))


def count_played(writes: Sequence[Write]) -> int:
    """Return how many turns these writes add, not counting openings."""
    return sum(1 for write in writes if write.statement is _ADD and TurnRow(*write.row).number)


def rewrite(turn: TurnRow) -> Write:
    return Write(_REWRITE, structs.astuple(turn))


def take_back(save_id: int, first: int, last: int, *, keep_states: bool) -> Write:
    """Return the write that marks these turns as taken back."""
    return Write(_UNDONE, (save_id, first, last, int(keep_states)))


def forget_undo(save_id: int, kept: int) -> Write:
    """Return the write that deletes the states of all but the latest `kept` turns that can be taken back."""
    undoable = "save_id = batch.id AND state_before IS NOT NULL"
    oldest_kept = f"SELECT number FROM turns WHERE {undoable} ORDER BY number DESC LIMIT 1 OFFSET {kept - 1:d}"
    older = f"SELECT save_id, number FROM batch CROSS JOIN turns WHERE {undoable} AND number < ({oldest_kept})"
    # Setting the key makes SQLite delete and insert the row. Only then does it reuse the space that the state took.
    sql = f"UPDATE turns SET state_before = NULL, number = number WHERE (save_id, number) IN ({older})"
    return Write(Statement(sql, columns(id=int)), (save_id,))


async def between(db: Connection, save_id: int, first: int, last: int) -> Sequence[TurnRow]:
    rows = await db.query(f"{_SELECT} AND number BETWEEN ? AND ? ORDER BY number", save_id, first, last)
    return [TurnRow(*row) for row in rows]


async def undoable(db: Connection, save_id: int, most: int) -> list[int]:
    """Return the numbers of the latest turns that can be taken back, the latest first."""
    sql = f"SELECT number FROM turns WHERE save_id = ? AND {_UNDOABLE} ORDER BY number DESC LIMIT ?"
    return [number for (number,) in await db.query(sql, save_id, most)]
