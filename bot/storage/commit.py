"""Writes commits to the database. A commit is a list of writes that must all take effect, or else none."""

from collections import defaultdict
from collections.abc import Sequence

from bot.storage.database import Connection, Row, Statement, Write

Commit = Sequence[Write]


async def apply(tx: Connection, commits: Sequence[Commit]) -> list[bool]:
    """Write several commits in one transaction, and return for each whether it was written.

    A commit is not written if a row that it depends on has changed since it was read. That is rare, so all are first
    tried together, with one statement for each kind of row.
    """
    if await _try_writes(tx, [write for commit in commits for write in commit]):
        return [True] * len(commits)
    return [len(commits) > 1 and await _try_writes(tx, commit) for commit in commits]


async def _try_writes(tx: Connection, writes: Sequence[Write]) -> bool:
    """Run the writes and return True, or undo them and return False if a required one finds its row changed."""
    rows: dict[Statement, list[Row]] = defaultdict(list)
    for write in writes:
        rows[write.statement].append(write.row)
    await tx.query("SAVEPOINT writes")
    # Every process runs statements in the same order, which makes deadlocks rare.
    for statement in sorted(rows, key=lambda each: (each.stage, each.sql)):
        written = await tx.query_batch(statement.sql, statement.columns, rows[statement])
        if statement.required and len(written) < len(rows[statement]):
            await tx.query("ROLLBACK TO SAVEPOINT writes")
            return False
    return True
