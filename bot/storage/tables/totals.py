"""Running sums of results, kept in each result's own commit, so that a board costs the same in its tenth year."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

from msgspec import Struct, structs

from bot.storage.database import Connection, Statement, Write, columns, columns_of
from bot.storage.tables.results import DAILY_WIN, Result

OWN = 0  # in place of a server: all of a player's results, ranked or not
ALL_TIME = "all"
DAILY = ""  # in place of a game: ranked wins of the daily hunt, which stand in each of the player's servers


class Total(Struct, frozen=True):
    guild_id: int
    game: str
    period: str  # ALL_TIME, or a month in UTC, as 2026-01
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


def month_of(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment, UTC):%Y-%m}"


def changes(result: Result, sign: int = 1) -> Iterator[Write]:
    """What adds a result to its totals, or with a `sign` of -1 takes it out again. A best stays."""
    won, game, mode = result.outcome == "won", result.game, result.mode
    keys = [(OWN, game, ALL_TIME, mode)]
    if result.ranked and result.guild_id:
        keys += [(result.guild_id, game, period, mode) for period in (ALL_TIME, month_of(result.ended_at))]
    if result.ranked and result.daily and won:
        keys += [(OWN, DAILY, period, "") for period in (ALL_TIME, result.daily[:7])]
    figures = sign, sign * won, sign * result.score, result.score, result.score if won else None, result.save_id
    for guild_id, game, period, mode in keys:
        total = Total(guild_id, game, period, result.player_id, mode, result.player_name, *figures)
        yield Write(_ADD, structs.astuple(total))


async def of_player(db: Connection, player_id: int) -> dict[tuple[str, str], Total]:
    """Their own record, by game and mode."""
    # The sum keeps SQLite from choosing the primary key, and with it everyone's rows.
    sql = f"SELECT {_NAMES} FROM totals WHERE player_id = ? AND period = '{ALL_TIME}' AND guild_id + 0 = {OWN}"
    return {(total.game, total.mode): total for total in (Total(*row) for row in await db.query(sql, player_id))}


async def ranking(
    db: Connection, guild_id: int, game: str, modes: Sequence[str], period: str, *, of_wins: bool
) -> Sequence[tuple[int, str, int]]:
    """Player, name, and their ranked wins or else their summed scores. The highest come first."""
    figure = "won" if of_wins else "score"
    rows = await db.query(
        f"SELECT player_id, name, {figure}, latest FROM totals WHERE guild_id = ? AND game = ? AND period = ?"
        f" AND mode IN ({', '.join('?' * len(modes))}) ORDER BY latest",
        guild_id, game, period, *modes,
    )  # fmt: skip
    summed: dict[int, tuple[int, str, int]] = {}
    for player_id, name, value, _latest in rows:
        summed[player_id] = player_id, name, value + summed.pop(player_id, (0, "", 0))[2]
    return sorted((entry for entry in summed.values() if entry[2] > 0), key=lambda entry: -entry[2])


async def fill(tx: Connection) -> None:
    """Work every total out from the results."""
    [(first, last)] = await tx.query("SELECT min(ended_at), max(ended_at) FROM results")
    ranked, in_month = "ranked = 1 AND guild_id IS NOT NULL", "ended_at >= batch.since AND ended_at < batch.until"
    for guild, game, period, mode, source in (
        (str(OWN), "game", f"'{ALL_TIME}'", "mode", "results"),
        ("guild_id", "game", f"'{ALL_TIME}'", "mode", f"results WHERE {ranked}"),
        ("guild_id", "game", "batch.month", "mode", f"results CROSS JOIN batch WHERE {ranked} AND {in_month}"),
        (str(OWN), f"'{DAILY}'", f"'{ALL_TIME}'", "''", f"results WHERE {DAILY_WIN}"),
        (str(OWN), f"'{DAILY}'", "substr(daily, 1, 7)", "''", f"results WHERE {DAILY_WIN}"),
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
    start = datetime.fromtimestamp(first, UTC).replace(day=1, hour=0, minute=0, second=0)
    while start.timestamp() <= last:
        end = (start + timedelta(days=31)).replace(day=1)
        yield month_of(start.timestamp()), int(start.timestamp()), int(end.timestamp())
        start = end
