"""A database with a great many saves, made quickly."""

from datetime import UTC, date, datetime, time, timedelta

from bot.storage.database import Database, columns
from bot.storage.tables import saves, streaks, totals
from bot.storage.tables.results import Result


def numbers_up_to(count: int) -> str:
    """The start of a statement that can read the table `numbers (n)`."""
    return f"WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count:d})"


async def fill(db: Database, count: int) -> None:
    """Copy one save and its opening turn, as games that other people finished just now."""
    [(model,)] = await db.query("SELECT min(id) FROM saves")
    changed = {"id": "n", "player_id": f"{10**18} + n / 10", "status": "'won'"}
    copied = ", ".join(changed.get(name, name) for name in saves.FIELDS)
    numbers = numbers_up_to(count)
    async with db.transaction() as tx:
        await tx.query(
            f"{numbers} INSERT INTO saves ({', '.join(saves.FIELDS)}) SELECT {copied} FROM saves, numbers WHERE id = ?",
            model,
        )
        await tx.query(
            f"{numbers} INSERT INTO turns (save_id, number, actor_id, request, action, events)"
            " SELECT n, 0, 1, 0, action, events FROM turns, numbers WHERE save_id = ? AND number = 0",
            model,
        )
        await tx.query(
            "INSERT INTO players (id) SELECT DISTINCT player_id FROM saves WHERE true ON CONFLICT DO NOTHING"
        )


async def add_hunts(db: Database, guild: int, *, hunters: int, days: int, last: date) -> None:
    """Players 1 to `hunters` have each won every daily hunt up to `last`."""
    dates = [(ago, (last - timedelta(ago)).isoformat()) for ago in range(days)]
    numbers, now = numbers_up_to(hunters), int(datetime.combine(last, time(), UTC).timestamp())
    async with db.transaction() as tx:
        await tx.query(f"{numbers} INSERT INTO hunters SELECT ?, n, 'hunter ' || n FROM numbers", guild)
        await tx.query_batch(
            f"INSERT INTO results ({', '.join(Result.__struct_fields__)})"
            f" SELECT ({days:d} - ago) * {hunters:d} + player_id, player_id, name, guild_id, 'wumpus', 'fair', 'won',"
            f" 9, 9 + (player_id + ago) % 9, 1, day, 9, 0, {now:d} - ago * 86400, 'cavern', 0"
            " FROM hunters CROSS JOIN batch",
            columns(ago=int, day=str),
            dates,
        )
        await totals.fill(tx)
        await streaks.fill(tx)
