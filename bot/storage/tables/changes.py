"""Writing to saves. However many changes come at once, each kind of row takes one statement."""

from collections.abc import Sequence
from typing import get_args

from msgspec import Struct, structs

from bot.storage.database import Columns, Connection, Row, columns
from bot.storage.tables.results import Result
from bot.storage.tables.saves import FIELDS, Save
from bot.storage.tables.turns import TurnRow


class Change(Struct, frozen=True, gc=False):
    """A save's next revision, and the rows that are committed with it. Revision 0 is a new save."""

    save: Save
    turn: TurnRow | None = None
    result: Result | None = None
    undone: int | None = None  # the turn that this one takes back
    makes_current: bool = False


def _columns_of(kind: type[Struct]) -> Columns:
    return tuple((name, int if int in (held, *get_args(held)) else str) for name, held in kind.__annotations__.items())


def _insert(table: str, shape: Columns, on_conflict: str) -> str:
    names = ", ".join(name for name, _ in shape)
    # SQLite needs a WHERE to tell the ON of an upsert from that of a join.
    return f"INSERT INTO {table} ({names}) SELECT {names} FROM batch WHERE true ON CONFLICT {on_conflict}"


def _assignments(shape: Columns, source: str) -> str:
    return ", ".join(f"{name} = {source}.{name}" for name, _ in shape[1:])


_SAVE, _TURN, _RESULT = _columns_of(Save), _columns_of(TurnRow), _columns_of(Result)
_CHANGING = FIELDS.index("revision")
_REVISION = (_SAVE[0], *_SAVE[_CHANGING:])
_CURRENT = columns(id=int, current_save=int)
_UNDONE = columns(save_id=int, number=int)

_CREATE = _insert("saves", _SAVE, "DO NOTHING RETURNING id")
_REVISE = (
    f"UPDATE saves SET {_assignments(_REVISION, 'batch')} FROM batch"
    " WHERE saves.id = batch.id AND saves.revision = batch.revision - 1 RETURNING saves.id"
)
_ADD_TURNS = _insert("turns", _TURN, "DO NOTHING")
_SET_RESULTS = _insert("results", _RESULT, f"(save_id) DO UPDATE SET {_assignments(_RESULT, 'excluded')}")
_SET_CURRENT = _insert("players", _CURRENT, "(id) DO UPDATE SET current_save = excluded.current_save")
_SPEND_UNDO = "UPDATE turns SET state_before = NULL WHERE (save_id, number) IN (SELECT save_id, number FROM batch)"


async def apply(tx: Connection, changes: Sequence[Change]) -> list[bool]:
    """Whether each change was written. One is not if its save was changed or deleted since it was read."""

    async def run(sql: str, shape: Columns, rows: Sequence[Row]) -> Sequence[Row]:
        return await tx.query_batch(sql, shape, rows) if rows else ()

    first = {change.save.id: change for change in reversed(changes)}
    rows = [structs.astuple(first[save_id].save) for save_id in sorted(first)]  # in one order, against deadlock
    created = await run(_CREATE, _SAVE, [row for row in rows if not row[_CHANGING]])
    revised = await run(_REVISE, _REVISION, [(row[0], *row[_CHANGING:]) for row in rows if row[_CHANGING]])
    written = {save_id: first[save_id] for (save_id,) in (*created, *revised)}

    done = written.values()
    await run(_ADD_TURNS, _TURN, [structs.astuple(change.turn) for change in done if change.turn])
    await run(_SET_RESULTS, _RESULT, [structs.astuple(change.result) for change in done if change.result])
    await run(_SPEND_UNDO, _UNDONE, [(change.save.id, change.undone) for change in done if change.undone])
    current = {change.save.player_id: change.save.id for change in done if change.makes_current}
    await run(_SET_CURRENT, _CURRENT, sorted(current.items()))
    return [written.get(change.save.id) is change for change in changes]
