"""Reads a server's boards. Each query leaves out the results that were struck there, or that ended before `since`."""

from collections.abc import Sequence
from datetime import date

from msgspec import Struct

from bot.storage.database import Connection, Row, columns, placeholders
from bot.storage.tables.results import DAILY_SIEGE, DAILY_WIN, HUNT
from bot.storage.tables.sanctions import NOT_STRUCK
from bot.storage.tables.totals import ALL_TIME, DAILY, OWN, month_of, span_of

_HUNTS = "hunters CROSS JOIN results WHERE hunters.guild_id = ? AND results.player_id = hunters.player_id"
_STRUCK = "sanctions CROSS JOIN results WHERE sanctions.guild_id = ? AND results.save_id = sanctions.save_id"


class Summed(Struct, frozen=True):
    """Says what a board adds up."""

    game: str  # or `totals.DAILY`
    modes: Sequence[str] = ("",)
    of_wins: bool = True  # or else of scores


async def sums(
    db: Connection, guild_id: int, what: Summed, span: tuple[int, int] | None, since: int
) -> list[tuple[int, str, int]]:
    """Return each player's id, name and sum over a season's `span`, or over all time, the highest first.

    For all time it reads the running totals, and single results only for the month in which the board was reset.
    """
    start, end = span or span_of(ALL_TIME)
    if span:
        rows = [*await _results(db, guild_id, what, max(start, since), end, struck=False)]
    elif since:
        month = month_of(since)
        rows = [*await _results(db, guild_id, what, since, span_of(month)[1], struck=False)]
        rows += await _totals(db, guild_id, what, f"period > ? AND period < '{ALL_TIME}'", month)
    else:
        rows = [*await _totals(db, guild_id, what, "period = ?", ALL_TIME)]
    summed: dict[int, tuple[int, str, int]] = {}
    for player_id, name, value in rows:  # the latest last, which settles ties
        summed[player_id] = player_id, name, value + summed.pop(player_id, (0, "", 0))[2]
    for player_id, _name, value in await _results(db, guild_id, what, max(start, since), end, struck=True):
        if entry := summed.get(player_id):
            summed[player_id] = player_id, entry[1], entry[2] - value
    return sorted((entry for entry in summed.values() if entry[2] > 0), key=lambda entry: -entry[2])


async def months(db: Connection, guild_id: int, what: Summed) -> list[str]:
    """Return the months that have a result, the latest first."""
    source, values = _totals_of(guild_id, what)
    sql = f"SELECT DISTINCT period FROM {source} AND period < '{ALL_TIME}' ORDER BY period DESC"
    return [month for (month,) in await db.query(sql, *values)]


def _totals_of(guild_id: int, what: Summed) -> tuple[str, tuple[object, ...]]:
    if what.game == DAILY:
        source = "hunters CROSS JOIN totals WHERE hunters.guild_id = ? AND totals.player_id = hunters.player_id"
        return f"{source} AND totals.guild_id + 0 = {OWN} AND game = '{DAILY}'", (guild_id,)
    source = f"totals WHERE guild_id = ? AND game = ? AND mode IN ({placeholders(what.modes)})"
    return source, (guild_id, what.game, *what.modes)


async def _totals(db: Connection, guild_id: int, what: Summed, periods: str, period: str) -> Sequence[Row]:
    source, values = _totals_of(guild_id, what)
    name, figure = "hunters.name" if what.game == DAILY else "name", "won" if what.of_wins else "score"
    sql = f"SELECT totals.player_id, {name}, {figure} FROM {source} AND {periods} ORDER BY latest"
    return await db.query(sql, *values, period)


async def _results(db: Connection, guild_id: int, what: Summed, start: int, end: int, *, struck: bool) -> Sequence[Row]:
    values: list[object] = [guild_id] if struck or what.game == DAILY else []
    if what.game == DAILY:
        source = f"{_STRUCK if struck else _HUNTS} AND {DAILY_WIN} AND"
    else:
        source = f"{_STRUCK} AND" if struck else "results WHERE"
        source += f" results.guild_id = ? AND game = ? AND mode IN ({placeholders(what.modes)}) AND ranked = 1 AND"
        values += guild_id, what.game, *what.modes
    figure = "CASE WHEN outcome = 'won' THEN 1 ELSE 0 END" if what.of_wins else "score"
    return await db.query(
        f"SELECT results.player_id, player_name, {figure} FROM {source} ended_at >= ? AND ended_at < ?"
        " ORDER BY results.save_id",
        *values, start, end,
    )  # fmt: skip


async def bests(
    db: Connection, guild_id: int, where: tuple[str, str, str], span: tuple[int, int], *, low_score_leads: bool
) -> Sequence[Row]:
    """Return the player, name, outcome, score and turns of each player's best unaided game, the best first.

    `where` is a game, a mode and a map. Where a low score leads, only wins count.
    """
    order = f"outcome = 'won' DESC, score {'' if low_score_leads else 'DESC'}, actions, save_id"
    counts = "outcome = 'won'" if low_score_leads else "(outcome = 'won' OR score > 0)"
    return await db.query(
        "SELECT player_id, player_name, outcome, score, actions FROM ("
        f" SELECT *, row_number() OVER (PARTITION BY player_id ORDER BY {order}) AS nth FROM results"
        " WHERE guild_id = ? AND game = ? AND mode = ? AND map_name = ? AND ended_at >= ? AND ended_at < ?"
        f" AND aided = 0 AND daily IS NULL AND {counts} AND {NOT_STRUCK}) AS ranked WHERE nth = 1 ORDER BY {order}",
        guild_id, *where, *span, guild_id,
    )  # fmt: skip


async def daily_wins(db: Connection, guild_id: int, day: date, since: int) -> Sequence[Row]:
    """Return the player, name, luck, turns and par of a day's wins: lucky ones last, then by turns and by time.

    A hunt is on the board of each server where its player has used /daily.
    """
    return await db.query(
        f"SELECT hunters.player_id, name, lucky, actions, par FROM {_HUNTS} AND daily = ? AND {DAILY_WIN}"
        f" AND ended_at >= ? AND {NOT_STRUCK} ORDER BY lucky, actions, ended_at, save_id",
        guild_id, day.isoformat(), since, guild_id,
    )  # fmt: skip


async def month_of_wins(db: Connection, guild_id: int, month: str, since: int) -> Sequence[Row]:
    """Return the player, name, luck, turns and par of each win of a month's hunts."""
    return await db.query(
        f"SELECT hunters.player_id, name, lucky, actions, par FROM {_HUNTS} AND daily > ? AND daily <= ?"
        f" AND {DAILY_WIN} AND ended_at >= ? AND {NOT_STRUCK} ORDER BY save_id",
        guild_id, f"{month}-00", f"{month}-31", since, guild_id,
    )  # fmt: skip


async def daily_sieges(db: Connection, guild_id: int, day: date, since: int) -> Sequence[Row]:
    """Return the player, name, outcome, score and turns of a day's sieges: the quickest win first, then by score."""
    return await db.query(
        f"SELECT hunters.player_id, name, outcome, score, actions FROM {_HUNTS} AND daily = ? AND {DAILY_SIEGE}"
        f" AND ended_at >= ? AND {NOT_STRUCK}"
        " ORDER BY outcome = 'won' DESC, CASE WHEN outcome = 'won' THEN actions ELSE -score END, ended_at, save_id",
        guild_id, day.isoformat(), since, guild_id,
    )  # fmt: skip


async def at_risk(db: Connection, guild_id: int, today: date) -> set[int]:
    """Return the hunters whose streak ends unless they win today."""
    sql = "SELECT hunters.player_id FROM hunters CROSS JOIN streaks WHERE hunters.guild_id = ?"
    rows = await db.query(
        f"{sql} AND streaks.player_id = hunters.player_id AND stands_until = ?", guild_id, today.isoformat()
    )
    return {player_id for (player_id,) in rows}


async def hunters_on(db: Connection, guild_id: int, day: date) -> Sequence[Row]:
    """Return the id and name of everyone who has entered that day's hunt, whether or not they have finished it."""
    theirs = f"player_id = hunters.player_id AND daily = ? AND game = '{HUNT}'"
    return await db.query(
        f"SELECT player_id, name FROM hunters WHERE guild_id = ? AND (EXISTS (SELECT 1 FROM saves WHERE {theirs})"
        f" OR EXISTS (SELECT 1 FROM results WHERE {theirs})) ORDER BY name, player_id",
        guild_id, day.isoformat(), day.isoformat(),
    )  # fmt: skip


async def days_won(db: Connection, guild_id: int, days: Sequence[date]) -> set[date]:
    """Return those of these days on which a member of the server won the hunt."""
    sql = (
        "SELECT day FROM batch WHERE EXISTS (SELECT 1 FROM hunters CROSS JOIN results"
        " WHERE hunters.guild_id = batch.guild_id AND results.player_id = hunters.player_id AND daily = day"
        f" AND {DAILY_WIN} AND NOT EXISTS (SELECT 1 FROM sanctions WHERE sanctions.player_id = hunters.player_id"
        " AND sanctions.guild_id = batch.guild_id AND (kind = 'bar' OR sanctions.save_id = results.save_id)))"
    )
    rows = await db.query_batch(sql, columns(guild_id=int, day=str), [(guild_id, day.isoformat()) for day in days])
    return {date.fromisoformat(day) for (day,) in rows}


async def streaks(db: Connection, guild_id: int, today: date, since: int) -> list[tuple[int, str, int]]:
    """Return the id, name and streak of each of a server's hunters, the longest streak first."""
    of_streak = f"results.player_id = hunters.player_id AND daily >= streaks.since AND {DAILY_WIN}"
    before_reset = f"(SELECT count(*) FROM results WHERE {of_streak} AND ended_at < {since:d})" if since else "0"
    rows = await db.query(
        f"SELECT hunters.player_id, hunters.name, length - {before_reset}"
        f" - (SELECT count(*) FROM {_STRUCK} AND sanctions.player_id = hunters.player_id AND {of_streak}"
        " AND ended_at >= ?) FROM hunters CROSS JOIN streaks"
        " WHERE hunters.guild_id = ? AND streaks.player_id = hunters.player_id AND stands_until >= ?"
        " ORDER BY 3 DESC, 1",
        guild_id, since, guild_id, today.isoformat(),
    )  # fmt: skip
    return [(player_id, name, length) for player_id, name, length in rows if length > 0]
