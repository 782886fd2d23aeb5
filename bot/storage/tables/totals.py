"""Stores running sums of results. Each result's own commit updates them, so a board is as quick in its tenth year."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, tzinfo

from msgspec import Struct, structs

from bot.storage.database import Connection, Statement, Write, columns, columns_of
from bot.storage.tables.results import DAILY_WIN, Result

OWN = 0  # in place of a server: all of a player's results, ranked or not
ALL_TIME = "all"
PARTY = "party"  # in place of a period: a player's games in parties
DAILY = ""  # in place of a game: ranked wins of the daily hunt, which stand in each of the player's servers


class Total(Struct, frozen=True):
    guild_id: int
    game: str
    period: str  # ALL_TIME, PARTY, or a month in UTC, as 2026-01
    player_id: int
    mode: str
    name: str
    played: int
    won: int
    score: int
    highest: int
    lowest_win: int | None
    latest: int  # the id of the last save, which settles ties


_NAMES, _KEY = ", ".join(Total.__struct_fields__), ", ".join(Total.__struct_fields__[:5])
_ADD = Statement(
    f"""
    INSERT INTO totals ({_NAMES})
    SELECT {_KEY}, max(name), sum(played), sum(won), sum(score), max(highest), min(lowest_win), max(latest)
    FROM batch WHERE true GROUP BY {_KEY} ORDER BY {_KEY}
    ON CONFLICT ({_KEY}) DO UPDATE SET
        name = excluded.name, latest = excluded.latest, played = totals.played + excluded.played,
        won = totals.won + excluded.won, score = totals.score + excluded.score,
        highest = CASE WHEN excluded.highest > totals.highest THEN excluded.highest ELSE totals.highest END,
        lowest_win = CASE WHEN excluded.lowest_win < totals.lowest_win THEN excluded.lowest_win
            ELSE coalesce(totals.lowest_win, excluded.lowest_win) END
    """,
    columns_of(Total),
)


def month_of(moment: float, zone: tzinfo = UTC) -> str:
    return f"{datetime.fromtimestamp(moment, zone):%Y-%m}"


def span_of(period: str, zone: tzinfo = UTC) -> tuple[int, int]:
    """Return the first second of a period, and the first second after it."""
    if period == ALL_TIME:
        return 0, 1 << 62
    start = datetime.strptime(period, "%Y-%m").replace(tzinfo=zone)
    return int(start.timestamp()), int((start + timedelta(days=31)).replace(day=1).timestamp())


def changes(result: Result, sign: int = 1) -> Iterator[Write]:
    """Yield the writes that add a result to its totals, or with a `sign` of -1 take it out. A best score stays."""
    won, game, mode = result.outcome == "won", result.game, result.mode
    keys = [(OWN, game, ALL_TIME, mode)]
    if result.ranked and result.guild_id:
        keys += [(result.guild_id, game, period, mode) for period in (ALL_TIME, month_of(result.ended_at))]
    if result.is_daily_win:
        keys += [(OWN, DAILY, period, "") for period in (ALL_TIME, month_of(result.ended_at))]
    figures = sign, sign * won, sign * result.score, result.score, result.score if won else None, result.save_id
    for guild_id, game, period, mode in keys:
        total = Total(guild_id, game, period, result.player_id, mode, result.player_name, *figures)
        yield Write(_ADD, structs.astuple(total))


def party_game(player_id: int, game: str, mode: str, *, won: bool, sign: int = 1) -> Write:
    total = Total(OWN, game, PARTY, player_id, mode, "", sign, sign * won, 0, 0, None, 0)
    return Write(_ADD, structs.astuple(total))


async def of_player(db: Connection, player_id: int, period: str = ALL_TIME) -> dict[tuple[str, str], Total]:
    """Return a player's own totals, by game and mode."""
    # The sum keeps SQLite from choosing the primary key, and with it everyone's rows.
    sql = f"SELECT {_NAMES} FROM totals WHERE player_id = ? AND period = ? AND guild_id + 0 = {OWN} AND played > 0"
    return {(row[1], row[4]): Total(*row) for row in await db.query(sql, player_id, period)}


async def fill(tx: Connection) -> None:
    """Work every total out from the results."""
    [(first, last)] = await tx.query("SELECT min(ended_at), max(ended_at) FROM results")
    ranked, in_month = "ranked = 1 AND guild_id IS NOT NULL", "ended_at >= batch.since AND ended_at < batch.until"
    for guild, game, period, mode, source in (
        (str(OWN), "game", f"'{ALL_TIME}'", "mode", "results"),
        ("guild_id", "game", f"'{ALL_TIME}'", "mode", f"results WHERE {ranked}"),
        ("guild_id", "game", "batch.month", "mode", f"results CROSS JOIN batch WHERE {ranked} AND {in_month}"),
        (str(OWN), f"'{DAILY}'", f"'{ALL_TIME}'", "''", f"results WHERE {DAILY_WIN}"),
        (str(OWN), f"'{DAILY}'", "batch.month", "''", f"results CROSS JOIN batch WHERE {DAILY_WIN} AND {in_month}"),
    ):
        await tx.query_batch(
            f"INSERT INTO totals ({_NAMES}) SELECT {guild}, {game}, {period}, player_id, {mode}, '', count(*),"
            " count(*) FILTER (WHERE outcome = 'won'), sum(score), max(score),"
            f" min(score) FILTER (WHERE outcome = 'won'), max(save_id) FROM {source} GROUP BY 1, 2, 3, 4, 5",
            columns(month=str, since=int, until=int),
            list(_months(first or 0, last or 0)),
        )
    await tx.query("UPDATE totals SET name = (SELECT player_name FROM results WHERE save_id = totals.latest)")


def _months(first: int, last: int) -> Iterator[tuple[str, int, int]]:
    while first <= last:
        start, end = span_of(month_of(first))
        yield month_of(start), start, end
        first = end
