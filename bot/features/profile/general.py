"""Defines the badges that belong to no one game."""

from collections.abc import Iterator, Mapping
from datetime import date

from bot.engine import N_, Badge
from bot.storage.tables.results import Result

CROWD = 5
_SUNDAY = 6

FIRST_DAILY = Badge(key="daily.won", title=N_("Early Riser"), description=N_("Win a daily hunt."))
SUNDAY = Badge(
    key="daily.sunday",
    title=N_("Sunday Best"),
    description=N_("Win a Sunday’s hunt, the week’s hardest, with no step left to luck."),
)
WEEK = Badge(key="daily.week", title=N_("Seven Lamps"), description=N_("Reach a daily streak of seven."))
MONTH = Badge(key="daily.month", title=N_("Keeper of the Flame"), description=N_("Reach a daily streak of thirty."))
VARIETY = Badge(key="all.variety", title=N_("All-Rounder"), description=N_("Win at three different games."))
PARTY = Badge(key="party.won", title=N_("Many Hands"), description=N_("Win a game together with someone."))
LARGE_PARTY = Badge(
    key="party.crowd", title=N_("Lantern Parade"), description=N_("Win a game as a party of five or more.")
)
RACE = Badge(key="party.race", title=N_("First Light"), description=N_("Win a race against someone."))
BADGES = (FIRST_DAILY, SUNDAY, WEEK, MONTH, VARIETY, PARTY, LARGE_PARTY, RACE)


def for_result(result: Result, wins: Mapping[tuple[str, str], int], longest_streak: int) -> Iterator[Badge]:
    """Yield the general badges that a result earns. `wins` are the player's, by game and mode."""
    if result.daily and result.ranked and result.outcome == "won":
        yield FIRST_DAILY
        if date.fromisoformat(result.daily).weekday() == _SUNDAY and not result.lucky:
            yield SUNDAY
        yield from (badge for badge, days in ((WEEK, 7), (MONTH, 30)) if longest_streak >= days)
    if len({game for (game, _mode), count in wins.items() if count}) >= 3:
        yield VARIETY


def for_party(*, won: bool, size: int) -> list[Badge]:
    return [badge for badge, least in ((PARTY, 2), (LARGE_PARTY, CROWD)) if won and size >= least]
