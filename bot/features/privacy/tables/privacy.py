"""Reads out and deletes everything that is stored about one person."""

from collections.abc import AsyncIterator, Sequence
from typing import Any

from bot.features.daily.tables import daily_posts
from bot.features.daily.tables.reminders import Reminder
from bot.features.party.tables import parties
from bot.features.party.tables.notes import Note
from bot.features.privacy.tables import echoes
from bot.features.profile.tables import badges
from bot.features.report.tables import reports
from bot.features.spoilers.tables import race_marks
from bot.storage.database import Connection, placeholders
from bot.storage.tables import players, sanctions, saves
from bot.storage.tables.results import Result
from bot.storage.tables.streaks import Streak
from bot.storage.tables.totals import Total
from bot.storage.tables.turns import TurnRow

Record = dict[str, Any]  # a row, by column

TURNS_PER_PAGE = 500

# The tables that need no more than a look at one column: that column, and all of theirs.
_SIMPLE = {
    "players": ("id", ("id", *players.FIELDS)),
    "badges": ("player_id", tuple(name for name, _ in badges.COLUMNS)),
    "reminders": ("player_id", Reminder.__struct_fields__),
    "reported_games": ("player_id", reports.ReportedGame.__struct_fields__),
    "reported_answers": ("player_id", reports.ReportedAnswer.__struct_fields__),
    "party_notes": ("player_id", Note.__struct_fields__),
    "sanctions": ("player_id", sanctions.Sanction.__struct_fields__),
    "hunters": ("player_id", ("guild_id", "player_id", "name")),
    "results": ("player_id", Result.__struct_fields__),
    "totals": ("player_id", Total.__struct_fields__),
    "streaks": ("player_id", Streak.__struct_fields__),
}
# Each of these takes the person's id twice. A member's row stays when they leave, so it leads to all their turns.
_OWN_SAVES = "SELECT id FROM saves WHERE player_id = ? UNION SELECT save_id FROM party_members WHERE player_id = ?"
_PARTY_SAVES = (
    "SELECT id FROM saves WHERE party_id IN"
    " (SELECT party_id FROM party_members WHERE player_id = ? UNION SELECT id FROM parties WHERE player_id = ?)"
)
_TURN = tuple(name for name in TurnRow.__struct_fields__ if not name.startswith("state_"))


async def simple_records(db: Connection, player_id: int) -> dict[str, list[Record]]:
    """Return a person's rows by table, from every table but those of saves, turns and files."""
    found = {
        table: await _records(db, names, f"{table} WHERE {owner} = ? ORDER BY 1", player_id)
        for table, (owner, names) in _SIMPLE.items()
    }
    return found | await parties.export(db, player_id)


async def own_save_ids(db: Connection, player_id: int) -> list[int]:
    """Return the ids of a person's solo games, and of their own games in races."""
    return sorted(save_id for (save_id,) in await db.query(_OWN_SAVES, player_id, player_id) if save_id)


async def party_save_ids(db: Connection, player_id: int) -> list[int]:
    """Return the ids of the party games in which a person has played a turn."""
    sql = f"{_PARTY_SAVES} AND EXISTS (SELECT 1 FROM turns WHERE save_id = saves.id AND actor_id = ?) ORDER BY id"
    return [save_id for (save_id,) in await db.query(sql, player_id, player_id, player_id)]


async def save_record(db: Connection, save_id: int) -> Record | None:
    """Return a save's row as it is, even if it is damaged."""
    return next(iter(await _records(db, saves.FIELDS, "saves WHERE id = ?", save_id)), None)


async def turn_records(db: Connection, save_id: int, actor_id: int) -> AsyncIterator[Record]:
    """Yield a person's turns in one game, without the states kept for undo, which hold the game's secrets."""
    source, after = (
        f"turns WHERE save_id = ? AND actor_id = ? AND number > ? ORDER BY number LIMIT {TURNS_PER_PAGE}",
        -1,
    )
    while True:
        page = await _records(db, _TURN, source, save_id, actor_id, after)
        for record in page:
            yield record
        if len(page) < TURNS_PER_PAGE:
            return
        after = page[-1]["number"]


async def file_records(db: Connection, player_id: int) -> AsyncIterator[Record]:
    """Yield a person's files one at a time, since they can be large."""
    sql = "SELECT world_hash, name FROM files WHERE owner_id = ? ORDER BY world_hash, name"
    for key in await db.query(sql, player_id):
        source = "files WHERE owner_id = ? AND world_hash = ? AND name = ?"
        for record in await _records(
            db, ("owner_id", "world_hash", "name", "save_id", "data"), source, player_id, *key
        ):
            yield record


async def forget(tx: Connection, player_id: int, replayed_games: Sequence[str], quoting_games: Sequence[str]) -> None:
    """Delete all of a person's data. A party's game goes on, with their turns in it as nobody's.

    What they typed goes too, but for the bare moves that a review of one of the `replayed_games` needs. The
    events of the `quoting_games` hold typed answers, so those go as well.
    """
    await echoes.forget(tx, player_id)
    await tx.query(
        f"UPDATE turns SET events = '[]' WHERE actor_id = ? AND save_id IN ({_PARTY_SAVES})"
        f" AND number > 0 AND (SELECT game FROM saves WHERE id = save_id) IN ({placeholders(quoting_games)})",
        player_id, player_id, player_id, *quoting_games,
    )  # fmt: skip
    await tx.query(
        "UPDATE turns SET actor_id = NULL, request = 0, action = CASE"
        " WHEN action IN ('start', 'undo') OR action LIKE 'undo %'"
        f" OR (SELECT game FROM saves WHERE id = save_id) IN ({placeholders(replayed_games)})"
        f" THEN action ELSE '' END WHERE actor_id = ? AND save_id IN ({_PARTY_SAVES})",
        *replayed_games, player_id, player_id, player_id,
    )  # fmt: skip
    await race_marks.mark_attempts(tx, player_id)
    await parties.forget(tx, player_id)
    await sanctions.forget(tx, player_id)
    await daily_posts.stale_for_hunter(player_id).run(tx)
    await tx.query("DELETE FROM saves WHERE player_id = ?", player_id)
    await tx.query("DELETE FROM files WHERE owner_id = ?", player_id)
    for table, (owner, _) in _SIMPLE.items():
        await tx.query(f"DELETE FROM {table} WHERE {owner} = ?", player_id)


async def _records(db: Connection, names: Sequence[str], source: str, *values: object) -> list[Record]:
    rows = await db.query(f"SELECT {', '.join(names)} FROM {source}", *values)
    return [dict(zip(names, row, strict=True)) for row in rows]
