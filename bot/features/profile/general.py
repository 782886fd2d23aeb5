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
STREAKS = {
    3: Badge(key="daily.three", title=N_("Kindling"), description=N_("Reach a daily streak of three.")),
    7: Badge(key="daily.week", title=N_("Seven Lamps"), description=N_("Reach a daily streak of seven.")),
    10: Badge(key="daily.ten", title=N_("Ten Lamps"), description=N_("Reach a daily streak of ten.")),
    14: Badge(key="daily.fortnight", title=N_("A Steady Wick"), description=N_("Reach a daily streak of fourteen.")),
    21: Badge(key="daily.weeks", title=N_("Midnight Oil"), description=N_("Reach a daily streak of twenty-one.")),
    25: Badge(key="daily.silver", title=N_("Silver Lantern"), description=N_("Reach a daily streak of twenty-five.")),
    30: Badge(key="daily.month", title=N_("Keeper of the Flame"), description=N_("Reach a daily streak of thirty.")),
}
FIRST_SIEGE = Badge(key="daily.siege", title=N_("Daily Bread"), description=N_("Win a daily siege."))
SHELVES = {
    3: Badge(key="story.three", title=N_("Well Read"), description=N_("Play three different stories to an end.")),
    10: Badge(
        key="story.ten", title=N_("A Shelf of One’s Own"), description=N_("Play ten different stories to an end.")
    ),
}
VARIETY = Badge(key="all.variety", title=N_("All-Rounder"), description=N_("Win at three different games."))
PARTY = Badge(key="party.won", title=N_("Many Hands"), description=N_("Win a game together with someone."))
LARGE_PARTY = Badge(
    key="party.crowd", title=N_("Lantern Parade"), description=N_("Win a game as a party of five or more.")
)
RACE = Badge(key="party.race", title=N_("First Light"), description=N_("Win a race against someone."))
BADGES = (FIRST_DAILY, SUNDAY, *STREAKS.values(), FIRST_SIEGE, *SHELVES.values(), VARIETY, PARTY, LARGE_PARTY, RACE)


def for_result(result: Result, wins: Mapping[tuple[str, str], int], longest_streak: int) -> Iterator[Badge]:
    """Yield the general badges that a result earns. `wins` are the player's, by game and mode."""
    if result.daily and result.is_daily_win:
        yield FIRST_DAILY
        if date.fromisoformat(result.daily).weekday() == _SUNDAY and not result.lucky:
            yield SUNDAY
        yield from (badge for days, badge in STREAKS.items() if longest_streak >= days)
    elif result.daily and result.ranked and result.outcome == "won":
        yield FIRST_SIEGE
    if len({game for (game, _mode), count in wins.items() if count}) >= 3:
        yield VARIETY


def for_stories(finished: int) -> list[Badge]:
    return [badge for least, badge in SHELVES.items() if finished >= least]


def for_party(*, won: bool, size: int) -> list[Badge]:
    return [badge for badge, least in ((PARTY, 2), (LARGE_PARTY, CROWD)) if won and size >= least]
