"""A game's history, a row a turn. Row 0 is the opening."""

from collections.abc import Sequence

from msgspec import Struct, structs

from bot.storage.database import Connection, Statement, Write, columns, columns_of, upsert


class TurnRow(Struct, frozen=True, array_like=True, gc=False):
    save_id: int
    number: int
    actor_id: int | None
    request: int
    action: str
    events: str
    state_before: str | None = None  # only where undo can still return to it
    state_format: int = 1  # of `state_before`


_SELECT = f"SELECT {', '.join(TurnRow.__struct_fields__)} FROM turns WHERE save_id = ?"
_UNDONE = Statement(
    "UPDATE turns SET state_before = NULL WHERE (save_id, number) IN (SELECT save_id, number FROM batch)",
    columns(save_id=int, number=int),
)


_REWRITE = upsert("turns", columns_of(TurnRow), keys=2)


def rewrite(turn: TurnRow) -> Write:
    return Write(_REWRITE, structs.astuple(turn))


def undone(turn: TurnRow) -> Write:
    return Write(_UNDONE, (turn.save_id, turn.number))


def forget_undo(save_id: int, kept: int) -> Write:
    """Of all but the latest `kept` turns that can be taken back."""
    undoable = "save_id = batch.id AND state_before IS NOT NULL"
    oldest_kept = f"SELECT number FROM turns WHERE {undoable} ORDER BY number DESC LIMIT 1 OFFSET {kept - 1:d}"
    older = f"SELECT save_id, number FROM batch CROSS JOIN turns WHERE {undoable} AND number < ({oldest_kept})"
    # Setting the key makes SQLite delete and insert the row. Only then does it reuse the space that the state took.
    sql = f"UPDATE turns SET state_before = NULL, number = number WHERE (save_id, number) IN ({older})"
    return Write(Statement(sql, columns(id=int)), (save_id,))


async def between(db: Connection, save_id: int, first: int, last: int) -> Sequence[TurnRow]:
    rows = await db.query(f"{_SELECT} AND number BETWEEN ? AND ? ORDER BY number", save_id, first, last)
    return [TurnRow(*row) for row in rows]


async def last_undoable(db: Connection, save_id: int) -> TurnRow | None:
    rows = await db.query(f"{_SELECT} AND state_before IS NOT NULL ORDER BY number DESC LIMIT 1", save_id)
    return TurnRow(*rows[0]) if rows else None
