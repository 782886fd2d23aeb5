"""Writing to saves. However many changes come at once, each kind of row takes one statement."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct, structs

from bot.storage.database import Connection, Row, Statement, Write, columns, columns_of, insert, upsert
from bot.storage.tables.saves import FIELDS, Save
from bot.storage.tables.turns import TurnRow


class Change(Struct, frozen=True, gc=False):
    """A save's next revision, and the rows that are committed with it. Revision 0 is a new save."""

    save: Save
    turn: TurnRow | None = None
    writes: tuple[Write, ...] = ()
    makes_current: bool = False


_SAVE, _CHANGING = columns_of(Save), FIELDS.index("revision")
_CREATE = insert("saves", _SAVE, "DO NOTHING RETURNING id")
_REVISE = Statement(
    f"UPDATE saves SET {', '.join(f'{name} = batch.{name}' for name in FIELDS[_CHANGING:])} FROM batch"
    " WHERE saves.id = batch.id AND saves.revision = batch.revision - 1 RETURNING saves.id",
    (_SAVE[0], *_SAVE[_CHANGING:]),
)
_ADD_TURN = insert("turns", columns_of(TurnRow))
_SET_CURRENT = upsert("players", columns(id=int, current_save=int, party_id=int))


async def apply(tx: Connection, changes: Sequence[Change]) -> list[bool]:
    """Whether each change was written. One is not if its save was changed or deleted since it was read."""

    async def run(statement: Statement, rows: Sequence[Row]) -> Sequence[Row]:
        return await tx.query_batch(statement.sql, statement.columns, rows) if rows else ()

    first = {change.save.id: change for change in reversed(changes)}
    rows = [structs.astuple(first[save_id].save) for save_id in sorted(first)]  # in one order, against deadlock
    created = await run(_CREATE, [row for row in rows if not row[_CHANGING]])
    revised = await run(_REVISE, [(row[0], *row[_CHANGING:]) for row in rows if row[_CHANGING]])
    written = {save_id: first[save_id] for (save_id,) in (*created, *revised)}

    done = written.values()
    await run(_ADD_TURN, [structs.astuple(change.turn) for change in done if change.turn])
    others = defaultdict(list)
    for write in (write for change in done for write in change.writes):
        others[write.statement].append(write.row)
    for statement in sorted(others, key=lambda statement: statement.sql):
        await run(statement, others[statement])
    current = {change.save.player_id: change.save.id for change in done if change.makes_current}
    await run(_SET_CURRENT, [(*row, None) for row in sorted(current.items())])
    return [written.get(change.save.id) is change for change in changes]
